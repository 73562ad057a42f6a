/** Orders equally tall, absolutely positioned rows, so that CSS can animate a change of order. */

/** Make `rows` the children of `container`, in the same order on screen and in the DOM. */
export function positionRows(container: HTMLElement, rows: HTMLElement[]): void {
  for (const child of [...container.children])
    if (!rows.includes(child as HTMLElement)) child.remove();
  if (rows.some((row, index) => container.children[index] !== row)) {
    // Moving an element blurs it, so the other rows move around the focused one.
    const focusedIndex = rows.findIndex((row) => row.matches(":focus-within"));
    if (focusedIndex < 0) container.append(...rows);
    else {
      rows[focusedIndex].before(...rows.slice(0, focusedIndex));
      rows[focusedIndex].after(...rows.slice(focusedIndex + 1));
    }
    // A moved element needs a computed style for its transition to start from.
    container.getBoundingClientRect();
  }
  for (const [index, row] of rows.entries()) row.style.translate = `0 ${100 * index}%`;
}
