// Builds the view and the host scripts that load it: node build.mjs [output_directory]
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { chartSpecsPlugin } from "./chart-specs.mjs";

const outputDirectory = process.argv[2] ?? "../urmc_widgets/widgets/static";

async function bundleEntry(entry, options) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    ...options,
    bundle: true,
    minify: true,
    target: "es2022",
    loader: { ".css": "text" },
    plugins: [chartSpecsPlugin],
    metafile: true,
    write: false,
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  return { code: outputFiles[0].text, sources: Object.keys(inputs) };
}

/** Return the licences of all packages in `sources`, with identical texts deduplicated. */
async function collectLicences(sources) {
  const packageRoots = sources.map((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  const packagesByLicence = new Map();
  for (const packageRoot of [...new Set(packageRoots.filter(Boolean))].sort()) {
    const { name, version } = JSON.parse(await readFile(join(packageRoot, "package.json"), "utf8"));
    const licenceFile = (await readdir(packageRoot)).find((entry) => /^licen[cs]e/i.test(entry));
    if (!licenceFile) throw new Error(`${name} is bundled, but has no licence file.`);
    const text = (await readFile(join(packageRoot, licenceFile), "utf8")).trim();
    packagesByLicence.set(text, [...(packagesByLicence.get(text) ?? []), `${name} ${version}`]);
  }
  return [...packagesByLicence]
    .map(([text, names]) => `${names.join(", ")}\n\n${text}\n`)
    .join("\n---\n\n");
}

/** Write through a rename, because a kernel or another build may be reading the old file. */
async function writeAtomically(name, contents) {
  const temporaryPath = join(outputDirectory, `.${name}.${process.pid}`);
  await writeFile(temporaryPath, contents);
  await rename(temporaryPath, join(outputDirectory, name));
}

/** The entry point of each large bundle, by output file name. */
const MODULES = {
  "view.js.gz": "src/index.ts",
  "chart.js.gz": "src/charts/standalone.ts",
  "course.js.gz": "src/course/index.ts",
};
const HOST_SCRIPTS = ["page", "notebook", "chart", "quiz"];

async function buildModule([name, entry]) {
  const { code, sources } = await bundleEntry(entry, { format: "esm" });
  // Embed the licence notices in the bundle, so that every saved page and notebook has them.
  const notices = (await collectLicences(sources)).replaceAll("*/", "* /");
  await writeAtomically(name, gzipSync(`${code}/*\n${notices}*/\n`, { level: 9 }));
  return sources;
}

async function buildHostScript(name) {
  const { code, sources } = await bundleEntry(`src/host/${name}.ts`, { format: "iife" });
  await writeAtomically(`${name}.js`, code);
  return sources;
}

/**
 * Each widget imports its own copy of the loader, and browsers never unload a module. The code is
 * therefore evaluated only by the first copy, and cached on `globalThis`.
 */
async function buildLoader() {
  const options = { format: "iife", globalName: "loader" };
  const { code, sources } = await bundleEntry("src/host/loader.ts", options);
  const version = createHash("sha256").update(code).digest("hex").slice(0, 12);
  const globalName = `globalThis.urmcLoader${version}`;
  await writeAtomically(
    "loader.js",
    `function load(){${code}return loader}export default(${globalName}??=load()).createWidget();`,
  );
  return sources;
}

async function buildPruner() {
  const { code, sources } = await bundleEntry("src/host/pruner.ts", { format: "esm" });
  await writeAtomically("pruner.js", code);
  return sources;
}

await mkdir(outputDirectory, { recursive: true });
const sources = await Promise.all([
  ...Object.entries(MODULES).map(buildModule),
  ...HOST_SCRIPTS.map(buildHostScript),
  buildLoader(),
  buildPruner(),
]);
await writeAtomically("LICENSES.txt", await collectLicences(sources.flat()));
