/** The findings, the notes and the full list of rewarded attributes. */

import { createBidiText, h } from "../core/dom.ts";
import type { State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { createRange } from "../data/math.ts";
import { formatPercent } from "../data/number-format.ts";
import type { Finding } from "../rpc/protocol.ts";
import { coalesceCalls, requestChange } from "../rpc/requests.ts";
import { isReaderWhatIf, toggleBaselineLabel } from "./baseline-labels.ts";
import { createRemedyButtons } from "./remedy-prompt.ts";

/** Delays the findings request, so that rendering and any immediate second change come first. */
const DEBOUNCE_MS = 250;
const INFLUENCE_CAPTION =
  "The figures are influence: each attribute's share of the spread in scores.";

/** Keep `state.findings` in sync with the current ranking. */
export function watchFindings(app: App): void {
  const fetchFindings = coalesceCalls(app, async (isCurrent) => {
    const findings = await app.backend.request("get_findings", {}).catch(() => null);
    if (isCurrent()) app.set({ findings });
  });
  let timer: ReturnType<typeof setTimeout> | undefined;
  app.watch(["timeline", "isLive"], () => {
    clearTimeout(timer);
    if (!app.backend.getUnavailableReason("get_findings"))
      timer = setTimeout(fetchFindings, DEBOUNCE_MS);
  });
  app.onDispose(() => clearTimeout(timer));
}

/** Create the list of notes. Only the kernel's notes name the excluded columns, so request them. */
export function createNotesList(app: App): HTMLElement {
  const element = h("ul", { class: "urmc-notes", "aria-label": "Notes" });
  function renderNotes(texts: string[]) {
    element.replaceChildren(...texts.map((text) => h("li", {}, text)));
    element.hidden = !texts.length;
  }
  app.watch(["timeline"], ({ timeline }) => {
    renderNotes(timeline.data.notes);
    app.backend.request("get_notes", {}).then(
      (kernelNotes) => app.state.timeline === timeline && renderNotes(kernelNotes),
      () => {},
    );
  });
  return element;
}

/** Group the attributes by rewarded sign, in descending order of influence. */
function renderRewardGroups({ timeline }: State): HTMLElement[] {
  const { influence, rewarded } = timeline.data;
  const sortedAttributes = createRange(influence.length).sort(
    (a, b) => influence[b] - influence[a],
  );
  const groups: [string, string | null, number[]][] = [
    [
      "High is rewarded",
      "positive",
      sortedAttributes.filter((attribute) => rewarded[attribute] > 0),
    ],
    [
      "Low is rewarded",
      "negative",
      sortedAttributes.filter((attribute) => rewarded[attribute] < 0),
    ],
    ["Next to no influence", null, sortedAttributes.filter((attribute) => !rewarded[attribute])],
  ];
  return groups
    .filter(([, , members]) => members.length)
    .map(([label, cluster, members]) => {
      const items = members.flatMap((attribute) => [
        ", ",
        createBidiText(timeline.names[attribute]),
        h("small", {}, `\u00a0${formatPercent(influence[attribute])}`),
      ]);
      return h("p", {}, h("b", { "data-cluster": cluster }, `${label}: `), ...items.slice(1));
    });
}

export function createRewardsView(app: App): HTMLElement {
  const element = h("div", { class: "urmc-sides" });
  const caption = h("p", { class: "urmc-caption" }, INFLUENCE_CAPTION);
  app.watch(["timeline"], (state) =>
    element.replaceChildren(...renderRewardGroups(state), caption),
  );
  return element;
}

export function createFindingsView(app: App): HTMLElement {
  const list = h("ul", { class: "urmc-finding-list", "aria-label": "Findings" });
  const region = h("div", {}, list);
  const createItem = ({ message, remedies }: Finding) =>
    h(
      "li",
      {},
      h("p", {}, message),
      createRemedyButtons(remedies, ({ id }) => requestChange(app, "apply_remedy", { id })),
    );
  app.watch(["findings"], ({ findings }) => {
    const hadFocus = list.matches(":focus-within");
    list.replaceChildren(...(findings ?? []).map(createItem));
    region.hidden = !findings?.length;
    if (hadFocus) app.restoreFocus();
  });
  app.watch(["scenario"], (state) => {
    toggleBaselineLabel(region, isReaderWhatIf(state));
    // A labelled region comes last, so that its label is not read as the heading of the rest.
    region.style.order = isReaderWhatIf(state) ? "1" : "";
  });
  return h("div", { class: "urmc-details" }, region, createNotesList(app), createRewardsView(app));
}
