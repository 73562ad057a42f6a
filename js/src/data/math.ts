export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

/** Return the integers from 0 up to, but not including, `count`. */
export function createRange(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** Return at most `count` evenly spaced `items`, including the first and the last. */
export function sampleEvenly<T>(items: T[], count: number): T[] {
  if (items.length <= count) return items;
  return createRange(count).map(
    (index) => items[Math.round((index * (items.length - 1)) / (count - 1))],
  );
}

/** Return the number of elements of `sorted` (ascending) that are less than `value`. */
export function countBelow(sorted: ArrayLike<number>, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
