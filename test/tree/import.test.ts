import fc from "fast-check";
import { expect, test } from "vitest";
import { measure, validateTree } from "../../src/quality/index.js";
import { sceneFromTriangles } from "../../src/scene/index.js";
import { trace } from "../../src/trace/index.js";
import { buildTree, importTree } from "../../src/tree/index.js";
import { paperArrays, paperScene } from "../quality/paper.js";
import { looseRays } from "../trace/rays.js";
import { expectSameColumns, expectSameTree } from "./checks.js";
import { soup } from "./shapes.js";

const scene = sceneFromTriangles(soup(300));
const rays = looseRays(300);

test.each([{}, { arity: 4 }, { arity: 8, builder: "sbvh" }, { builder: "kd" }, { builder: "kd-exact" }])(
  "a tree's own nodes come back as the same tree: %o",
  async (options) => {
    const built = await buildTree(scene, options);
    const imported = await importTree(scene, await built.nodes());
    await expectSameTree(imported, built);
    expectSameColumns(await trace(imported, rays), await trace(built, rays));
    expect(await measure(imported, ["epo"])).toEqual(await measure(built, ["epo"]));
  },
);

test.each(["binned", "kd"])("without bounds, %s boxes are fitted to the triangles", async (builder) => {
  const built = await buildTree(scene, { builder });
  await expectSameTree(await importTree(scene, { ...(await built.nodes()), bounds: undefined }), built);
});

test("plain arrays in any order score as on paper", async () => {
  // The root, 6 x 4, and its child, 4 x 4, then leaves of 16, 4 and 1.
  const sah = (24 + 16 + 16 + 4 + 1) / 24;
  const rootLast = {
    parent: [3, 3, 4, 4, -1],
    firstItem: [0, 1, 2, 0, 0],
    size: [1, 1, 1, 0, 0],
    items: [0, 1, 2],
  };
  for (const arrays of [paperArrays, rootLast]) {
    const tree = await importTree(paperScene, arrays, { label: "theirs" });
    expect(tree.stats().sah).toBeCloseTo(sah, 12);
    expect(tree.options).toMatchObject({ label: "theirs", imported: true });
    await validateTree(tree);
  }
});

const chain = Array.from({ length: 1500 }, (_, node) => node - 1);
const planes = { axis: [0, 1, -1, -1, -1], split: [4.5, 2, 0, 0, 0] };

test.each([
  [{ parent: undefined }, /"parent": undefined/],
  [{ bound: [] }, /Did you mean "bounds"/],
  [{ items: ["0", 1, 2] }, /"items".*array of numbers/],
  [{ size: [0, 0, 1] }, /"size" has 3 entries, and "parent" has 5/],
  [{ parent: [-1, 0, 0, 1, 5] }, /parent\[4\] is 5/],
  [{ parent: [-1, -1, 0, 1, 1] }, /nodes 0 and 1 both/],
  [{ parent: [1, 0, 0, 1, 1] }, /no node has parent -1/],
  [{ parent: [-1, 0, 0, 4, 3] }, /2 nodes are not below the root/],
  [{ parent: [-1, 0, 0, 0, 1] }, /node 1 has 1 child/],
  [{ parent: chain, size: chain, firstItem: chain }, /at most 1000 levels/],
  [{ size: [0, 0, 0, 1, 1] }, /node 2 has neither children nor triangles/],
  [{ size: [0, 0, 2, 1, 1] }, /firstItem\[2\] is 2, .* from 0 to 1/],
  [{ items: [0, 1, 3] }, /items\[2\] is 3, .* from 0 to 2/],
  [{ items: [0, 0.5, 2] }, /items\[1\] is 0.5/],
  [{ bounds: [0, 0, 0] }, /5 nodes need 30/],
  [{ bounds: Array(30).fill(0).with(7, 1) }, /box of node 1 runs from 1 to 0 in y/],
  [{ bounds: Array(30).fill(NaN) }, /from NaN to NaN/],
  [{ ...planes, axis: [0, 3, -1, -1, -1] }, /axis\[1\] is 3/],
  [{ ...planes, split: [NaN, 2, 0, 0, 0] }, /split\[0\] is NaN/],
  [{ split: planes.split }, /"axis" has 0 entries/],
])("malformed arrays %# are named", async (change, message) => {
  await expect(importTree(paperScene, { ...paperArrays, ...change })).rejects.toThrow(message);
});

test("a lazy tree's nodes are refused", async () => {
  const nodes = await (await buildTree(scene, { lazyDepth: 2 })).nodes();
  await expect(importTree(scene, nodes)).rejects.toThrow(/finished tree/);
});

test.each([{ arity: 4 }, { builder: "kd" }])(
  "altered arrays give a tree to trace, or an error: %o",
  async (options) => {
    const small = sceneFromTriangles(soup(12));
    const nodes = await (await buildTree(small, { ...options, maxLeafSize: 1 })).nodes();
    const names = fc.constantFrom("parent", "size", "firstItem", "items", "bounds", "axis", "split");
    const values = fc.oneof(fc.integer({ min: -2, max: 24 }), fc.double());
    const property = fc.asyncProperty(names, fc.nat(), values, async (name, at, value) => {
      const arrays = { ...nodes, [name]: Array.from(nodes[name]).with(at % nodes[name].length, value) };
      const outcome = await importTree(small, arrays).then(
        async (tree) =>
          (await trace(tree, rays)).triangle.every((triangle) => triangle >= -1 && triangle < 12),
        (error) => error.name === "RaycostError",
      );
      expect(outcome).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  },
);
