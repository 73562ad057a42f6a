/** The CSV download. The kernel generates the file, because the page may store only a sample. */

import { createButton, h } from "../core/dom.ts";
import type { App } from "../core/store.ts";
import { createErrorElement } from "../rpc/requests.ts";
import { isReaderWhatIf } from "../whatif/baseline-labels.ts";

const CURRENT_CSV = { label: "Download CSV", fileName: "ranking.csv" };
/** A page with no kernel stores only the baseline's file. */
const BASELINE_CSV = { label: "Download the author's CSV", fileName: "authors-ranking.csv" };

export function createCsvButton(app: App): HTMLElement {
  const errorElement = createErrorElement();
  const button = createButton({ class: "urmc-button" }, downloadCsv);
  const describeCsv = () => (isReaderWhatIf(app.state) ? BASELINE_CSV : CURRENT_CSV);

  function resetButton() {
    button.ariaDisabled = null;
    button.textContent = describeCsv().label;
  }

  async function downloadCsv() {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    button.textContent = "Writing…";
    errorElement.replaceChildren();
    const chunks: BlobPart[] = [];
    const onProgress = ({ fraction }: { fraction?: number }, chunk?: DataView) => {
      if (fraction) button.textContent = `Writing ${Math.round(100 * fraction)}%`;
      if (chunk) chunks.push(chunk as DataView<ArrayBuffer>);
    };
    try {
      const expectedSize = await app.backend.request("export_csv", {}, { onProgress });
      const file = new Blob(chunks, { type: "text/csv" });
      if (file.size !== expectedSize)
        throw new Error(`The CSV download has ${file.size} bytes, not ${expectedSize}. Try again.`);
      const link = h("a", { href: URL.createObjectURL(file), download: describeCsv().fileName });
      link.click();
      // Some browsers read the blob only after the user has chosen a destination.
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    } catch (error) {
      errorElement.textContent = (error as Error).message;
    }
    resetButton();
  }

  const element = h("div", { class: "urmc-download" }, button, errorElement);
  app.watch(["connection", "scenario"], () => {
    element.hidden = Boolean(app.backend.getUnavailableReason("export_csv"));
    if (element.hidden || !button.ariaDisabled) resetButton();
  });
  return element;
}
