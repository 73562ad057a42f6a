/** DOM construction. Strings become only text nodes, so user text cannot become markup. */

type Child = Node | string | null | false;
type Attributes = Record<string, string | number | boolean | null | undefined>;

/** Set attributes: true sets an empty value; false, null and undefined remove the attribute. */
export function setAttributes(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) element.removeAttribute(name);
    else {
      const text = value === true ? "" : String(value);
      if (element.getAttribute(name) !== text) element.setAttribute(name, text);
    }
  }
}

function initializeElement<E extends Element>(
  element: E,
  attributes: Attributes,
  children: Child[],
): E {
  setAttributes(element, attributes);
  // Otherwise JupyterLab handles keys typed here as commands, and "dd" deletes the cell.
  if (element.matches("button, input, select, textarea, summary, a, [tabindex]")) {
    element.setAttribute("data-lm-suppress-shortcuts", "true");
  }
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return initializeElement(document.createElement(tag), attributes, children);
}

export function createSvg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return initializeElement(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}

export function createButton(
  attributes: Attributes,
  onClick: (event: MouseEvent) => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = h("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

export const CLOSE_ICON_PATH = "m3 3 10 10M13 3 3 13";

/** Create an SVG icon from `path`, in a 16 by 16 view box. */
export function createIcon(path: string): SVGElement {
  return createSvg(
    "svg",
    { viewBox: "0 0 16 16", "aria-hidden": "true" },
    createSvg("path", { d: path }),
  );
}

/** Return a random element ID, unique across all widgets on the page. */
export function generateUniqueId(): string {
  return `urmc-${Math.random().toString(36).slice(2)}`;
}

/** Create a `<select>` from `entries`, which are [value, caption] pairs. */
export function createSelect(
  label: string,
  entries: [string, string][],
  onChange: (value: string) => void,
): HTMLSelectElement {
  const options = entries.map(([value, caption]) => h("option", { value }, caption));
  const element = h("select", { "aria-label": label }, ...options);
  element.addEventListener("change", () => onChange(element.value));
  return element;
}

/** Wrap user text in `<bdi>`, so that right-to-left script does not reorder adjacent text. */
export function createBidiText(text: string): HTMLElement {
  return h("bdi", {}, text);
}

/** Like `createBidiText`, but allow a line break after each underscore or slash. */
export function createWrappableText(text: string): HTMLElement {
  return h("bdi", {}, ...text.split(/(?<=[_/])/).flatMap((segment) => [segment, h("wbr")]));
}

/** Replace each {name} in `template` with the result of `placeholders[name]()`. */
export function renderTemplate(
  template: string,
  placeholders: Record<string, () => Child>,
): DocumentFragment {
  const fragment = document.createDocumentFragment();
  for (const [index, part] of template.split(/\{(\w+)\}/).entries()) {
    fragment.append((index % 2 ? placeholders[part]() : part) || "");
  }
  return fragment;
}

/** Make the items a single tab stop, with ArrowUp and ArrowDown moving focus among them. */
export function enableRovingTabIndex(container: HTMLElement, getItems: () => HTMLElement[]): void {
  container.addEventListener("focusin", ({ target }) => {
    const items = getItems();
    if (items.includes(target as HTMLElement)) {
      for (const item of items) item.tabIndex = item === target ? 0 : -1;
    }
  });
  container.addEventListener("keydown", (event) => {
    const offset = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const items = getItems();
    const index = items.indexOf(event.target as HTMLElement);
    if (!offset || index < 0) return;
    event.preventDefault();
    items.at((index + offset) % items.length)?.focus();
  });
}
