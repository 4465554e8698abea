import { expect, test } from "vitest";
import { rowsOf, sweep } from "../../src/experiment/index.js";
import { gridPlot, metricPlot, Plot, plot } from "../../src/figure/index.js";
import { svgOf, textsOf } from "./support.js";

const rows = [1, 2].map((bins) => ({ bins, sahRatio: bins, bytesRatio: 4 * bins, nodes: 100 * bins }));
const topTicks = (figure) =>
  [...svgOf(figure).querySelectorAll('[aria-label="y-axis tick label"]')].map(
    (axis) => axis.lastChild.textContent,
  );

test("several columns get a panel each, and only ratios share a scale", () => {
  expect(topTicks(metricPlot(rows, { x: "bins", y: ["sahRatio", "nodes", "bytesRatio"] }))).toEqual([
    "8",
    "200",
    "8",
  ]);
  expect(() => metricPlot(rows, { x: "bins", y: [] })).toThrow(/Expected a column/);
});

test("a time's whisker is scaled with its ratio", () => {
  const timed = rows.map((row) => ({ ...row, traceMs: 50, traceSpreadMs: 100, traceMsRatio: 2 }));
  // A whisker of length 4 starts at half of its value.
  expect(topTicks(metricPlot(timed, { x: "bins", y: "traceMsRatio" }))).toEqual(["5"]);
});

test("a grid colours a ratio alike whatever its neighbours, and writes out an infinite value", () => {
  const fills = (value) =>
    [
      ...svgOf(gridPlot(rows, { x: "bins", y: "nodes", value })).querySelectorAll('[aria-label="cell"] rect'),
    ].map((cell) => cell.getAttribute("fill"));
  expect(new Set(fills("sahRatio")).size).toBe(2);
  expect(new Set(fills("bytesRatio")).size).toBe(1);
  for (const payoffs of [
    [5, Infinity],
    [Infinity, Infinity],
  ]) {
    const paying = rows.map((row, at) => ({ ...row, payoffRays: payoffs[at] }));
    const figure = gridPlot(paying, { x: "bins", y: "nodes", value: "payoffRays" });
    expect(textsOf(figure, '[aria-label="text"]')).toEqual([payoffs[0] === 5 ? "5" : "∞", "∞"]);
  }
});

test("a name of the user's own stands for the settings that it tells apart", async () => {
  const costs = await sweep({
    scene: "cornell-box",
    triangles: 100,
    size: 4,
    repeats: 0,
    traversalCost: [1, 2],
    maxLeafSize: [2, 4],
  });
  const named = rowsOf(costs).map((row) => ({ ...row, name: `${row.traversalCost}/${row.maxLeafSize}` }));
  const figure = gridPlot(named, { x: "name", y: "scene" });
  expect(textsOf(figure, '[aria-label="x-axis tick label"]')).toEqual(named.map(({ name }) => name));
});

test("a diverging legend writes a fraction in full", () => {
  const color = { type: "diverging-log", pivot: 1, domain: [0.1, 10] };
  const figure = plot({ color, marks: [Plot.dot(rows, { x: "bins", fill: "sahRatio" })] });
  expect(textsOf(figure)).toContain("0.1");
});
