import { range } from "d3-array";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { recordColumns } from "../../src/experiment/columns.js";
import { frameOf, rowOf, rowsOf, sweep } from "../../src/experiment/index.js";
import { settingColumns } from "../../src/experiment/roles.js";
import {
  distributionPlot,
  grid,
  gridPlot,
  heatmapGrid,
  metricHeatmaps,
  metricPlot,
  Plot,
  paretoPlot,
  plot,
  table,
} from "../../src/figure/index.js";
import { labelOf } from "../../src/figure/labels.js";
import { histogramSteps, sharesOf, tailSteps } from "../../src/figure/sweep/distribution.js";
import { paretoFront } from "../../src/figure/sweep/pareto.js";
import { metricNames } from "../../src/quality/metrics.js";
import { frameWith, paintedFrames, placeOf, svgOf, textsOf } from "./support.js";

const small = { scene: "cornell-box", triangles: 1000, width: 12, height: 12, repeats: 0 };
const marks = (figure, label, element) => [
  ...svgOf(figure).querySelectorAll(`[aria-label="${label}"] ${element}`),
];
const labelsOf = (figure) => textsOf(figure, '[aria-label="text"]');
let lazy;
let costs;

beforeAll(async () => {
  lazy = await sweep({ ...small, builder: "kd", lazyDepth: [0, 4, 8, "all"] });
  costs = await sweep({ ...small, traversalCost: [0.5, 2, 8], maxLeafSize: [2, 16], metrics: metricNames });
});

test("every column of a sweep has a label, and every result a unit", () => {
  const columns = [...settingColumns(), ...costs.schema.fields.map(({ name }) => name)];
  for (const column of columns.filter((name) => !recordColumns.includes(name))) {
    expect(labelOf(column)).toMatch(settingColumns().includes(column) ? /^[A-Z]/ : /^[A-Z0-9].* \(.+\)$/);
  }
});

test("Plot's reducers take a sweep's counts, as they would not take Int64", () => {
  const mark = Plot.text(costs, Plot.groupX({ text: "sum" }, { x: "scene", text: "nodes" }));
  const sum = rowsOf(costs).reduce((total, row) => total + row.nodes, 0);
  expect(labelsOf(plot({ marks: [mark] }))).toEqual([sum.toLocaleString("en-US")]);
});

test("a sweep shows as its axes and its main results, unless all are asked for", () => {
  const headings = (options) => table(costs, options).text().split("\n")[0].trim().split(/ +/);
  expect(headings()).toEqual(
    expect.arrayContaining(["traversalCost", "maxLeafSize", "sah", "epo", "testsPerRay"]),
  );
  expect(headings().length).toBeLessThan(14);
  expect(headings({ fold: false })).toHaveLength(costs.numCols);
});

