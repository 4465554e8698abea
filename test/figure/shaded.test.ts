import { expect, test } from "vitest";
import { grid, heatmap, shaded } from "../../src/figure/index.js";
import { projectSegments } from "../../src/figure/overlay.js";
import { createScene } from "../../src/scene/index.js";
import { render } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { paintedFrames, textsOf } from "./support.js";

// In the plane z = 0, this camera sees from -1 to 1.
const camera = { eye: [0, 0, 1], target: [0, 0, 0], up: [0, 1, 0], fov: 90 };
const square = (name, x, y) => ({
  kind: "mesh",
  name,
  positions: [x, y, 0, x + 1, y, 0, x + 1, y + 1, 0, x, y + 1, 0],
  indices: [0, 1, 2, 0, 2, 3],
});

async function view(shapes, options = {}) {
  const tree = await buildTree(createScene({ shapes }), { builder: "median", maxLeafSize: 2 });
  return render(tree, { width: 2, height: 2, camera, ...options });
}

const corners = [square("<b>top left</b>", -1, 0), square("bottom right", 0, -1)];

test("a shaded view has each object where the camera sees it, and names the one picked out", async () => {
  const figure = shaded(await view(corners), { tint: ["<b>top left</b>"] });
  const [[topLeft, topRight, bottomLeft, bottomRight]] = paintedFrames(figure);
  const redness = (color) => Number.parseInt(color.slice(1, 3), 16) - Number.parseInt(color.slice(5), 16);
  expect(redness(topLeft)).toBeGreaterThan(80);
  expect(redness(bottomRight)).toBeLessThan(15);
  expect([topRight, bottomLeft]).toEqual(["#e6eef7", "#e6eef7"]);
  expect(textsOf(figure)).toEqual(["<b>top left</b>"]);
});

test("a heatmap of a real frame has the counts worked on paper", async () => {
  // A ray tests two triangles where it enters a square's box, and none elsewhere.
  const figure = heatmap(await view(corners), { counter: "triangleTests" });
  expect(paintedFrames(figure)).toEqual([["#fcffa4", "#000004", "#000004", "#fcffa4"]]);
  expect(textsOf(figure)).toContain("mean 1, max 2");
});

test("views of one scene share a legend, and views of two have one each", async () => {
  const [first, second] = [await view(corners), await view([square("other", -1, 0), corners[1]])];
  const mentions = (frames) =>
    textsOf(grid(frames.map((frame) => shaded(frame)))).filter((text) => text === "bottom right");
  expect(mentions([first, first])).toHaveLength(1);
  expect(mentions([first, second])).toHaveLength(2);
});

test("it refuses rays that do not start at the eye, and an unknown object", async () => {
  const [any, closest] = [await view(corners, { query: "any" }), await view(corners)];
  expect(() => shaded(any)).toThrow(/primary rays/);
  expect(() => shaded(closest, { tint: ["bottom rigt"] })).toThrow(/bottom right/);
});

test("lines over a view are projected, and cut at its edges and behind the eye", () => {
  const segments = [
    [
      [-0.5, 0.5, 0],
      [3, 0.5, 0],
    ],
    [
      [0, -0.5, 0],
      [0, -0.5, 5],
    ],
    [
      [0, 0, 2],
      [1, 1, 3],
    ],
  ];
  const lines = projectSegments({ camera, width: 100, height: 100 }, segments);
  expect(lines.map((line) => line.map(Math.round))).toEqual([
    [25, 25, 100, 25],
    [50, 75, 50, 100],
  ]);
});
