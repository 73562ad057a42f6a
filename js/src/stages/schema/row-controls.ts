/** The controls for how the table is read: its layout, header, row range and left-out rows. */

import { createBidiText, createButton, h, setAttributes } from "../../core/dom.ts";
import type { State } from "../../core/state.ts";
import { type App, createScopeFactory } from "../../core/store.ts";
import { formatCount, formatGrouped } from "../../data/number-format.ts";
import type { ListedRow, SchemaState } from "../../rpc/protocol.ts";
import { bindAvailability, requestChange } from "../../rpc/requests.ts";

interface PanelSpec {
  /** Return the text of the panel's button, or null if the panel does not apply to the table. */
  getCaption(schema: SchemaState, state: State): string | null;
  isUncertain?(schema: SchemaState, state: State): boolean;
  createContent(app: App, schema: SchemaState): (HTMLElement | false)[];
}

/** Create a form of text fields, each given as [label, value], that submits their values. */
function createForm(
  app: App,
  fields: [string, string][],
  buttonLabel: string,
  onSubmit: (values: string[]) => void,
): HTMLElement {
  const inputs = fields.map(([label, value]) => h("input", { value, "data-key": label }));
  const labels = fields.map(([label], index) => h("label", {}, label, inputs[index]));
  const submit = () => onSubmit(inputs.map((input) => input.value));
  const button = createButton({ class: "urmc-chip", "data-key": buttonLabel }, submit, buttonLabel);
  for (const input of inputs)
    input.addEventListener("keydown", ({ key }) => key === "Enter" && submit());
  return h("div", { class: "urmc-bar" }, ...labels, bindAvailability(app, button, "set_header"));
}

/** Create a checkbox or radio button that reverts if `applyChange` resolves with false. */
function createChoice(
  attributes: { type: string; checked: boolean; "data-key": string },
  applyChange: () => Promise<boolean>,
  ...children: (Node | string)[]
): HTMLElement {
  const input = h("input", attributes);
  input.addEventListener("click", async () => {
    if (!(await applyChange())) input.checked = attributes.checked;
  });
  return h("label", {}, input, ...children);
}

function createListedRow(app: App, { number, label, reason, kept, uncertain }: ListedRow) {
  const choice = createChoice(
    { type: "checkbox", checked: !kept, "data-key": `row ${number}` },
    () => requestChange(app, "set_row_kept", { number, kept: !kept }),
    h("span", {}, `Row ${formatGrouped(number)} `, createBidiText(label)),
    h("span", { class: "urmc-caption" }, reason),
  );
  return h("li", { "data-uncertain": uncertain }, choice);
}

function formatLeftOutRows({ rows, omitted_row_count }: SchemaState, { scenario }: State): string {
  const leftOutRows = rows.filter(({ kept }) => !kept);
  const [keptCount, totalCount] = scenario?.rows ?? [0, 0];
  const count = leftOutRows.length + omitted_row_count + totalCount - keptCount;
  const onlyLabel = count === 1 && leftOutRows[0]?.label;
  return `Left out: ${onlyLabel || (count ? formatCount(count, "row") : "none")}`;
}