describe("metricPlot", () => {
  test("draws eager as a labelled rule at its own height, and each depth as a dot", () => {
    const rows = rowsOf(lazy).map((row) => ({ ...row, nodes: row.lazy ? 10 * row.lazyDepth : 60 }));
    const figure = metricPlot(rows, { x: "lazyDepth", y: "nodes" });
    const heights = marks(figure, "dot", "circle").map((dot) => Number(dot.getAttribute("cy")));
    const rules = marks(figure, "rule", "line");
    expect([heights.length, rules.length]).toEqual([3, 1]);
    expect(Number(rules[0].getAttribute("y1"))).toBeCloseTo((heights[1] + heights[2]) / 2);
    expect(labelsOf(figure)).toEqual(["eager"]);
  });

  test("keeps the names of rules at one height apart", () => {
    const rows = ["a", "b", "c"].flatMap((scene) => rowsOf(lazy).map((row) => ({ ...row, scene })));
    const places = marks(metricPlot(rows, { x: "lazyDepth" }), "text", "text").map(placeOf);
    expect(places).toHaveLength(3);
    for (const [at, [x, y]] of places.entries())
      for (const other of places.slice(0, at))
        expect(Math.abs(x - other[0]) > 32 || Math.abs(y - other[1]) > 12).toBe(true);
  });

  test("has a line for each other setting, and a log axis for values that grow by factors", () => {
    const figure = metricPlot(costs, { x: "traversalCost" });
    expect(marks(figure, "line", "path")).toHaveLength(2);
    const [first, second, third] = marks(figure, "x-axis tick label", "text").map((tick) => placeOf(tick)[0]);
    expect(second - first).toBeCloseTo(third - second);
    expect(textsOf(figure)).toEqual(
      expect.arrayContaining(["Largest leaf (triangles)", "Mean cost (tests per ray)"]),
    );
  });

  test("draws numbered bars over words, with whiskers as long as a time's spread", () => {
    const rows = [
      { builder: "binned", buildMs: 10, buildSpreadMs: 4 },
      { builder: "sbvh", buildMs: 40, buildSpreadMs: null },
    ];
    const figure = metricPlot(rows, { x: "builder", y: "buildMs" });
    const [low, high] = marks(figure, "bar", "rect").map((bar) => Number(bar.getAttribute("height")));
    const whiskers = marks(figure, "rule", "line").map(
      (line) => line.getAttribute("y1") - line.getAttribute("y2"),
    );
    expect(high / low).toBeCloseTo(4);
    expect(whiskers).toEqual([expect.closeTo(0.4 * low)]);
    expect(labelsOf(figure)).toEqual(["10", "40"]);
  });

  test("says so when a log axis has no place for a run", () => {
    const figure = metricPlot(lazy, { x: "lazyDepth", y: "expansions", plot: { y: { type: "log" } } });
    expect(textsOf(figure).join(" ")).toContain(
      "1 of 4 runs, which have no place on a log axis of expansions",
    );
  });

  test("takes Plot's options and marks", () => {
    const options = { y: { label: "Mine" }, marks: [Plot.text(["note"], { frameAnchor: "top" })] };
    const texts = textsOf(metricPlot(costs, { x: "traversalCost", plot: options }));
    expect(texts).toEqual(expect.arrayContaining(["Mine", "note", "Traversal cost (SAH units)"]));
  });

  test("says which runs it leaves out, and why it cannot draw", () => {
    const rows = rowsOf(costs).map((row, at) => (at === 0 ? { ...row, error: "Out of memory." } : row));
    expect(textsOf(metricPlot(rows, { x: "traversalCost" }))).toContain(
      "Not drawn: 1 of 6 runs, which failed.",
    );
    expect(() => metricPlot(rows.slice(0, 1), { x: "traversalCost" })).toThrow(/Out of memory/);
    expect(() => metricPlot(costs, { x: "traversalcost" })).toThrow(/traversalCost/);
    expect(() => metricPlot(costs, { x: "traversalCost", y: "buildMs" })).toThrow(/the runs have no buildMs/);
    expect(() => metricPlot(costs, { x: "traversalCost", where: { bins: 3 } })).toThrow(/none matches/);
    expect(() => metricPlot(Promise.resolve(costs), { x: "bins" })).toThrow(/await/);
  });
});

describe("figures with heatmaps", () => {
  const exactly = (figure) => paintedFrames(figure, { palette: false });
  const framesOf = (wheres) => Promise.all(wheres.map((where) => frameOf(rowOf(costs, where))));

  test("metricHeatmaps shows the frames of the chosen rows, tied to their points by letters", async () => {
    const figure = await metricHeatmaps(costs, {
      x: "traversalCost",
      rows: { maxLeafSize: 16, traversalCost: [8, 0.5] },
    });
    const frames = await framesOf([0.5, 8].map((traversalCost) => ({ maxLeafSize: 16, traversalCost })));
    expect(exactly(figure)).toEqual(exactly(grid(frames)));
    expect(labelsOf(figure)).toEqual(["(a)", "(b)"]);
    expect(textsOf(figure)).toEqual(expect.arrayContaining(["(a) traversalCost 0.5", "(b) traversalCost 8"]));
  });

  test("metricHeatmaps gives the eager tree a heatmap too", async () => {
    const figure = await metricHeatmaps(lazy, {
      x: "lazyDepth",
      y: "nodes",
      heatmap: { counter: "expansions" },
    });
    expect(textsOf(figure).filter((text) => text === "(d) eager")).toHaveLength(2);
  });

  test("heatmapGrid sets each run in its row and column, and refuses to hide one", async () => {
    const figure = await heatmapGrid(costs, { x: "maxLeafSize", y: "traversalCost" });
    const cells = [0.5, 2, 8].flatMap((traversalCost) =>
      [2, 16].map((maxLeafSize) => ({ traversalCost, maxLeafSize })),
    );
    expect(exactly(figure)).toEqual(exactly(grid(await framesOf(cells))));
    await expect(heatmapGrid(costs, { x: "maxLeafSize" })).rejects.toThrow(/differ in: traversalCost/);
  });
});

