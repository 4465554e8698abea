/** Each builder against a plain statement of its rules. */
import { describe, expect, test } from "vitest";
import { sceneFromTriangles } from "../../src/scene/index.js";
import { buildTree, type TreeNodes, type TreeOptions } from "../../src/tree/index.js";
import { childrenOf } from "../trace/plain-walk.js";
import { expectSameTree } from "./checks.js";
import { closedCube, cornersOf, lattice, point, scatter, seeded, soup, triangles } from "./shapes.js";
import { builderNames, takes } from "./variants.js";

/** The lowest corner, then the highest. */
type Box = number[];

const around = (boxes: Box[]): Box =>
  [0, 1, 2, 3, 4, 5].map((at) => (at < 3 ? Math.min : Math.max)(...boxes.map((box) => box[at])));
const extentOf = (box: Box) => point((axis) => box[axis + 3] - box[axis]);
const areaOf = (box: Box) =>
  extentOf(box).reduce((sum, side, axis, sides) => sum + side * sides[(axis + 1) % 3], 0);
const withFace = (box: Box, face: number, value: number) => box.map((old, at) => (at === face ? value : old));
const boxesOf = (floats: Float32Array) =>
  Array.from({ length: floats.length / 9 }, (_, index) =>
    around(cornersOf(floats, index).map((corner) => [...corner, ...corner])),
  );
const ascending = (values: Iterable<number>) => [...values].sort((a, b) => a - b);
const itemsOf = (nodes: TreeNodes, node: number) =>
  nodes.items.subarray(nodes.firstItem[node], nodes.firstItem[node + 1]);

/** A kd-tree by pbrt's rules, as one line for each node in depth-first order. */
function plainKd(boxes: Box[], options: TreeOptions): string[] {
  const { traversalCost = 1, intersectionCost = 80, emptyBonus = 0.5, maxLeafSize = 1, maxDepth } = options;

  function bestOn(axis: number, cell: Box, items: number[]) {
    const edges = items
      .flatMap((item) => [0, 1].map((isEnd) => ({ item, isEnd, at: boxes[item][axis + 3 * isEnd] })))
      .sort((a, b) => a.at - b.at || a.isEnd - b.isEnd || a.item - b.item);
    const candidates = edges.flatMap(({ at }, index) => {
      if (at <= cell[axis] || at >= cell[axis + 3]) return [];
      const below = edges.slice(0, index).filter(({ isEnd }) => !isEnd);
      const above = edges.slice(index + 1).filter(({ isEnd }) => isEnd);
      // pbrt rounds each step to a float, and that decides ties.
      const float = Math.fround;
      const share = (part: Box) => float(areaOf(part) * float(1 / areaOf(cell)));
      const tests = float(
        float(share(withFace(cell, axis + 3, at)) * below.length) +
          float(share(withFace(cell, axis, at)) * above.length),
      );
      const discount = below.length && above.length ? 1 : 1 - emptyBonus;
      return [
        { axis, at, below, above, cost: float(traversalCost + float(intersectionCost * discount * tests)) },
      ];
    });
    return candidates.sort((a, b) => a.cost - b.cost)[0];
  }

  function build(cell: Box, items: number[], levels: number, badSplits: number): string[] {
    const leaf = [`leaf ${ascending(items)}`];
    if (items.length <= maxLeafSize || levels === 0) return leaf;
    const longest = extentOf(cell).lastIndexOf(Math.max(...extentOf(cell)));
    const best =
      bestOn(longest, cell, items) ??
      bestOn((longest + 1) % 3, cell, items) ??
      bestOn((longest + 2) % 3, cell, items);
    if (!best) return leaf;
    const leafCost = intersectionCost * items.length;
    const bad = badSplits + Number(best.cost > leafCost);
    if (bad === 3 || (best.cost > 4 * leafCost && items.length < 16)) return leaf;
    return [
      `split ${best.axis} ${best.at}`,
      ...build(
        withFace(cell, best.axis + 3, best.at),
        best.below.map(({ item }) => item),
        levels - 1,
        bad,
      ),
      ...build(
        withFace(cell, best.axis, best.at),
        best.above.map(({ item }) => item),
        levels - 1,
        bad,
      ),
    ];
  }

  const levels = Number(maxDepth ?? Math.round(8 + 1.3 * Math.floor(Math.log2(boxes.length))));
  return build(around(boxes), [...boxes.keys()], levels, 0);
}

describe("kd follows pbrt's rules", () => {
  // With small whole coordinates, every area is exact as a float.
  const scenes = [
    soup(100, 1).map((value) => Math.round(24 * value) + 64),
    soup(40, 2, 0.5).map((value) => Math.round(8 * value) + 64),
    lattice(80, 3),
    closedCube(4).map((value) => 2 * value + 2),
  ];
  test.each<TreeOptions>([
    {},
    { emptyBonus: 0, maxLeafSize: 3 },
    { emptyBonus: 0.25, traversalCost: 7, intersectionCost: 2 },
    { traversalCost: 41, intersectionCost: 1 },
    { maxDepth: 4 },
  ])("with %o", async (options) => {
    for (const floats of scenes) {
      const nodes = await (
        await buildTree(sceneFromTriangles(floats), { builder: "kd", ...options })
      ).nodes();
      const lines = Array.from(nodes.axis, (axis, node) =>
        axis < 0 ? `leaf ${ascending(itemsOf(nodes, node))}` : `split ${axis} ${nodes.split[node]}`,
      );
      expect(lines).toEqual(plainKd(boxesOf(floats), options));
    }
  });
});

