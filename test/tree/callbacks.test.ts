import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rowsOf, sweep } from "../../src/experiment/index.js";
import { checkTree, validateTree } from "../../src/quality/index.js";
import { sceneFromTriangles } from "../../src/scene/index.js";
import { buildTree } from "../../src/tree/index.js";
import { expectSameTree } from "./checks.js";
import { seeded, soup } from "./shapes.js";

const scene = sceneFromTriangles(soup(1024));

function halve({ references, min, max }) {
  if (references.length <= 4) return null;
  const extents = max.map((high, axis) => high - min[axis]);
  const axis = extents.indexOf(Math.max(...extents));
  references.sort((a, b) => a.centre[axis] - b.centre[axis]);
  return [references.splice(0, references.length / 2), references];
}

const areaHeuristic = (c) => 1 + (c.leftArea * c.leftCount + c.rightArea * c.rightCount) / c.area;

async function expectRefused(options, message) {
  const expected = await buildTree(scene);
  await expect(buildTree(scene, options)).rejects.toMatchObject({
    name: "RaycostError",
    message: expect.stringMatching(message),
  });
  await expectSameTree(await buildTree(scene), expected);
}

/** Aborts from a timer, which can fire only if the build lets the event loop run. */
async function expectInterrupted(name, callback) {
  const controller = new AbortController();
  const slow = (argument) => {
    setTimeout(() => controller.abort());
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    return callback(argument);
  };
  await expect(buildTree(scene, { [name]: slow, signal: controller.signal })).rejects.toThrow("Interrupted");
  expect((await buildTree(scene)).stats().references).toBe(1024);
}

describe("split", () => {
  test("halving gives the tree that it should", async () => {
    const tree = await buildTree(scene, { split: halve, label: "halve" });
    expect(tree.stats()).toMatchObject({ nodes: 511, leaves: 256, depth: 8, references: 1024 });
    expect(tree.stats().sah / (await buildTree(scene, { builder: "median" })).stats().sah).toBeCloseTo(1, 1);
    expect(tree.options).not.toHaveProperty("bins");
    expect(await checkTree(tree)).toBeNull();
  });

  test("any division gives a valid tree, at any arity, optimized or not", async () => {
    const choices = [fc.nat(1000), fc.nat(60), fc.constantFrom(2, 4, 8), fc.boolean()];
    const property = fc.asyncProperty(...choices, async (seed, count, arity, optimize) => {
      const random = seeded(seed);
      const split = ({ references }) => {
        const sides = [[], []];
        for (const reference of references) sides[Math.floor(2 * random())].push(reference);
        return sides.every((side) => side.length > 0) ? sides : null;
      };
      const tree = await buildTree(sceneFromTriangles(soup(count, seed)), { split, arity, optimize });
      await validateTree(tree);
      expect(tree.stats().references).toBe(count);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("arity widens the tree, and optimize improves it", async () => {
    const statsWith = async (options) => (await buildTree(scene, { split: halve, ...options })).stats();
    const plain = await statsWith({});
    expect((await statsWith({ arity: 8 })).nodes).toBeLessThan(0.75 * plain.nodes);
    expect((await statsWith({ optimize: true })).sah).toBeLessThan(plain.sah);
  });

  test("a callback that alters its references cannot break the tree", async () => {
    const split = (node) => {
      for (const reference of node.references) reference.max.fill(0);
      return halve(node);
    };
    await validateTree(await buildTree(scene, { split }));
  });

  test.each([
    [() => JSON.parse("{"), /"split" function threw for a node of 1024 references at depth 0: .*JSON/],
    [() => {}, /returned undefined .* or null for a leaf/],
    [async () => null, /returned Promise/],
    [({ references }) => references, /must return \[left, right\]/],
    [({ references }) => [references, []], /an empty side/],
    [({ references }) => [references, references], /1024 and 1024 references/],
    [({ references }) => [references.slice(1), [references[1]]], /returned triangle 1 .* none twice/],
    [({ references }) => [references.slice(1), [0]], /returned 0 for a node/],
    [({ references }) => [references.slice(1), [{ triangle: 5000 }]], /returned triangle 5000/],
    [({ references }) => [references.slice(1), [references[0]]], /at most 1000 levels/],
  ])("nonsense %# is named, and the next build works", (split, message) => expectRefused({ split }, message));

  test.each([
    [{ bins: 8 }, /"bins" does not go with a "split"/],
    [{ cost: areaHeuristic }, /"cost" does not go with a "split"/],
    [{ lazyDepth: 0 }, /"split" function cannot be lazy/],
    [{ builder: "kd" }, /"split" is for: binned/],
  ])("%o is refused beside it", (options, message) => expectRefused({ split: halve, ...options }, message));

  test("can be interrupted", () => expectInterrupted("split", halve));

  test("sweeps beside a built-in heuristic", async () => {
    const rows = rowsOf(
      await sweep({ scene, split: [undefined, halve], label: "mine", size: 16, repeats: 0 }),
    );
    const sahOf = async (options) => (await buildTree(scene, options)).stats().sah;
    expect(rows).toMatchObject([
      { label: null, bins: 32, sah: await sahOf({}), error: null },
      { label: "mine", bins: null, sah: await sahOf({ split: halve }), error: null },
    ]);
  });
});

describe("cost", () => {
  test("the area heuristic, written out, gives the built-in tree", async () => {
    for (const options of [{}, { arity: 4 }, { optimize: true }]) {
      const tree = await buildTree(scene, { cost: areaHeuristic, ...options });
      expect(tree.stats().sah / (await buildTree(scene, options)).stats().sah).toBeCloseTo(1, 3);
      await validateTree(tree);
    }
  });

  test("pbrt's cost, written out, gives the built-in kd-tree", async () => {
    const cost = (c) => 1 + 80 * (c.leftCount && c.rightCount ? 1 : 0.5) * (areaHeuristic(c) - 1);
    const tree = await buildTree(scene, { builder: "kd", cost });
    expect(tree.stats().sah / (await buildTree(scene, { builder: "kd" })).stats().sah).toBeCloseTo(1, 2);
    await validateTree(tree);
  });

  test.each(["binned", "kd"])("%s takes the cheapest candidate, and survives any price", async (builder) => {
    const cost = (c) => Math.abs(c.leftCount - c.rightCount) / 1024;
    const { count, parent, firstItem } = await (await buildTree(scene, { builder, cost })).nodes();
    const second = parent.lastIndexOf(0);
    expect(firstItem[second] / firstItem[count]).toBeCloseTo(0.5, 0.7);
    const few = sceneFromTriangles(soup(60));
    for (const price of [Infinity, -Infinity, 0])
      await validateTree(await buildTree(few, { builder, cost: () => price }));
  });

  test.each(["binned", "kd"])("%s names nonsense, and the next build works", async (builder) => {
    await expectRefused({ builder, cost: () => JSON.parse("{") }, /"cost" function threw/);
    await expectRefused({ builder, cost: () => NaN }, /returned NaN/);
    await expectRefused({ builder, cost: (c) => (c.depth > 3 ? "1" : 1) }, /returned '1'/);
  });

  test("can be interrupted", () => expectInterrupted("cost", areaHeuristic));
});
