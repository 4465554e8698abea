import { tableFromArrays } from "apache-arrow";
import { range } from "d3-array";
import { expect, test } from "vitest";
import { sweep, withBaseline } from "../../src/experiment/index.js";
import { formatNumber, formatShare, formatTick } from "../../src/figure/format.js";
import { metricHeatmaps, table } from "../../src/figure/index.js";
import { evenCounts } from "../experiment/support.js";

const cellsOf = (shown) =>
  shown
    .text()
    .split("\n")
    .filter((line) => !line.startsWith("─"))
    .map((line) => line.trim().split(/ {2,}/));

test("counts and settings are exact, and measurements line up", () => {
  const rows = [
    { alpha: 1e-5, nodes: 1234567, buildMs: 12.3456 },
    { alpha: 0.125, nodes: 8, buildMs: 123.456 },
    { alpha: null, nodes: 0, buildMs: Number.NaN },
  ];
  expect(cellsOf(table(rows))).toEqual([
    ["alpha", "nodes", "buildMs"],
    ["1e-5", "1,234,567", "12.3"],
    ["0.125", "8", "123.5"],
    ["–", "0", "–"],
  ]);
});

test("a sweep's null shows as the word that it stands for, if the builder takes the option", async () => {
  const spec = { scene: "cornell-box", triangles: 100, size: 2, repeats: 0 };
  const results = await sweep({ ...spec, builder: ["median", "kd"], lazyDepth: [0, "all"] });
  expect(
    cellsOf(table(results, { columns: ["builder", "lazyDepth", "maxDepth", "arity"] })).slice(1),
  ).toEqual([
    ["median", "–", "–", "2"],
    ["kd", "0", "auto", "–"],
    ["kd", "all", "auto", "–"],
  ]);
});

test("a sweep shows what tells its rows apart, then its main results, each with its ratio", async () => {
  const spec = { scene: "cornell-box", triangles: 100, size: 4, repeats: 0 };
  const results = await sweep({ ...spec, builder: ["median", "sbvh", "kd"], alpha: [0, 1] });
  expect(cellsOf(table(results))[0].slice(0, 4)).toEqual(["builder", "alpha", "testsPerRay", "sah"]);
  const [headings] = cellsOf(table(withBaseline(results, { builder: "median" })));
  expect(headings.slice(2, 6)).toEqual(["testsPerRay", "testsPerRayRatio", "sah", "sahRatio"]);
  expect(headings).not.toContain("boxTestsRatio");
});

test("the run with no callback has one name in a table, on a bar and on a heatmap", async () => {
  const spec = { scene: "cornell-box", triangles: 100, size: 4, repeats: 0 };
  const results = await sweep({ ...spec, cost: [undefined, evenCounts] });
  expect(cellsOf(table(results))[1][0]).toBe("built-in");
  const svg = (await metricHeatmaps(results, { x: "label" })).svg();
  expect(svg).toContain(">built-in<");
  expect(svg).toContain("(b) built-in");
});

test("Arrow tables show, with 64-bit integers", () => {
  const arrow = tableFromArrays({ name: ["a"], count: BigInt64Array.of(2n ** 60n) });
  expect(cellsOf(table(arrow))[1]).toEqual(["a", "1,152,921,504,606,846,976"]);
});

test("a long table is cut, and says so", () => {
  const lines = cellsOf(
    table(
      range(1000).map((at) => ({ at })),
      { maxRows: 2 },
    ),
  );
  expect(lines.flat()).toEqual(["at", "0", "1", "The first 2 of 1,000 rows. Set maxRows for more."]);
});

test("columns can be chosen and renamed, and a misspelt one is an error", () => {
  const rows = [{ nodes: 1, depth: 2 }];
  expect(cellsOf(table(rows, { columns: { depth: "Levels" } }))).toEqual([["Levels"], ["2"]]);
  expect(() => table(rows, { columns: ["node"] })).toThrow(/node.*nodes/s);
});

test("columns that never change fold into a note, and one object reads downward", () => {
  const rows = [1, 2].map((bins) => ({ scene: "herd", bins }));
  expect(cellsOf(table(rows, { fold: true })).flat()).toEqual([
    "bins",
    "1",
    "2",
    "In every row: scene herd.",
  ]);
  expect(cellsOf(table(rows[0]))).toEqual([
    ["name", "value"],
    ["scene", "herd"],
    ["bins", "1"],
  ]);
});

test("HTML sets no colour, so it follows the page's theme", () => {
  expect(table([{ nodes: 1 }]).html()).not.toMatch(/color|background/);
});

test("short numbers do not mislead", () => {
  expect([999.96, 12345.6, -0.00025, Infinity].map((value) => formatNumber(value))).toEqual([
    "1,000",
    "12,346",
    "−2.5e-4",
    "∞",
  ]);
  expect([0.005, 2500, 2.5e6].map((value) => formatTick(value))).toEqual(["0.005", "2,500", "2.5M"]);
  expect([0.0001, 0.9999, 1].map(formatShare)).toEqual(["0.01%", "over 99%", "100%"]);
});
