import { expect, test } from "vitest";

/** The directories of src/. Each imports only from itself and from those before it. */
const LAYERS =
  "data core rpc offline field charts player lesson analysis whatif stages shell course host".split(
    " ",
  );
/** Generated type declarations with no imports, which every layer may use. */
const PROTOCOL = "rpc/protocol.ts";

declare global {
  interface ImportMeta {
    glob(pattern: string, options: object): Record<string, string>;
  }
}

const sources = Object.entries(
  import.meta.glob("./*/**/*.ts", {
    base: "../src",
    query: "?raw",
    import: "default",
    eager: true,
  }),
).map(([path, text]) => ({ path: path.slice("./".length), text }));

/** Every relative import, with both paths relative to src/. */
const imports = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/from "(\.[^"]+)"/g)].map(([, specifier]) => ({
    importer: path,
    target: new URL(specifier, `file:///${path}`).pathname.slice(1),
  })),
);

const getDirectory = (path: string) => path.split("/")[0];
const getLayerIndex = (path: string) => LAYERS.indexOf(getDirectory(path));

test("the directories are exactly the layers", () => {
  expect(new Set(sources.map(({ path }) => getDirectory(path)))).toEqual(new Set(LAYERS));
});

test("no layer imports from a higher layer", () => {
  const violations = imports.filter(({ importer, target }) => {
    const targetIndex = getLayerIndex(target);
    return target !== PROTOCOL && (targetIndex < 0 || targetIndex > getLayerIndex(importer));
  });
  expect(imports.length).toBeGreaterThan(100);
  expect(violations).toEqual([]);
});

test("only offline/ imports the engine", () => {
  const importers = imports
    .filter(({ target }) => target === "offline/engine.ts")
    .map(({ importer }) => getDirectory(importer));
  expect(new Set(importers)).toEqual(new Set(["offline"]));
});
