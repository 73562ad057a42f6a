// An esbuild plugin that provides the Altair chart specs and the theme as "urmc:chart-specs". The
// specs are compiled to Vega at build time, so that neither the kernel nor the page compiles them.
import { execFileSync } from "node:child_process";
import { compile } from "vega-lite";

function compileChartSpecs() {
  const python = process.env.PYTHON ?? "python";
  const output = execFileSync(python, ["-m", "urmc_widgets.charts.specs"], {
    cwd: new URL("..", import.meta.url),
  });
  const { charts, ...theme } = JSON.parse(output);
  for (const [name, vegaLiteSpec] of Object.entries(charts)) {
    // The view sets each chart's size and accessible name.
    const config = { ...vegaLiteSpec.config, aria: false };
    const { $schema, ...spec } = compile({ ...vegaLiteSpec, autosize: "none", config }).spec;
    charts[name] = spec;
  }
  return { charts, ...theme };
}

export const chartSpecsPlugin = {
  name: "chart-specs",
  setup(build) {
    build.onResolve({ filter: /^urmc:chart-specs$/ }, ({ path }) => ({
      path,
      namespace: "chart-specs",
    }));
    build.onLoad({ filter: /./, namespace: "chart-specs" }, () => ({
      contents: JSON.stringify(compileChartSpecs()),
      loader: "json",
    }));
  },
};
