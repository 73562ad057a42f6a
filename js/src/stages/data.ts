/** The Data stage's raw table. Editing or clearing a cell updates the ranking. */

import { createBidiText, createButton, h, setAttributes } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { formatCount, formatExact } from "../data/number-format.ts";
import type { ConstantAttribute, EditedCells, Row } from "../rpc/protocol.ts";
import { sendChange } from "../rpc/requests.ts";
import { showCellEditor } from "./cell-editor.ts";
import {
  buildValueColumns,
  createAttributeLabel,
  createFormulaBox,
  createGeneralFormula,
  createHeading,
  createNote,
  createStageLayout,
  createWorkedFormula,
  getAttributeDescription,
} from "./stage-layout.ts";
import { type Column, LABEL_COLUMN, ObjectTable } from "./table.ts";

const INTRO_TEXT =
  "Each row is an object to be ranked, and each column an attribute. " +
  "Nothing says which attributes are good, or how much each should count.";

/** Create the button that reverts all cell edits. It is hidden while there are none. */
export function createResetButton(app: App, errorElement: HTMLElement): HTMLElement {
  const restoreCells = () => {
    app.root.focus({ preventScroll: true });
    sendChange(app, errorElement, "restore_cells", {});
  };
  const element = createButton({ class: "urmc-button" }, restoreCells, "Reset the table");
  app.watch(["scenario"], ({ scenario }) => {
    element.hidden = !scenario?.edits;
  });
  return element;
}

export function createCellsView(app: App): HTMLElement {
  const formulaBox = createFormulaBox();
  const errorElement = h("p", { class: "urmc-problem", role: "alert" });
  const hint = createNote();
  /** The edited cells, and the object positions that index the constant attributes' `values`. */
  let editedCells: EditedCells & { positions: number[] } = {
    cells: [],
    constant_attributes: [],
    positions: [],
  };
  let latestRequestToken: unknown;

  function makeEditable(column: Column, getValue: (row: Row) => number | null): Column {
    const { title } = column;
    const canEdit = () => !app.backend.getUnavailableReason("edit_cells");
    const saveCell = ({ revision, position }: Row, text: string) =>
      sendChange(app, errorElement, "edit_cells", {
        object: { revision, position },
        cells: { [title]: text },
      });
    return {
      description: getAttributeDescription(app, title),
      ...column,
      decorateCell: (cell, { position }) =>
        setAttributes(cell, {
          "data-editable": canEdit(),
          "data-idle": column.key === null,
          "data-edited": editedCells.cells.some(
            ([editedPosition, name]) => editedPosition === position && name === title,
          ),
        }),
      onDelete: (row) => canEdit() && saveCell(row, ""),
      onClick(cell, row) {
        if (!canEdit()) return false;
        const text = String(getValue(row) ?? "");
        showCellEditor(app, cell, `${row.label}, ${title}`, text, (newText) =>
          saveCell(row, newText),
        );
        return true;
      },
    };
  }

  /**
   * A column made constant is excluded from the ranking, but stays editable so that it can vary.
   */
  function createConstantColumn({ name, values }: ConstantAttribute): Column {
    const getValue = (row: Row) => values[editedCells.positions.indexOf(row.position)] ?? null;
    const formatCell = (row: Row) =>
      getValue(row) === null ? "–" : formatExact(getValue(row) ?? 0);
    return makeEditable({ title: name, note: "left out", key: null, formatCell }, getValue);
  }

  async function fetchEditedCells(rows: Row[]) {
    const positions = rows.map((row) => row.position);
    const requestToken = {};
    latestRequestToken = requestToken;
    const emptyResult = { cells: [], constant_attributes: [] };
    const shouldRequest =
      app.state.scenario?.edits && !app.backend.getUnavailableReason("get_edited_cells");
    const result = shouldRequest
      ? await app.backend.request("get_edited_cells", { positions }).catch(() => emptyResult)
      : emptyResult;
    const nextEditedCells = {
      ...result,
      positions: result.constant_attributes.length ? positions : [],
    };
    if (
      latestRequestToken !== requestToken ||
      JSON.stringify(nextEditedCells) === JSON.stringify(editedCells)
    )
      return;
    editedCells = nextEditedCells;
    table.refresh();
  }

  const table: ObjectTable = new ObjectTable(app, {
    caption: "The data",
    defaultSortKey: "input",
    initialColumnKey: 0,
    buildColumns(objects) {
      const columns = buildValueColumns(objects).map((column, index) =>
        makeEditable(column, (row) => row.values[index]),
      );
      for (const constantAttribute of editedCells.constant_attributes)
        if (!objects.timeline.names.includes(constantAttribute.name))
          columns.splice(constantAttribute.index, 0, createConstantColumn(constantAttribute));
      return [LABEL_COLUMN, ...columns];
    },
    onCursorMove(row, { key, title }, { timeline }) {
      const attribute = typeof key === "number" ? key : 0;
      const value = row.values[attribute];
      const name = key === null ? title : timeline.names[attribute];
      const countLabels = [
        formatCount(timeline.data.objectCount, "object"),
        formatCount(timeline.names.length, "attribute"),
      ];
      const constantAttribute = editedCells.constant_attributes.find(
        (candidate) => key === null && candidate.name === title,
      );
      const lines = constantAttribute
        ? [createNote(`This column is left out of the ranking: ${constantAttribute.reason}.`)]
        : [
            createGeneralFormula("a(i, j) is the value of attribute j for object i"),
            createWorkedFormula(
              [`a(${row.position + 1}, ${attribute + 1})`],
              value === null ? "missing" : formatExact(value),
            ),
            createNote(`There are ${countLabels.join(" and ")}. Point at any cell.`),
          ];
      formulaBox.replaceChildren(
        createHeading(createBidiText(row.label), ", ", createAttributeLabel(app, name)),
        ...lines,
      );
    },
    onRender: fetchEditedCells,
  });

  app.watch(["objects", "connection", "scenario"], ({ isLive }) => {
    const editHint = isLive
      ? "Click a cell to change it, or leave it empty to make a gap. Your own data stays as it is."
      : "Click a cell to change it, and every stage follows.";
    const reason = app.backend.getUnavailableReason("edit_cells");
    hint.textContent = reason ? `Cells cannot be changed here. ${reason}` : editHint;
    table.refresh();
  });
  return createStageLayout(
    INTRO_TEXT,
    table.element,
    formulaBox,
    hint,
    errorElement,
    createResetButton(app, errorElement),
  );
}