test.each(["kd", "kd-exact"] as const)(
  "a node of %s is 8 bytes, and holds a lone triangle itself",
  async (builder) => {
    const tree = await buildTree(sceneFromTriangles(soup(500)), { builder });
    const { count, size, axis } = await tree.nodes();
    const listed = size.reduce((sum, each, node) => sum + (axis[node] < 0 && each > 1 ? each : 0), 0);
    expect(tree.stats().bytes).toBe(8 * count + 4 * listed);
  },
);

describe("top-down BVHs", () => {
  const floats = soup(150, 4, 0.15);
  const boxes = boxesOf(floats);
  const boxOf = (items: number[]) => around(items.map((item) => boxes[item]));
  const centre = (item: number, axis: number) => boxes[item][axis] + boxes[item][axis + 3];
  const along = (items: number[], axis: number) =>
    [...items].sort((a, b) => centre(a, axis) - centre(b, axis));
  const price = (sides: number[][]) =>
    sides.reduce((sum, side) => sum + areaOf(boxOf(side)) * side.length, 0);

  /** The triangles below each node, and below each of its children. */
  async function divisions(options: TreeOptions) {
    const nodes = await (await buildTree(sceneFromTriangles(floats), options)).nodes();
    const children = childrenOf(nodes);
    const below = (node: number): number[] => [...itemsOf(nodes, node), ...children[node].flatMap(below)];
    return children.map((each, node) => {
      return {
        items: below(node),
        sides: each.map(below),
        box: [...nodes.bounds.subarray(6 * node, 6 * node + 6)],
      };
    });
  }

  test.each([
    [1, 1, 8],
    [3, 1, 5],
    [1, 4, 100],
  ])(
    "full-sweep takes the cheapest split or leaf, at costs %d and %d and leaves of %d",
    async (traversalCost, intersectionCost, maxLeafSize) => {
      for (const { items, sides } of await divisions({
        builder: "full-sweep",
        traversalCost,
        intersectionCost,
        maxLeafSize,
      })) {
        const prices = [0, 1, 2].flatMap((axis) => {
          const sorted = along(items, axis);
          return sorted.slice(1).map((_, last) => price([sorted.slice(0, last + 1), sorted.slice(last + 1)]));
        });
        const best = Math.min(...prices);
        const leafWins =
          traversalCost * areaOf(boxOf(items)) + intersectionCost * best >= intersectionCost * price([items]);
        expect(sides.length).toBe(leafWins && items.length <= maxLeafSize ? 0 : 2);
        if (sides.length > 0) expect(price(sides) / best).toBeCloseTo(1, 5);
      }
    },
  );

  test("median halves along the longest axis of the centres", async () => {
    for (const { items, sides } of await divisions({ builder: "median", maxLeafSize: 3 })) {
      expect(sides.length).toBe(items.length > 3 ? 2 : 0);
      if (sides.length === 0) continue;
      const spread = point(
        (axis) => centre(along(items, axis)[items.length - 1], axis) - centre(along(items, axis)[0], axis),
      );
      const sorted = along(items, spread.indexOf(Math.max(...spread)));
      expect(ascending(sides[0])).toEqual(ascending(sorted.slice(0, items.length >> 1)));
    }
  });

  const objectBuilders = builderNames.filter(
    (builder) => takes(builder, "arity") && !takes(builder, "alpha"),
  );
  test.each(objectBuilders)(
    "%s has tight boxes and small leaves, and optimize lowers its SAH",
    async (builder) => {
      for (const options of [{}, { optimize: true }, { arity: 8 }]) {
        const all = await divisions({ builder, maxLeafSize: 2, ...options });
        expect(ascending(all[0].items)).toEqual([...boxes.keys()]);
        expect(all.map(({ box }) => box)).toEqual(all.map(({ items }) => boxOf(items)));
        expect(all.filter(({ items, sides }) => sides.length === 0 && items.length > 2)).toEqual([]);
      }
      const scene = sceneFromTriangles(floats);
      const { sah } = (await buildTree(scene, { builder })).stats();
      expect((await buildTree(scene, { builder, optimize: true })).stats().sah).toBeLessThan(sah);
    },
  );
});

describe("duplication", () => {
  const random = seeded(1);
  const sticks = triangles(400, () => {
    const start = scatter(random);
    return [start, start.map((value) => value + 0.01 * random()), scatter(random)];
  });
  const scene = sceneFromTriangles(sticks);

  test("alpha 1 makes none, and gives the binned tree", async () => {
    const tree = await buildTree(scene, { builder: "sbvh", alpha: 1 });
    expect(tree.stats().references).toBe(400);
    expect(tree.stats().sah).toBeCloseTo((await buildTree(scene)).stats().sah, 6);
    await expectSameTree(tree, await buildTree(scene, { builder: "sbvh", duplicationBudget: 0 }));
  });

  test.each(builderNames.filter((builder) => takes(builder, "duplicationBudget")))(
    "%s keeps to its budget, and gains by it",
    async (builder) => {
      let before = Infinity;
      for (const duplicationBudget of [0, 0.5, 2, 8]) {
        const { duplication, sah } = (await buildTree(scene, { builder, duplicationBudget })).stats();
        expect(duplication).toBeLessThanOrEqual(1 + duplicationBudget);
        expect(sah).toBeLessThan(before);
        before = sah;
      }
    },
  );

  test("sbvh spends its budget on both of two like halves", async () => {
    const twins = scene.merge(scene.translate([8, 0, 0]));
    const { items } = await (await buildTree(twins, { builder: "sbvh" })).nodes();
    const added = [0, 1].map((half) => items.filter((item) => Math.floor(item / 400) === half).length - 400);
    expect(Math.min(...added)).toBeGreaterThan(0.8 * Math.max(...added));
  });
});
