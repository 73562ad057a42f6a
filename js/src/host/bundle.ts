/** Imports the gzipped view bundle as a module, once per page. */

import { decompressGzip } from "../data/serialization.ts";

export interface ViewModule {
  render(context: { model: unknown; el: HTMLElement }): Promise<() => void>;
}

// Each host script and package version has its own copy of this module, so the cache is global.
const globalScope = globalThis as { urmcViews?: Map<string, Promise<ViewModule>> };
globalScope.urmcViews ??= new Map();

/** The view modules loaded in this page, by asset name. */
export const viewModules = globalScope.urmcViews;

export function importBundleOnce(
  asset: string,
  getCompressed: () => DataView,
): Promise<ViewModule> {
  const view = viewModules.get(asset) ?? importBundle(getCompressed());
  viewModules.set(asset, view);
  return view;
}

export async function importBundle(compressed: DataView): Promise<ViewModule> {
  const url = URL.createObjectURL(
    new Blob([await decompressGzip(compressed)], { type: "text/javascript" }),
  );
  try {
    return await import(url);
  } finally {
    URL.revokeObjectURL(url);
  }
}
