/** Detects the host page's light or dark theme and applies the matching palette. */

import chartSpecs from "urmc:chart-specs";

function getParentOrHost(element: Element): Element | null {
  return element.parentElement ?? (element.getRootNode() as ShadowRoot).host ?? null;
}

function isPageDark(root: Element): boolean {
  const { dataset, classList } = document.body;
  if (dataset.jpThemeLight) return dataset.jpThemeLight === "false";
  if (dataset.vscodeThemeKind) return !dataset.vscodeThemeKind.includes("light");
  if (classList.contains("dark")) return true;
  for (
    let ancestor = root.isConnected ? getParentOrHost(root) : document.body;
    ancestor;
    ancestor = getParentOrHost(ancestor)
  ) {
    const colour = getComputedStyle(ancestor).backgroundColor;
    const [red, green, blue, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
    if (colour.startsWith("rgb") && alpha > 0.5) return 0.3 * red + 0.6 * green + 0.1 * blue < 128;
  }
  return getComputedStyle(document.documentElement).colorScheme === "dark";
}

/** Apply the palette to `root` and call `onChange`, immediately and on each theme change. */
export function watchTheme(
  root: HTMLElement,
  signal: AbortSignal,
  onChange: (isDark: boolean) => void,
): void {
  const { style, dataset } = root;
  function applyTheme() {
    const theme = isPageDark(root) ? "dark" : "light";
    if (dataset.urmcTheme === theme) return;
    dataset.urmcTheme = style.colorScheme = theme;
    for (const [name, colour] of Object.entries(chartSpecs.palettes[theme])) {
      style.setProperty(`--urmc-${name.replace("_", "-")}`, colour);
    }
    onChange(theme === "dark");
  }
  const observer = new MutationObserver(applyTheme);
  for (const element of [document.documentElement, document.body]) {
    observer.observe(element, { attributes: true });
  }
  signal.addEventListener("abort", () => observer.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", applyTheme, { signal });
  style.setProperty("--urmc-font", chartSpecs.font);
  applyTheme();
}
