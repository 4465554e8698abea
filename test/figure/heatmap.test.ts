import { color } from "d3-color";
import { interpolateInferno, interpolateRdBu } from "d3-scale-chromatic";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { textWidth } from "../../src/figure/drawing.js";
import { difference, grid, heatmap } from "../../src/figure/index.js";
import { frameWith, paintedFrames, readPng, textsOf } from "./support.js";

const inferno = (...places) => places.map(interpolateInferno);
const blueToRed = (...places) => places.map((place) => color(interpolateRdBu(1 - place)).formatHex());

describe("heatmap", () => {
  test("is linear from 0 to the highest count, with the first row on top", () => {
    const figure = heatmap(frameWith(2, [20, 40, 60, 80]));
    expect(paintedFrames(figure)).toEqual([inferno(0.25, 0.5, 0.75, 1)]);
    expect(textsOf(figure)).toEqual(
      expect.arrayContaining(["0", "40", "80", "Tests per ray", "mean 50, max 80"]),
    );
  });

  test("gives every count its own place on the scale", () => {
    const counts = fc.array(fc.integer({ min: 1, max: 160 }), { minLength: 24, maxLength: 24 });
    const check = (tests) => {
      const [painted] = paintedFrames(heatmap(frameWith(6, tests), { max: 160, panelWidth: 60 }), {
        palette: false,
      });
      expect(painted).toEqual(inferno(...tests.map((count) => count / 160)));
    };
    fc.assert(fc.property(counts, check), { seed: 1, numRuns: 10 });
  });

  test("on a log scale, spaces factors evenly and sets 0 apart", () => {
    const frame = frameWith(4, [1, 1, 1, 1], { triangleTests: Uint32Array.of(0, 1, 10, 100) });
    const figure = heatmap(frame, { counter: "triangleTests", scale: "log" });
    expect(paintedFrames(figure)).toEqual([["#c8c8c8", ...inferno(0, 0.5, 1)]]);
    expect(textsOf(figure).join(" ")).toContain("Triangle tests per ray");
  });

  test("the hsv scheme eases the hue with smoothstep", () => {
    // smoothstep(1/4) = 5/32, so the hue is 240 x 27/32 = 202.5 degrees.
    const figure = heatmap(frameWith(4, [4, 5, 6, 8]), { scheme: "hsv", min: 4 });
    expect(paintedFrames(figure)).toEqual([["#0000ff", "#009fff", "#00ff00", "#ff0000"]]);
  });

  test("says how much a chosen top cuts off", () => {
    const figure = heatmap(frameWith(4, [5, 5, 10, 900]), { max: 10 });
    expect(paintedFrames(figure)).toEqual([inferno(0.5, 0.5, 1, 1)]);
    expect(textsOf(figure)).toEqual(expect.arrayContaining(["≥ 10", "25% above,", "to 900"]));
  });

  test("p99 keeps one outlier from flattening the picture", () => {
    const tests = [...Array(399).fill(30), 5000];
    expect(textsOf(heatmap(frameWith(20, tests), { max: "p99" }))).toContain("≥ 30");
  });

  test("marks pixels that had no ray, and leaves them out of the mean", () => {
    const figure = heatmap(frameWith(4, [0, 0, 10, 20], { kind: "diffuse" }));
    expect(paintedFrames(figure)).toEqual([["#9db0bb", "#9db0bb", ...inferno(0.5, 1)]]);
    expect(textsOf(figure)).toEqual(expect.arrayContaining(["no ray", "mean 15, max 20"]));
  });

  test("counts by the path in a path-traced frame", () => {
    expect(textsOf(heatmap(frameWith(1, [7], { kind: "path" })))).toContain("Tests per path");
  });

  test.each([[[0, 0]], [[3, 3]], [[1, 2 ** 32 - 1]]])("has a finite bar for counts %j", (tests) => {
    for (const scale of ["linear", "log"]) {
      const figure = heatmap(frameWith(2, tests), { scale });
      expect(figure.svg().replace(/base64,[^"]*/g, "")).not.toMatch(/NaN|Infinity|∞/);
    }
  });

  test("keeps a lone hot pixel of a frame that is wider than the page", () => {
    const tests = Array(2000 * 4).fill(1);
    tests[3001] = 160;
    const figure = heatmap(frameWith(2000, tests));
    const png = readPng(figure.png({ palette: false }));
    const { x, y } = figure.drawing.shapes.find((shape) => shape.isFrame);
    const corner = [x, y].map((side) => Math.round((side * 2000) / 600));
    expect(png.at(corner[0] + 1001, corner[1] + 1)).toEqual([252, 255, 164]);
  });

  test("names what is wrong with its input", () => {
    const frame = frameWith(1, [1]);
    expect(() => heatmap(Promise.resolve(frame))).toThrow(/await/);
    expect(() => heatmap(frame, { countr: "tests" })).toThrow(/countr.*counter/s);
    expect(() => heatmap(frame, { min: 5, max: 2 })).toThrow(/must be less than max/);
    expect(() => heatmap(frame, { scale: "log", min: 0 })).toThrow(/above 0/);
  });
});

describe("difference", () => {
  const [before, after] = [frameWith(4, [50, 50, 50, 50]), frameWith(4, [10, 30, 50, 70])];

  test("is blue for a saving and red for a loss, on a scale that is even about 0", () => {
    const figure = difference(before, after, { names: ["old", "new"] });
    expect(paintedFrames(figure, { palette: false })).toEqual([blueToRed(0, 0.25, 0.5, 0.75)]);
    expect(textsOf(figure)).toEqual(expect.arrayContaining(["−40", "+40", "mean −10, from −40 to +20"]));
    expect(textsOf(figure).join(" ")).toContain("new − old");
  });

  test("of equal frames is neutral", () => {
    expect(paintedFrames(difference(before, before))).toEqual([blueToRed(0.5, 0.5, 0.5, 0.5)]);
  });

  test("refuses frames of different sizes", () => {
    expect(() => difference(before, frameWith(2, [1, 1, 1, 1]))).toThrow(/4 x 1 and 2 x 2/);
  });
});

describe("grid", () => {
  const [cheap, dear] = [frameWith(2, [10, 20, 10, 20]), frameWith(2, [20, 40, 20, 40])];
  const firstRows = (figure) => paintedFrames(figure).map((colors) => colors.slice(0, 2));

  test("puts panels of one counter on one scale, with one bar", () => {
    const figure = grid({ cheap, dear });
    expect(firstRows(figure)).toEqual([inferno(0.25, 0.5), inferno(0.5, 1)]);
    expect(textsOf(figure).filter((text) => text === "Tests per ray")).toHaveLength(1);
    expect(textsOf(figure)).toEqual(expect.arrayContaining(["cheap", "dear"]));
  });

  test("can give each row a scale of its own", () => {
    expect(firstRows(grid([[cheap], [dear]], { share: "row" }))).toEqual([inferno(0.5, 1), inferno(0.5, 1)]);
  });

  test("refuses panels that contradict each other, and labels that do not fit", () => {
    expect(() => grid([heatmap(cheap, { max: 5 }), heatmap(dear, { max: 6 })])).toThrow(/max 5 and 6/);
    expect(() => grid([[cheap, dear]], { columnLabels: ["one"] })).toThrow(/needs 2 columnLabels/);
    expect(() => grid([])).toThrow(/at least one/);
  });

  test("sets no text over other text, or outside the figure", () => {
    const title = "a rather long title that has to wrap over several lines";
    const panels = [
      heatmap(cheap, { title, max: 15 }),
      heatmap(dear, { title }),
      difference(cheap, dear),
      cheap,
    ];
    const figure = grid([panels, panels], { title, caption: title, rowLabels: [title, "b"] });
    const boxes = figure.drawing.shapes
      .filter((shape) => shape.kind === "text")
      .map(({ x, y, text, style, upward }) => {
        const [length, size] = [textWidth(text, style), style.size];
        return upward ? [x - size, y - length, x, y] : [x, y - size, x + length, y];
      });
    for (const [at, [left, top, right, bottom]] of boxes.entries()) {
      expect(left >= 0 && top >= 0 && right <= figure.width && bottom <= figure.height).toBe(true);
      const covered = boxes
        .slice(0, at)
        .filter((box) => left < box[2] && box[0] < right && top < box[3] && box[1] < bottom);
      expect(covered).toEqual([]);
    }
  });
});
