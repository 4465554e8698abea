import { expect, test } from "vitest";
import { nodeTable, splitCosts } from "../../src/explain/index.js";
import { studySplits } from "../../src/explain/splits.js";
import { sceneFromTriangles } from "../../src/scene/index.js";
import { render } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { soup } from "../tree/shapes.js";
import { allVariants, corner, mixed, rowsOf } from "./scenes.js";

// Three unit squares' worth of boxes in a flat strip 10 long, whose area is 20.
const strip = sceneFromTriangles([corner(0, 0), corner(2, 0), corner(9, 0)].flat());

test("prices a BVH's splits as on paper", async () => {
  const tree = await buildTree(strip, { traversalCost: 2, intersectionCost: 10 });
  expect(rowsOf(await splitCosts(tree))).toEqual([
    { axis: "x", position: 2.5, cost: 2 + (10 * (2 * 1 + 16 * 2)) / 20, leftCount: 1, rightCount: 2 },
    { axis: "x", position: 9.5, cost: 2 + (10 * (6 * 2 + 2 * 1)) / 20, leftCount: 2, rightCount: 1 },
  ]);
});

test("prices a kd-tree's planes as on paper", async () => {
  const rows = rowsOf(await splitCosts(await buildTree(strip, { builder: "kd" })));
  const cost = (at, left) => 1 + (80 * (2 * at * left + 2 * (10 - at) * (3 - left))) / 20;
  expect(rows.map((row) => [row.position, row.cost])).toEqual([
    [1, cost(1, 1)],
    [2, cost(2, 1)],
    [3, cost(3, 2)],
    [9, cost(9, 2)],
  ]);
});

test.each(["full-sweep", "kd-exact"])("its cheapest split is the one that %s makes", async (builder) => {
  const tree = await buildTree(sceneFromTriangles(soup(100, 4)), { builder });
  const nodes = rowsOf(await nodeTable(tree)).filter(({ kind, depth }) => kind === "interior" && depth < 5);
  expect(nodes.length).toBeGreaterThan(15);
  for (const { node } of nodes) {
    const { splits, built } = await studySplits(tree, node, "test");
    expect(Math.min(...splits.map(({ cost }) => cost)) / built.cost).toBeCloseTo(1, 4);
  }
});

test.each(allVariants.filter((_, index) => index % 3 === 0))(
  "reads any node of $name",
  async ({ options }) => {
    const tree = await buildTree(mixed, options);
    await render(tree, { width: 6, height: 6, threads: 1 });
    const nodes = rowsOf(await nodeTable(tree)).filter(
      ({ kind }) => kind === "interior" || kind === "pending",
    );
    for (const { node, kind, size, area } of nodes.filter(
      (_, index) => index % Math.ceil(nodes.length / 8) === 0,
    )) {
      const { count, bounds, splits } = await studySplits(tree, node, "test");
      const [x, y, z] = [0, 1, 2].map((axis) => bounds[axis + 3] - bounds[axis]);
      expect(2 * (x * y + y * z + z * x)).toBeCloseTo(area, 9);
      if (kind === "pending" && options.builder !== "kd-exact") expect(count).toBe(size);
      for (const split of splits) expect(split.leftCount + split.rightCount).toBeGreaterThanOrEqual(count);
    }
    expect((await splitCosts(tree)).numRows).toBeGreaterThan(0);
  },
);

test("refuses a node that is not there, or has nothing to split", async () => {
  const tree = await buildTree(mixed, { lazyRefinement: true });
  const instance = rowsOf(await nodeTable(tree)).find(({ kind }) => kind === "instance");
  await expect(splitCosts(tree, instance.node)).rejects.toThrow("is an instance");
  await expect(splitCosts(tree, 1e6)).rejects.toThrow('"node": 1000000');
});
