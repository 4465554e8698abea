import { deviation, sum } from "d3-array";
import { describe, expect, test } from "vitest";
import { histograms, measure, metricNames } from "../../src/quality/index.js";
import { createScene, sceneFromTriangles } from "../../src/scene/index.js";
import { makeRays, trace } from "../../src/trace/index.js";
import { buildTree, importTree, nodeKinds } from "../../src/tree/index.js";
import { cornersOf, lattice, point, seeded, soup } from "../tree/shapes.js";
import { paperArrays, paperScene } from "./paper.js";

const loose = sceneFromTriangles(soup(300, 1, 0.15));

/** EPO by its definition, from random points on each triangle. */
async function sampledEpo(tree, samples) {
  const { count, kind, parent, size, bounds, firstItem, items } = await tree.nodes();
  const below = Array.from(
    { length: count },
    (_, node) => new Set(items.subarray(firstItem[node], firstItem[node + 1])),
  );
  for (let node = count - 1; node > 0; node--) for (const item of below[node]) below[parent[node]].add(item);
  const floats = tree.scene.triangles();
  const random = seeded(1);
  const within = (node, at, axis) =>
    bounds[6 * node + axis] <= at[axis] && at[axis] <= bounds[6 * node + 3 + axis];
  let [whole, overlap] = [0, 0];
  for (let triangle = 0; triangle < tree.scene.triangleCount; triangle++) {
    const [a, b, c] = cornersOf(floats, triangle);
    const [u, v] = [b, c].map((corner) => point((axis) => corner[axis] - a[axis]));
    const area =
      Math.hypot(...point((i) => u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3])) / 2;
    const strangers = [...below.keys()].filter((node) => !below[node].has(triangle));
    const taken = Math.ceil(samples * area);
    whole += area;
    for (let sample = 0; sample < taken; sample++) {
      const [root, share] = [Math.sqrt(random()), random()];
      const at = point((axis) => a[axis] + root * (share * u[axis] + (1 - share) * v[axis]));
      for (const node of strangers) {
        if (!within(node, at, 0) || !within(node, at, 1) || !within(node, at, 2)) continue;
        overlap += ((nodeKinds[kind[node]] === "leaf" ? size[node] : 1) * area) / taken;
      }
    }
  }
  return overlap / whole;
}

describe("epo", () => {
  test("matches a case worked on paper", async () => {
    // All 2 of triangle 1 lie in leaf 0's box, and the part of triangle 0 in leaf 1's box is 2 as well.
    const tree = await importTree(paperScene, paperArrays);
    expect((await measure(tree, ["epo"])).epo).toBeCloseTo(4 / 10.5, 12);
    expect((await measure(tree, ["epo"], { intersectionCost: 3, traversalCost: 7 })).epo).toBeCloseTo(
      12 / 10.5,
      12,
    );

    // In ((0, 2), 1), triangle 1 lies in an interior node's box too.
    const worse = await importTree(paperScene, { ...paperArrays, items: [0, 2, 1] });
    expect((await measure(worse, ["epo"], { traversalCost: 7 })).epo).toBeCloseTo((4 + 7 * 2) / 10.5, 12);
  });

  test.each([{}, { arity: 8 }, { builder: "median" }, { builder: "sbvh" }])(
    "matches a Monte Carlo estimate: %o",
    async (options) => {
      const tree = await buildTree(loose, options);
      const { epo } = await measure(tree, ["epo"]);
      expect(epo).toBeGreaterThan(0.5);
      expect(Math.abs((await sampledEpo(tree, 2000)) / epo - 1)).toBeLessThan(0.01);
    },
  );

  test("is zero for one leaf, and for a kd-tree, whose cells hold all that is in them", async () => {
    for (const builder of ["none", "kd", "kd-exact"]) {
      expect(await measure(await buildTree(loose, { builder }), ["epo", "siblingOverlap"])).toEqual({
        epo: 0,
        siblingOverlap: 0,
      });
    }
  });

  test("does not depend on threads, or on scale", async () => {
    const scene = sceneFromTriangles(soup(5000));
    const expected = await measure(await buildTree(scene), metricNames, { threads: 1 });
    expect(await measure(await buildTree(scene), metricNames, { threads: 3 })).toEqual(expected);
    expect(await measure(await buildTree(scene.scale(2 ** -20)))).toEqual(expected);
  });
});

