import { createRequire } from "node:module";
import { tableFromArrays } from "apache-arrow";
import { range } from "d3-array";
import { expect, test } from "vitest";
import { Plot, plot } from "../../src/figure/index.js";
import { hex, readPng, svgOf, textsOf } from "./support.js";

const rows = [
  { builder: "binned", bins: 8, buildMs: 10 },
  { builder: "binned", bins: 32, buildMs: 14 },
  { builder: "sbvh", bins: 8, buildMs: 40 },
  { builder: "sbvh", bins: 32, buildMs: 90 },
];
const lines = (data) => plot({ marks: [Plot.line(data, { x: "bins", y: "buildMs", stroke: "builder" })] });

function colorsIn(figure) {
  const png = readPng(figure.png());
  const places = range(png.width * png.height);
  return new Set(places.map((pixel) => hex(png.at(pixel % png.width, pixel / png.width))));
}

test("axes have names and units, and the legend is part of the SVG", () => {
  const figure = lines(rows);
  const wanted = ["Bins (per axis)", "Build time (ms)", "Builder", "binned", "sbvh"];
  expect(textsOf(figure)).toEqual(expect.arrayContaining(wanted));
  expect(figure.svg()).not.toMatch(/<(div|span|figure|foreignObject|style)\b|var\(--/);
});

test("a figure brings its own paper and ink, so a dark theme cannot hide it", () => {
  const figure = lines(rows);
  const root = svgOf(figure).documentElement;
  expect(root.getAttribute("color")).toBe("#222222");
  expect(root.querySelector("rect").getAttribute("fill")).toBe("#ffffff");
  expect(readPng(figure.png()).at(0, 0)).toEqual([255, 255, 255]);
});

test("a notebook gets PNG and no SVG or HTML, which an untrusted one would blank", () => {
  const bundle = lines(rows).bundle();
  expect(Object.keys(bundle)).toEqual(["image/png", "text/plain"]);
  expect(readPng(Buffer.from(bundle["image/png"], "base64")).width).toBeGreaterThan(1000);
  expect(bundle["text/plain"]).toBe("A plot of buildMs against bins");
});

test("the PNG has Plot's text, which needs a font, in the place that the SVG gives it", () => {
  const mark = Plot.text(["█"], { frameAnchor: "middle", fontSize: 40, fill: "#ff0000" });
  const figure = plot({ width: 100, height: 100, margin: 0, title: "Above", marks: [mark] });
  const { x, y } = figure.drawing.shapes.find((shape) => shape.kind === "svg");
  const png = readPng(figure.png({ pixelRatio: 2 }));
  expect(png.at(2 * (x + 50), 2 * (y + 50))).toEqual([255, 0, 0]);
  expect(png.at(2 * (x + 20), 2 * (y + 50))).toEqual([255, 255, 255]);
});

test("rasters and colour ramps, which need a real canvas, are painted", () => {
  const figure = plot({
    width: 200,
    height: 100,
    color: { range: ["#ff0000", "#0000ff"], interpolate: "rgb" },
    marks: [Plot.raster([0, 1], { width: 2, height: 1, imageRendering: "pixelated" })],
  });
  expect(svgOf(figure).querySelectorAll("image")).toHaveLength(2);
  const colors = [...colorsIn(figure)];
  expect(colors).toEqual(expect.arrayContaining(["#ff0000", "#0000ff"]));
  expect(colors.some((color) => /^#[78].00[78].$/.test(color))).toBe(true);
});

test("tables from both of Arrow's copies draw as plain rows do, with dictionary columns", () => {
  const columns = Object.fromEntries(
    Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]),
  );
  const commonJs = createRequire(import.meta.url)("apache-arrow");
  for (const table of [tableFromArrays(columns), commonJs.tableFromArrays(columns)])
    expect(lines(table).svg()).toBe(lines(rows).svg());
});

test("a log axis labels every tick that it is given", () => {
  const ticks = [0.25, 0.5, 1, 2, 4, 8];
  const figure = plot({ x: { type: "log", ticks }, marks: [Plot.dotX(ticks)] });
  expect(textsOf(figure, '[aria-label="x-axis tick label"]')).toEqual(ticks.map(String));
});

test("names that would touch along the bottom are slanted", () => {
  const turn = (count) => {
    const bars = range(count).map((at) => ({ name: `a long name ${at}`, value: at }));
    const figure = plot({ marks: [Plot.barY(bars, { x: "name", y: "value" })] });
    return svgOf(figure).querySelector('[aria-label="x-axis tick label"] text').getAttribute("transform");
  };
  expect(turn(3)).not.toContain("rotate");
  expect(turn(12)).toContain("rotate");
});

test("a misspelt option or column is an error, where Plot would draw nothing", () => {
  expect(() => plot({ mark: [] })).toThrow(/mark.*marks/s);
  expect(() => plot({ x: { typ: "log" } })).toThrow(/typ.*type/s);
  expect(() => plot({ marks: [Plot.dot(rows, { x: "bins", y: "buildMS" })] })).toThrow(/buildMS.*buildMs/s);
  expect(() => plot({ x: { type: "cubic" }, marks: [Plot.dotX([1])] })).toThrow(/Plot cannot draw this/);
});