test("gridPlot writes each value in its cell, with larger settings right and above", () => {
  const rows = rowsOf(costs).map((row) => ({ ...row, mine: 100 * row.maxLeafSize + 10 * row.traversalCost }));
  const cells = marks(
    gridPlot(rows, { x: "traversalCost", y: "maxLeafSize", value: "mine" }),
    "text",
    "text",
  );
  const inReadingOrder = cells.sort((a, b) => placeOf(a)[1] - placeOf(b)[1] || placeOf(a)[0] - placeOf(b)[0]);
  expect(inReadingOrder.map((cell) => cell.textContent)).toEqual([
    "1,605",
    "1,620",
    "1,680",
    "205",
    "220",
    "280",
  ]);
});

test("the two kinds of laziness make a 2 x 2", async () => {
  const results = await sweep({ ...small, lazyDepth: [0, "all"], lazyRefinement: [false, true] });
  const figure = gridPlot(results, { x: "lazyDepth", y: "lazyRefinement", value: "nodes" });
  expect(textsOf(figure, '[aria-label="x-axis tick label"]')).toEqual(["0", "eager"]);
  expect(marks(figure, "cell", "rect")).toHaveLength(4);
});

describe("Pareto front", () => {
  test("holds exactly the points that no other beats", () => {
    const check = (points) => {
      const beats = (a, b) => a[0] <= b[0] && a[1] <= b[1] && (a[0] < b[0] || a[1] < b[1]);
      const unbeaten = points.filter((point) => !points.some((other) => beats(other, point)));
      expect(
        paretoFront(
          points,
          ([x]) => x,
          ([, y]) => y,
        ).sort(),
      ).toEqual(unbeaten.sort());
    };
    fc.assert(fc.property(fc.array(fc.tuple(fc.nat(6), fc.nat(6))), check), { seed: 1 });
  });

  test("is found for each scene apart, and knows that more speed is better", () => {
    const rows = [
      ["herd", "lbvh", 1, 30],
      ["herd", "binned", 3, 20],
      ["herd", "median", 4, 40],
      ["meadow", "lbvh", 10, 300],
      ["meadow", "ploc", 20, 300],
    ].map(([scene, builder, buildMs, value]) => ({
      scene,
      builder,
      buildMs,
      testsPerRay: value,
      raysPerSecond: value,
    }));
    expect(labelsOf(paretoPlot(rows))).toEqual(["lbvh", "binned", "lbvh"]);
    expect(labelsOf(paretoPlot(rows, { y: "raysPerSecond" }))).toEqual(["lbvh", "median", "lbvh"]);
  });
});

describe("distribution", () => {
  test("matches a case worked on paper, without the pixel that had no ray", () => {
    const shares = sharesOf(frameWith(5, [0, 1, 2, 3, 7]), "tests");
    const pairs = (steps) => steps.map(({ cost, percent }) => [cost, percent]);
    expect(pairs(histogramSteps(shares, 2))).toEqual([
      [0, 25],
      [2, 50],
      [4, 0],
      [6, 25],
      [8, 0],
    ]);
    expect(pairs(tailSteps(shares))).toEqual([
      [1, 100],
      [2, 75],
      [3, 50],
      [7, 25],
    ]);
  });

  test("has a named line for each row of a sweep, or for each frame", async () => {
    const ofRows = await distributionPlot(costs, { where: { maxLeafSize: 16 }, kind: "tail" });
    expect(marks(ofRows, "line", "path")).toHaveLength(3);
    expect(textsOf(ofRows)).toEqual(
      expect.arrayContaining(["Traversal cost (SAH units)", "0.5", "Tests per ray"]),
    );
    const frame = frameWith(10, range(1, 101));
    expect(textsOf(await distributionPlot({ first: frame, second: frame }))).toContain("second");
    await expect(distributionPlot([frame, frame])).rejects.toThrow(/a name for each frame/);
  });
});

test("a plot of times that were not taken names repeats", () => {
  expect(() => paretoPlot(costs)).toThrow(/no buildMs.*"repeats"/);
});