test("sibling overlap matches the case on paper", async () => {
  // Leaves 0 and 1 share 2 x 2, and the root is 6 x 4.
  const { siblingOverlap } = await measure(await importTree(paperScene, paperArrays), ["siblingOverlap"]);
  expect(siblingOverlap).toBeCloseTo(4 / 24, 12);
});

test("lcv matches the case on paper", async () => {
  // A line crosses the flat root at an even point: 4 of its 24 are in two leaves, and 13 in one.
  const { lcv } = await measure(await importTree(paperScene, paperArrays), ["lcv"]);
  expect(lcv).toBeCloseTo(Math.sqrt(29 / 24 - (21 / 24) ** 2), 2);
});

test.each(["binned", "median", "sbvh", "ploc", "kd", "kd-exact"])(
  "uniform lines without early exit cost what sah says: %s",
  async (builder) => {
    const tree = await buildTree(loose, { builder });
    const lines = await makeRays(loose, { rays: "uniform", width: 256, height: 256 });
    const traced = await trace(tree, lines, { earlyExit: false });
    const costs = traced.nodeVisits.map(
      (visits, ray) => visits - traced.leafVisits[ray] + traced.triangleTests[ray],
    );
    const standardError = deviation(costs) / 256;
    expect(standardError).toBeLessThan(0.01 * tree.stats().sah);
    expect(Math.abs(sum(costs) / costs.length - tree.stats().sah)).toBeLessThan(4 * standardError);
  },
);

test("a lazy tree is measured as if finished, and is left as it was", async () => {
  const lazy = await buildTree(loose, { lazyDepth: 2 });
  const before = lazy.stats();
  expect(await measure(lazy)).toEqual(await measure(await buildTree(loose)));
  expect(lazy.stats()).toEqual(before);
});

test("an instance overlaps as its prototype does, and nested trees have no epo", async () => {
  const shapes = [{ kind: "mesh", positions: loose.triangles() }];
  const scene = createScene({ shapes: [{ kind: "instance", shapes, transform: { scale: 2 } }] });
  const nested = await buildTree(scene, { lazyRefinement: true });
  const expected = await measure(await buildTree(loose), ["siblingOverlap"]);
  expect((await measure(nested, ["siblingOverlap"])).siblingOverlap).toBeCloseTo(expected.siblingOverlap, 9);
  await expect(measure(nested, ["epo"])).rejects.toThrow(/without "lazyRefinement"/);
});

test("metrics are finite for empty and degenerate scenes", async () => {
  for (const floats of [[], new Float32Array(9), new Float32Array(90).fill(1), lattice(200)]) {
    for (const builder of ["binned", "kd"]) {
      const values = await measure(await buildTree(sceneFromTriangles(floats), { builder }));
      expect(Object.keys(values).filter((name) => Number.isFinite(values[name]))).toEqual(metricNames);
    }
  }
});

test("a misspelt metric is refused", async () => {
  await expect(measure(await buildTree(loose), ["epoo"])).rejects.toThrow(/Did you mean "epo"/);
});

test("histograms count leaves by depth and by size", async () => {
  expect(await histograms(await importTree(paperScene, paperArrays))).toEqual({
    depth: [
      { depth: 1, leaves: 1 },
      { depth: 2, leaves: 2 },
    ],
    leafSize: [{ size: 1, leaves: 3 }],
  });
  const tree = await buildTree(loose, { builder: "kd" });
  const { depth, leafSize } = await histograms(tree);
  expect(tree.stats()).toMatchObject({
    leaves: sum(depth, (row) => row.leaves),
    references: sum(leafSize, (row) => row.size * row.leaves),
    depth: depth.at(-1).depth,
  });
});
