/** Starts the widget in a page written by `save_html`. */

import { decompressGzip } from "../data/serialization.ts";
import { importBundle } from "./bundle.ts";
import { createStandaloneModel, decodeBase64 } from "./model.ts";

type Model = ReturnType<typeof createStandaloneModel>;

const readElementText = (id: string) => document.getElementById(id)?.textContent ?? "";
const container = document.getElementById("urmc-widget") as HTMLElement;

function readStepFromHash(): number | null {
  const step = new URLSearchParams(location.hash.slice(1)).get("step") ?? "";
  return /^\d{1,15}$/.test(step) ? Number(step) : null;
}

/** Avoids `scrollIntoView`, which would also scroll the parent page of an iframe. */
function scrollToWidget() {
  const { top, bottom } = container.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) scrollBy(0, top);
}

function watchLocationHash(model: Model) {
  let isApplyingHash = false;
  function applyHashStep() {
    const step = readStepFromHash();
    if (step === null) return;
    isApplyingHash = true;
    model.set("stage", "Magnetise");
    model.set("step", step);
    isApplyingHash = false;
    scrollToWidget();
  }
  // A link to the current URL fires no hashchange, so clear the hash when the user leaves its step.
  function clearHashStep() {
    if (!isApplyingHash && readStepFromHash() !== null) {
      history.replaceState(null, "", location.href.split("#")[0]);
    }
  }
  applyHashStep();
  addEventListener("hashchange", applyHashStep);
  model.on("change:step", clearHashStep);
  model.on("change:stage", clearHashStep);
}

/** Post the page's height to the parent page, so that it can resize the iframe. */
function reportHeight() {
  const root = document.documentElement;
  const postHeight = () => {
    const urmcHeight = Math.ceil(root.getBoundingClientRect().height);
    if (!document.fullscreenElement) parent.postMessage({ urmcHeight }, "*");
  };
  if (parent !== window) new ResizeObserver(postHeight).observe(root);
}

async function enableCsvLink(model: Model) {
  const link = document.querySelector<HTMLAnchorElement>("a#urmc-csv");
  if (!link) return;
  const csvBuffer = await decompressGzip(model.get("_csv") as DataView);
  link.href = URL.createObjectURL(new Blob([csvBuffer], { type: "text/csv" }));
  link.hidden = false;
}

/** Move the header into the report's first static region, so that the two share one label. */
function mergeStaticRegions() {
  const header = document.querySelector("header:has(+ [data-static])");
  header?.nextElementSibling?.prepend(header);
}

async function startPage() {
  const viewPromise = importBundle(decodeBase64(readElementText("urmc-bundle")));
  const model = createStandaloneModel(JSON.parse(readElementText("urmc-state")));
  mergeStaticRegions();
  reportHeight();
  watchLocationHash(model);
  await (await viewPromise).render({ model, el: container });
  document.querySelector(".urmc-fallback")?.remove();
  if (readStepFromHash() !== null) scrollToWidget();
  await enableCsvLink(model);
}

// Without the "starting" class, the page shows its static summary.
startPage().finally(() => document.documentElement.classList.remove("starting"));
