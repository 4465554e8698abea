import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { elephant } from "../../src/scene/builtin/elephant.js";
import { Random } from "../../src/scene/random.js";
import { createScene } from "../../src/scene/index.js";
import { render } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { inThrees, plainLoop } from "./plain-loop.js";
import { expectClose, isClosed, TETRAHEDRON } from "./surface.js";

const surface = (mesh, levels) => createScene({ shapes: [{ ...mesh, kind: "subdivision", levels }] });

/** Two triangles for each cell, as pbrt's heightfield has them. */
function gridIndices(columns, rows) {
  return Array.from({ length: (columns - 1) * (rows - 1) }, (_, cell) => {
    const first = cell + Math.floor(cell / (columns - 1));
    return [first, first + 1, first + columns + 1, first, first + columns + 1, first + columns];
  }).flat();
}

describe("Loop subdivision", () => {
  test("a tetrahedron, worked on paper", () => {
    // The vertices sum to zero. At valence 3, beta is 3/16 and the limit weight 1/5: v goes to (2/5 - 1/5) v.
    const { positions, indices } = TETRAHEDRON;
    const corners = indices.flatMap((vertex) => inThrees(positions)[vertex]);
    expectClose(
      surface(TETRAHEDRON, 0).triangles(),
      corners.map((x) => x / 5),
    );

    // One step takes v to v/4, and the edge ab to e = (a + b)/4. Of e's six neighbours, the four on edges
    // cancel and the other two sum to e. Its limit is e/2 + e/12 = 7/48 (a + b).
    const first = surface(TETRAHEDRON, 1).triangles().subarray(0, 9);
    expectClose(first, [1 / 5, 1 / 5, 1 / 5, 7 / 24, 0, 0, 0, 7 / 24, 0]);
  });

  test("a lone triangle follows the boundary rules, worked on paper", () => {
    // One step: a goes to (5, 5), ab to (20, 0) and ca to (0, 20), b to (30, 5) and c to (5, 30).
    // pbrt's limit on a boundary is 3/5 of the vertex and 1/5 of each neighbour along it.
    const lone = { positions: [0, 0, 0, 40, 0, 0, 0, 40, 0], indices: [0, 1, 2] };
    expectClose(surface(lone, 1).triangles().subarray(0, 9), [7, 7, 0, 19, 2, 0, 2, 19, 0]);
  });

  test("a closed mesh of many valences agrees with a plain implementation, and stays closed", () => {
    const mesh = elephant(new Random(3));
    const triangles = surface(mesh, 2).triangles();
    expectClose(triangles, plainLoop(mesh.positions, mesh.indices, 2));
    expect(isClosed(triangles)).toBe(true);
  });

  test("open sheets agree with it too, and keep within the scene's bounds", () => {
    const side = fc.integer({ min: 2, max: 5 });
    const sheet = fc.property(side, side, fc.nat(3), fc.nat(1000), (columns, rows, levels, seed) => {
      const random = new Random(seed);
      const positions = Array.from({ length: columns * rows }, () => random.inBall()).flat();
      const indices = gridIndices(columns, rows);
      const scene = surface({ positions, indices }, levels);
      const triangles = scene.triangles();
      expectClose(triangles, plainLoop(positions, indices, levels));
      const { min, max } = scene.bounds();
      expect(triangles.every((x, i) => min[i % 3] <= x && x <= max[i % 3])).toBe(true);
    });
    fc.assert(sheet, { seed: 1, numRuns: 40 });
  });

  test("any faces at all give finite triangles: repeated, collapsed, or three to an edge", () => {
    const positions = [...TETRAHEDRON.positions, 0, 0, 3, 2, 0, 0];
    const faces = fc.array(fc.tuple(fc.nat(5), fc.nat(5), fc.nat(5)), { minLength: 1, maxLength: 12 });
    const tangle = fc.property(faces, fc.nat(2), (list, levels) => {
      const triangles = surface({ positions, indices: list.flat() }, levels).triangles();
      expect(triangles.length).toBe(9 * list.length * 4 ** levels);
      expect(triangles.every((x) => x >= -1 && x <= 3)).toBe(true);
    });
    fc.assert(tangle, { seed: 2, numRuns: 60 });
  });

  test("scaling by a power of two scales every vertex exactly", () => {
    const scene = surface(TETRAHEDRON, 3);
    expect(scene.scale(2 ** -20).triangles()).toEqual(scene.triangles().map((x) => x * 2 ** -20));
  });
});

test("rays that refine shapes as they go hit the triangles that the flattened scene has", async () => {
  const heights = Array.from({ length: 35 * 20 }, (_, i) => ((i * i) % 7) / 50);
  const shapes = [
    { kind: "heightfield", heights, columns: 35, rows: 20 },
    { kind: "subdivision", ...TETRAHEDRON, levels: 3, transform: { translate: [0.5, 0.5, 0.3] } },
  ];
  const mirrored = { kind: "instance", shapes, transform: { scale: [-1, 1, 1] } };
  const scene = createScene({ shapes: [...shapes, mirrored] });
  const view = { width: 120, height: 60, camera: { eye: [0, 0.4, 2], target: [0, 0.5, 0], fov: 30 } };
  const flat = await render(await buildTree(scene), view);
  const lazy = await render(await buildTree(scene, { lazyRefinement: true }), view);
  expect(new Set(flat.triangle).size).toBeGreaterThan(1000);
  expect([lazy.triangle, lazy.t]).toEqual([flat.triangle, flat.t]);
});

describe("heightfields", () => {
  const field = (heights, columns, rows) =>
    createScene({ shapes: [{ kind: "heightfield", heights, columns, rows }] });

  test("a cell is cut along the diagonal from its first vertex", () => {
    // biome-ignore format: a triangle to a line
    expect([...field([5, 6, 7, 8], 2, 2).triangles()]).toEqual([
      0, 0, 5, 1, 0, 6, 1, 1, 8,
      0, 0, 5, 1, 1, 8, 0, 1, 7,
    ]);
  });

  test.each([
    [2, 40],
    [17, 17],
    [18, 3],
    [35, 20],
  ])("%i by %i equals the same grid as a mesh, row by row", (columns, rows) => {
    const heights = Array.from({ length: columns * rows }, (_, i) => (i * i) % 7);
    const point = (i) => [(i % columns) / (columns - 1), Math.floor(i / columns) / (rows - 1), heights[i]];
    const expected = Float32Array.from(gridIndices(columns, rows).flatMap(point));
    const scene = field(heights, columns, rows);
    expect(scene.triangles()).toEqual(expected);
    expect(scene.triangle(scene.triangleCount - 1)).toEqual(expected.slice(-9));
  });
});
