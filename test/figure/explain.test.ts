import { expect, test } from "vitest";
import { blame, hottestPixel, nodeTable } from "../../src/explain/index.js";
import { blamePicture, nodePicture, rayPicture, splitPlot } from "../../src/figure/index.js";
import { createScene } from "../../src/scene/index.js";
import { render, trace } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { corner, mesh, mixed, rigging, rowsOf } from "../explain/scenes.js";

const size = { width: 32, height: 24, threads: 1 };
const textOf = (figure) => figure.drawing.shapes.flatMap((shape) => shape.text ?? []).join("\n");

test.each([
  [{ builder: "none" }, "primary"],
  [{ builder: "sbvh", arity: 8 }, "shadow"],
  [{ builder: "kd", lazyDepth: 0, lazyRefinement: true }, "path"],
])("draws a ray of %o with %s rays, and builds nothing", async (options, rays) => {
  const frame = await render(await buildTree(mixed, options), { ...size, rays });
  const built = frame.tree.stats();
  const { x, y } = hottestPixel(frame);
  const at = (counter) => frame[counter][32 * y + x];
  const text = textOf(await rayPicture(frame, { x, y }));
  expect(text).toContain(`Pixel (${x}, ${y}): ${at("tests").toLocaleString("en-US")} tests`);
  expect(text).toContain(`Leaves entered: ${at("leafVisits")}`);
  expect(text).toContain(
    `Triangles missed: ${(at("triangleTests") - at("triangleHits")).toLocaleString("en-US")}`,
  );
  expect(frame.tree.stats()).toEqual(built);
});

test("draws one's own rays: straight up, past the scene, and of no length", async () => {
  const rays = [
    0,
    -3,
    0,
    0,
    0,
    1,
    0,
    Infinity,
    9,
    9,
    9,
    -Infinity,
    1,
    0,
    0,
    Infinity,
    0,
    0,
    0,
    2,
    1,
    1,
    0,
    1,
  ];
  const traced = await trace(await buildTree(mixed), Float32Array.from(rays));
  for (const ray of [0, 1, 2]) {
    const figure = await rayPicture(traced, ray);
    expect(textOf(figure)).toContain(`Ray ${ray}: ${traced.tests[ray]} test`);
    expect(figure.svg()).not.toContain("NaN");
  }
});

test("the side view is filled by what a ray from afar tested", async () => {
  const camera = { eye: [2, 2, 200], target: [2, 2, 2], fov: 2 };
  const frame = await render(await buildTree(rigging), { ...size, camera });
  const { shapes } = (await rayPicture(frame, hottestPixel(frame))).drawing;
  const side = shapes.filter((shape) => shape.kind === "image" && shape.isFrame)[1];
  const ys = shapes
    .filter((shape) => shape.stroke === "#1f6fe0" && shape.lines && shape.x === side.x)
    .flatMap((shape) => shape.lines)
    .flatMap((line) => line.filter((_, at) => at % 2 === 1));
  const filled = (Math.max(...ys) - Math.min(...ys)) / side.height;
  expect(filled).toBeGreaterThan(0.7);
  expect(filled).toBeLessThan(0.95);
});

test("colours each pixel by what its triangle or its object was charged", async () => {
  const frame = await render(await buildTree(mixed), size);
  for (const by of ["triangle", "object"]) {
    const rows = rowsOf(await blame(frame, { by }));
    const charged = new Map(
      rows.map((row) => [row[by], row.wastedPerRay ?? row.wastedTriangleTests + row.wastedNodeTests]),
    );
    const expected = Float32Array.from(frame.triangle, (hit) =>
      hit < 0 ? NaN : (charged.get(by === "object" ? mixed.objectOf(hit) : hit) ?? 0),
    );
    expect((await blamePicture(frame, { by })).content.picture.field.values).toEqual(expected);
  }
});

test("draws the box of an instance's tree where the instance is", async () => {
  const shapes = [
    { kind: "instance", shapes: [mesh("tile", corner(0, 0))], transform: { scale: 2, translate: [1, 1, 0] } },
  ];
  const tree = await buildTree(createScene({ shapes }), { lazyRefinement: true });
  // The view is 8 units wide, at 4 pixels a unit, and the tile runs from 1 to 3.
  const camera = { eye: [0, 0, 4], target: [0, 0, 0], fov: 90 };
  const { overlays } = (
    await nodePicture(await render(tree, { width: 32, height: 32, camera }), { depth: 2 })
  ).content.picture;
  const corners = new Set(overlays[0].lines.map((line) => line.slice(0, 2).map(Math.round).join()));
  expect([...corners].sort()).toEqual(["20,12", "20,4", "28,12", "28,4"]);
});

test("tells pending nodes apart, and counts the nodes at each depth", async () => {
  const frame = await render(await buildTree(mixed, { lazyDepth: 0 }), { width: 2, height: 2 });
  const nodes = rowsOf(await nodeTable(frame.tree));
  const { legend, overlays } = (await nodePicture(frame, { depth: [6, 1] })).content.picture;
  const count = (belongs) => nodes.filter(belongs).length;
  expect(legend.map(({ label }) => Number(label.match(/: (\d+)/)[1]))).toEqual([
    count(({ kind, depth }) => kind === "pending" && depth <= 6),
    count(({ kind, depth }) => kind !== "pending" && depth === 1),
    count(({ kind, depth }) => kind !== "pending" && depth === 6),
  ]);
  expect(overlays.filter(({ dash }) => dash.length > 0).map(({ stroke }) => stroke)).toEqual([
    legend[0].color,
  ]);
  await expect(nodePicture(frame, { depth: -1 })).rejects.toThrow('"depth"');
});

test("plots splits beside the leaf's cost and the builder's choice", async () => {
  const scene = createScene({ shapes: [mesh("strip", [corner(0, 0), corner(2, 0), corner(9, 0)].flat())] });
  const tree = await buildTree(scene, { maxLeafSize: 1 });
  const svg = (await splitPlot(tree)).svg();
  expect(svg).toContain("As a leaf: 3");
  expect(svg).toContain("As built: 1.7");
  await expect(splitPlot(tree, 2)).rejects.toThrow("No plane divides node 2");
});