const PANELS: PanelSpec[] = [
  {
    getCaption: ({ layout }) => layout && "Layout",
    isUncertain: (_, { scenario }) => Boolean(scenario?.review),
    createContent: (app, { layout }) => [
      h("p", {}, layout?.message ?? ""),
      h(
        "div",
        { class: "urmc-answers" },
        ...(layout?.options ?? []).map((label, index) =>
          createButton(
            {
              class: "urmc-button",
              "aria-pressed": String(index === layout?.selected),
              "data-key": label,
            },
            () => requestChange(app, "select_layout", { index }),
            label,
          ),
        ),
      ),
    ],
  },
  {
    getCaption: ({ header }) =>
      header &&
      `Header: ${header.length ? `row${header.length > 1 ? "s" : ""} ${header.join(", ")}` : "none"}`,
    createContent: (app, { header }) => [
      createForm(app, [["Header row", header?.join(", ") ?? ""]], "Apply", ([rows]) =>
        requestChange(app, "set_header", { rows }),
      ),
      h(
        "p",
        { class: "urmc-caption" },
        "As a spreadsheet numbers it. Give several to join, as in 2, 3, or none if there is no header.",
      ),
    ],
  },
  {
    getCaption: ({ row_range }) =>
      row_range && `Rows: ${row_range.map(formatGrouped).join(" to ")}`,
    createContent: (app, { row_range }) => [
      createForm(
        app,
        ["First row", "Last row"].map((label, index) => [label, String(row_range?.[index])]),
        "Apply",
        ([first, last]) => requestChange(app, "set_row_range", { first, last }),
      ),
      h("p", { class: "urmc-caption" }, "Leave one empty to read to that end of the table."),
    ],
  },
  {
    getCaption: formatLeftOutRows,
    isUncertain: ({ rows }) => rows.some(({ uncertain }) => uncertain),
    createContent: (app, { rows, omitted_row_count }) => [
      createForm(app, [["Name or number of a row", ""]], "Leave out", ([text]) =>
        requestChange(app, "exclude_row", { text }),
      ),
      h(
        "ul",
        { "aria-label": "Rows that are left out when ticked" },
        ...(app.state.scenario?.filters ?? []).map(({ id, caption }) =>
          h(
            "li",
            {},
            createChoice(
              { type: "checkbox", checked: true, "data-key": id },
              () => requestChange(app, "remove_filter", { id }),
              createBidiText(caption),
            ),
          ),
        ),
        ...rows.map((row) => createListedRow(app, row)),
      ),
      omitted_row_count > 0 &&
        h("p", { class: "urmc-caption" }, `And ${formatGrouped(omitted_row_count)} more.`),
    ],
  },
];

/** Return the buttons, and the container of the panel that one of them opens. */
export function createRowControls(app: App): [HTMLElement, HTMLElement] {
  const container = h("div", { class: "urmc-reading", role: "group", hidden: true });
  const resetScope = createScopeFactory(app);
  let openIndex = -1;
  let renderedKey = "";
  let isInitialized = false;
  const buttons = PANELS.map((_, index) =>
    createButton({ class: "urmc-tool" }, () => {
      openIndex = index === openIndex ? -1 : index;
      render();
    }),
  );

  function render() {
    const { state } = app;
    const { schema } = state;
    // The layout question starts open while its answer is a guess.
    if (!isInitialized && schema?.layout && state.scenario?.review) openIndex = 0;
    isInitialized = schema !== null;
    for (const [index, { getCaption, isUncertain }] of PANELS.entries()) {
      const caption = schema && getCaption(schema, state);
      if (!caption && index === openIndex) openIndex = -1;
      buttons[index].replaceChildren(createBidiText(caption ?? ""));
      setAttributes(buttons[index], {
        hidden: !caption,
        "aria-expanded": String(index === openIndex),
        "data-uncertain": schema && isUncertain?.(schema, state),
      });
    }
    const key = JSON.stringify([openIndex, schema?.revision, state.scenario?.filters]);
    if (key === renderedKey) return;
    renderedKey = key;
    const focusedKey = container.querySelector<HTMLElement>(":focus")?.dataset.key;
    const content = (schema && PANELS[openIndex]?.createContent(resetScope(), schema)) || [];
    container.replaceChildren(...content.filter((element) => element !== false));
    container.hidden = !content.length;
    container.ariaLabel = buttons[openIndex]?.textContent ?? null;
    if (focusedKey === undefined) return;
    const selector = `[data-key="${CSS.escape(focusedKey)}"]`;
    (container.querySelector<HTMLElement>(selector) ?? buttons[openIndex] ?? app.root).focus();
  }

  const buttonGroup = h("div", { class: "urmc-reading-buttons" }, ...buttons);
  for (const element of [buttonGroup, container])
    element.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      buttons[openIndex]?.focus();
      buttons[openIndex]?.click();
    });
  app.watch(["schema", "scenario"], render);
  return [buttonGroup, container];
}
