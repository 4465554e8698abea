import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkTree, validateTree } from "../../src/quality/index.js";
import { loadScene, sceneFromTriangles } from "../../src/scene/index.js";
import { render, trace } from "../../src/trace/index.js";
import { buildTree, importTree, nodeKinds } from "../../src/tree/index.js";
import { bruteForce } from "../tree/checks.js";
import { soup } from "../tree/shapes.js";
import { paperArrays, paperScene } from "./paper.js";

const loose = sceneFromTriangles(soup(200, 1, 0.15));
const meadow = await loadScene("meadow", { triangles: 10_000 });

/** The tree, as if its nodes were what `damage` leaves of them. */
async function damaged(tree, damage) {
  const nodes = await tree.nodes();
  damage(nodes, (kind) => nodes.kind.lastIndexOf(nodeKinds.indexOf(kind)));
  return Object.assign(tree, { nodes: async () => nodes });
}

/** Triangle 0 of the paper scene, cut at x = 2 into two leaves. The second starts at `from`. */
function cutInTwo(from) {
  const boxes = [
    [0, 0, 0, 6, 4, 0],
    [0, 0, 0, 2, 4, 0],
    [from, 0, 0, 4, 2, 0],
    [1, 0, 0, 6, 3, 0],
  ];
  const arrays = { parent: [-1, 0, 0, 0], firstItem: [0, 0, 0, 1], size: [0, 1, 1, 2], items: [0, 1, 2] };
  return importTree(paperScene, { ...arrays, bounds: boxes.flat() });
}

describe("validateTree", () => {
  test("takes split references that cover their triangle, and finds a gap of one float", async () => {
    await validateTree(await cutInTwo(2));
    await expect(validateTree(await cutInTwo(2 + 2 ** -22))).rejects.toThrow(
      /triangle 0 reaches out of leaves 1, 2, near \(2\.0000001/,
    );
  });

  test.each([
    [{ items: [0, 1, 1] }, /no leaf holds triangle 2/],
    [{ items: [0, 1, 2, 2], size: [0, 0, 2, 1, 1] }, /leaf 4 holds triangle 2 twice/],
  ])("names a lost or repeated triangle: %o", async (change, message) => {
    await expect(validateTree(await importTree(paperScene, { ...paperArrays, ...change }))).rejects.toThrow(
      message,
    );
  });

  test("finds any side of any box that is too small", async () => {
    const nodes = await (await buildTree(loose, { arity: 4 })).nodes();
    const property = fc.asyncProperty(fc.nat(nodes.bounds.length - 1), async (at) => {
      const bounds = nodes.bounds.with(at, nodes.bounds[at] + (at % 6 < 3 ? 2e-7 : -2e-7));
      await expect(validateTree(await importTree(loose, { ...nodes, bounds }))).rejects.toThrow(
        /reaches out of leaf|does not contain its child/,
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("finds a kd-tree's plane that has moved", async () => {
    const nodes = await (await buildTree(loose, { builder: "kd-exact" })).nodes();
    const moved = (to) => importTree(loose, { ...nodes, split: nodes.split.with(0, to) });
    await expect(validateTree(await moved(nodes.split[0] + 1e-4))).rejects.toThrow(/reaches out of/);
    await expect(validateTree(await moved(100))).rejects.toThrow(/node 0's plane is outside its cell/);
  });

  test.each(["binned", "kd"])("checks nested %s trees at each stage, and builds nothing", async (builder) => {
    const tree = await buildTree(meadow, { builder, lazyDepth: 1, lazyRefinement: true });
    for (const grow of [() => {}, () => render(tree, { width: 8, height: 8 }), () => tree.expand()]) {
      await grow();
      const before = await tree.nodes();
      await validateTree(tree);
      expect((await tree.nodes()).count).toBe(before.count);
    }
  });

  test.each([
    [
      "an instance's box",
      (nodes, last) => (nodes.bounds[6 * last("instance")] += 1e-3),
      /contain its prototype/,
    ],
    ["a matrix", (nodes, last) => nodes.instances.get(last("instance")).transform[12]++, /not an instance/],
    ["a leaf of shapes", (nodes, last) => (nodes.bounds[6 * last("shape leaf")] += 1e-3), /the tree at node/],
    ["a nested leaf", (nodes, last) => (nodes.bounds[6 * last("leaf")] += 1e-5), /triangle \d+ reaches/],
  ])("finds damage to %s", async (_, damage, message) => {
    const tree = await buildTree(meadow, { lazyRefinement: true });
    await tree.expand();
    await expect(validateTree(await damaged(tree, damage))).rejects.toThrow(message);
  });
});

describe("checkTree", () => {
  test.each([{}, { builder: "sbvh", arity: 8 }, { builder: "kd", lazyDepth: 0 }])(
    "passes %o",
    async (options) => {
      expect(await checkTree(await buildTree(loose, options))).toBeNull();
    },
  );

  test("passes a tree over nothing", async () => {
    expect(await checkTree(await buildTree(sceneFromTriangles([])))).toBeNull();
  });

  test("returns the first of the given rays that disagrees", async () => {
    const tree = await importTree(paperScene, { ...paperArrays, items: [0, 1, 1] });
    const down = (x, y) => [x, y, 2, 0, 0, 0, -1, Infinity];
    const rays = Float32Array.from([down(1, 1), down(9, 9), down(5.25, 0.25), down(5.1, 0.1)].flat());
    expect(await checkTree(tree, { rays })).toEqual({
      index: 2,
      ray: rays.slice(16, 24),
      query: "closest",
      expected: { t: 2, triangle: 2 },
      found: { t: Infinity, triangle: -1 },
    });
  });

  test("finds one lost triangle among 50,000, with a ray that shows it again", async () => {
    const scene = sceneFromTriangles(soup(50_000, 1, 0.002));
    const nodes = await (await buildTree(scene)).nodes();
    const items = nodes.items.map((triangle) => (triangle === 31_416 ? 0 : triangle));
    const tree = await importTree(scene, { ...nodes, items });
    const { ray, expected, found } = await checkTree(tree);
    expect(expected.triangle).toBe(31_416);
    expect((await bruteForce(scene, ray)).triangle[0]).toBe(31_416);
    expect((await trace(tree, ray)).triangle[0]).toBe(found.triangle);
  });
});
