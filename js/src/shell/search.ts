/** The search box that selects an object by name. */

import { createBidiText, createButton, generateUniqueId, h, setAttributes } from "../core/dom.ts";
import { canShowRewards, type State } from "../core/state.ts";
import type { App } from "../core/store.ts";
import { formatGrouped } from "../data/number-format.ts";
import { findMatchingRows, MAX_MATCHES } from "../offline/search.ts";
import type { Match, Matches } from "../rpc/protocol.ts";

const DEBOUNCE_MS = 150;

/**
 * Return the step whose ranks a match shows. Only Magnetise has the player, and a lesson shows no
 * rank before it.
 */
function getRankStep(state: State): number | null {
  if (state.stage === "Magnetise") return state.step;
  return canShowRewards(state) ? state.timeline.lastStep : null;
}

/** Search the objects that are stored in the page. */
function findLocalMatches(state: State, text: string): Matches {
  const { objects } = state;
  if (!objects) return { matches: [], total: 0 };
  const step = getRankStep(state);
  const stepRanks = step !== null && objects.hasStep(step) ? objects.getStepRanks(step) : null;
  const rows = findMatchingRows(objects.labels, text);
  const matches = rows.slice(0, MAX_MATCHES).map((row) => ({
    position: objects.data.positions[row],
    label: objects.labels[row],
    rank: stepRanks?.ranks[row] || null,
  }));
  return { matches, total: rows.length };
}

function describeMatchCount({ matches, total }: Matches): string {
  if (!total) return "No such object.";
  if (total === matches.length) return "";
  return `${matches.length} of ${formatGrouped(total)} matches. Type more to narrow them.`;
}

export function createSearchBox(app: App): HTMLElement {
  const id = generateUniqueId();
  const input = h("input", {
    type: "search",
    role: "combobox",
    placeholder: "Find an object",
    "aria-label": "Find an object by name",
    "aria-controls": id,
    "aria-autocomplete": "list",
    autocomplete: "off",
  });
  const list = h("ul", { id, role: "listbox", "aria-label": "Matches" });
  const statusMessage = h("p", { "aria-live": "polite" });
  const popup = h("div", { class: "urmc-popup" }, list, statusMessage);
  let matches: Match[] = [];
  let activeIndex = 0;
  /** Whether a kernel search is pending, and whether Enter was pressed during it. */
  let isSearching = false;
  let isEnterPending = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function selectMatch({ position }: Match) {
    app.set({
      selectedObjects: [
        ...app.state.selectedObjects.filter((selectedPosition) => selectedPosition !== position),
        position,
      ],
    });
    closePopup();
  }

  function closePopup() {
    input.value = "";
    isSearching = isEnterPending = false;
    showMatches([], "");
  }

  function showMatches(newMatches: Match[], message: string, newActiveIndex = 0) {
    [matches, activeIndex] = [newMatches, newActiveIndex];
    const options = newMatches.map((match, index) => {
      const attributes = {
        id: `${id}-${index}`,
        role: "option",
        "aria-selected": `${index === activeIndex}`,
      };
      const rank = h("span", {}, match.rank ? `rank ${formatGrouped(match.rank)}` : "");
      const option = h("li", attributes, createBidiText(match.label), rank);
      option.addEventListener("click", () => selectMatch(match));
      return option;
    });
    list.replaceChildren(...options);
    statusMessage.textContent = message;
    list.hidden = !newMatches.length;
    popup.hidden = !newMatches.length && !message;
    setAttributes(input, {
      "aria-expanded": String(newMatches.length > 0),
      "aria-activedescendant": options[activeIndex]?.id,
    });
  }

  async function requestMatches(text: string): Promise<void> {
    const { timeline } = app.state;
    const result = await app.backend
      .request("search_objects", { text })
      .catch((error: Error) => error);
    if (text !== input.value.trim() || !isSearching) return;
    // If the ranking changed during the request, the returned positions may refer to other objects.
    if (timeline !== app.state.timeline) return requestMatches(text);
    isSearching = false;
    if (result instanceof Error) return showMatches([], result.message);
    if (isEnterPending && result.total) return selectMatch(result.matches[0]);
    // The kernel returns final ranks, so omit them at any other step.
    const isFinalStep = getRankStep(app.state) === timeline.lastStep;
    const displayedMatches = result.matches.map((match) =>
      isFinalStep ? match : { ...match, rank: null },
    );
    showMatches(displayedMatches, describeMatchCount(result));
  }

  function runSearch() {
    clearTimeout(timer);
    isSearching = isEnterPending = false;
    const { state } = app;
    const text = input.value.trim();
    if (!text) return showMatches([], "");
    const result = findLocalMatches(state, text);
    if (state.objects?.isComplete) return showMatches(result.matches, describeMatchCount(result));
    if (app.backend.getUnavailableReason("search_objects")) {
      const storedCount = formatGrouped(state.objects?.labels.length ?? 0);
      const scopeNotice = `Without Python, only the ${storedCount} objects in this page are searched.`;
      return showMatches(result.matches, `${scopeNotice} ${describeMatchCount(result)}`);
    }
    // Hide local matches while waiting: the kernel's would replace them under the pointer.
    isSearching = true;
    showMatches([], "Searching the whole table…");
    timer = setTimeout(requestMatches, DEBOUNCE_MS, text);
  }

  input.addEventListener("input", runSearch);
  app.watch(["timeline", "stage"], () => isSearching || runSearch());
  input.addEventListener("keydown", (event) => {
    const offset = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.key === "Escape" && input.value) closePopup();
    else if (event.key === "Enter" && isSearching) isEnterPending = true;
    else if (event.key === "Enter" && matches.length) selectMatch(matches[activeIndex]);
    else if (offset && matches.length) {
      showMatches(
        matches,
        statusMessage.textContent,
        (activeIndex + offset + matches.length) % matches.length,
      );
    } else return;
    event.preventDefault();
  });
  input.addEventListener("blur", closePopup);
  // Keep the focus in the input, because a blur would close the list before the click event.
  popup.addEventListener("mousedown", (event) => event.preventDefault());
  app.onDispose(() => clearTimeout(timer));
  closePopup();

  const clearButton = createButton(
    { class: "urmc-link", "aria-label": "Clear the picks" },
    () => app.set({ selectedObjects: [], selectedAttributes: [] }),
    "Clear",
  );
  app.watch(
    ["selectedObjects", "selectedAttributes"],
    ({ selectedObjects, selectedAttributes }) => {
      clearButton.style.visibility =
        selectedObjects.length + selectedAttributes.length ? "" : "hidden";
    },
  );
  return h("div", { class: "urmc-search" }, clearButton, h("div", {}, input, popup));
}
