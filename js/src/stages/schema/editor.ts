/** The Data stage: the schema editor, and the table's cells. Without Python it has only the cells. */

import { h } from "../../core/dom.ts";
import { createSegmentedControl } from "../../core/segmented-control.ts";
import type { App } from "../../core/store.ts";
import { coalesceCalls, getErrorElement, isUnsupportedOffline } from "../../rpc/requests.ts";
import { createCellsView } from "../data.ts";
import { createColumnList } from "./column-list.ts";
import { createRankingPreview } from "./ranking-preview.ts";
import { createRowControls } from "./row-controls.ts";

/** Keep `state.schema` current. It is requested only after the table has been read again. */
function watchSchema(app: App): void {
  const fetchSchema = coalesceCalls(app, async () => {
    const { schema, scenario } = app.state;
    if (!scenario || schema?.revision === scenario.schema_revision) return;
    await app.backend.request("get_schema", {}).then(
      (result) => app.set({ schema: result }),
      (error: Error) => {
        if (app.state.isLive) getErrorElement(app).textContent = error.message;
      },
    );
  });
  app.watch(["scenario", "isLive"], fetchSchema);
}

function createColumnsView(app: App): HTMLElement {
  watchSchema(app);
  const [buttonGroup, panel] = createRowControls(app);
  const content = [createColumnList(app), createRankingPreview(app)];
  return h("div", { class: "urmc-schema" }, buttonGroup, panel, ...content);
}

export function createDataStage(app: App): HTMLElement {
  if (isUnsupportedOffline(app, "get_schema")) return createCellsView(app);
  const switcher = createSegmentedControl(app, "dataView", "View of the data", {
    columns: "Columns",
    cells: "Cells",
  });
  const container = app.mount(h("div"), ["dataView"], (scopedApp) =>
    (scopedApp.state.dataView === "columns" ? createColumnsView : createCellsView)(scopedApp),
  );
  // The columns are never saved, so a notebook that was opened without its kernel has only cells.
  app.watch(["connection"], ({ connection, schema }) => {
    if (connection === "lost" && !schema) app.set({ dataView: "cells" });
  });
  return h("div", { class: "urmc-data" }, switcher, container);
}
