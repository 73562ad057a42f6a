import { parse, View } from "vega";
import { expect, test } from "vitest";

// Vega's packages register scales in vega-util, so they must all resolve to one copy of it.
// package.json depends on vega-util directly so that npm hoists Vega's version, not Vega-Lite's.
test("the installed Vega packages render an axis", async () => {
  const spec = parse({
    width: 100,
    scales: [{ name: "x", type: "linear", domain: [0, 10], range: "width" }],
    axes: [{ scale: "x", orient: "bottom" }],
  });
  expect(await new View(spec, { renderer: "none" }).toSVG()).toContain(">10</text>");
});
