/**
 * Cases worked on paper. Each triangle spans a unit cube, and the cubes stand in a row at x = 0, 2, 4 and 6.
 * A box of length n along the row has area 4n + 2. A ray along the row at y = z = 1/4 hits each triangle in
 * the middle of its cube, and one at y = z = 3/4 crosses every cube and hits nothing.
 */
import { describe, expect, test } from "vitest";
import { createScene, sceneFromTriangles } from "../../src/scene/index.js";
import { render, type TraceOptions, trace } from "../../src/trace/index.js";
import { buildTree, type TreeOptions } from "../../src/tree/index.js";
import { triangles } from "../tree/shapes.js";
import { ray } from "./rays.js";

const row = (count: number) =>
  triangles(count, (index) => [
    [2 * index, 0, 0],
    [2 * index + 1, 1, 0],
    [2 * index + 1, 0, 1],
  ]);
const hitting = ray([-1, 0.25, 0.25], [1, 0, 0]);
const returning = ray([8, 0.25, 0.25], [-1, 0, 0]);
const passing = ray([-1, 0.75, 0.75], [1, 0, 0]);
const between = ray([1.5, -1, 0.5], [0, 1, 0]);
const outside = ray([-1, 2, 0], [1, 0, 0]);

const binary: TreeOptions = { builder: "median", maxLeafSize: 1 };
const wide: TreeOptions = { ...binary, arity: 4 };
const kd: TreeOptions = { builder: "kd" };
const columns = [
  "boxTests",
  "planeTests",
  "triangleTests",
  "triangleHits",
  "nodeVisits",
  "leafVisits",
  "tests",
] as const;

describe(columns.join(", "), () => {
  test.each<[string, number, TreeOptions, number[], TraceOptions, number[]]>([
    ["brute force tests all", 4, { builder: "none" }, hitting, {}, [0, 0, 4, 4, 1, 1, 4]],
    ["brute force has no box", 4, { builder: "none" }, outside, {}, [0, 0, 4, 0, 1, 1, 4]],
    ["any hit stops within a leaf", 4, { builder: "none" }, hitting, { query: "any" }, [0, 0, 1, 1, 1, 1, 1]],
    ["the root's box counts", 4, binary, outside, {}, [1, 0, 0, 0, 0, 0, 1]],
    ["a hit spares what is behind it", 4, binary, hitting, {}, [5, 0, 1, 1, 3, 1, 6]],
    ["the nearer child goes first", 4, binary, returning, {}, [5, 0, 1, 1, 3, 1, 6]],
    ["without early exit", 4, binary, hitting, { earlyExit: false }, [7, 0, 4, 4, 7, 4, 11]],
    ["a ray through every box", 4, binary, passing, {}, [7, 0, 4, 0, 7, 4, 11]],
    ["a ray between two leaves", 4, binary, between, {}, [5, 0, 0, 0, 2, 0, 5]],
    [
      "a hit does not shorten the ray within a leaf",
      4,
      { builder: "median" },
      hitting,
      {},
      [1, 0, 4, 4, 1, 1, 5],
    ],
    ["one wide node", 4, wide, returning, {}, [5, 0, 1, 1, 2, 1, 6]],
    ["empty lanes do not count", 3, wide, passing, {}, [4, 0, 3, 0, 4, 3, 7]],
    ["nor at arity 8", 5, { ...binary, arity: 8 }, passing, {}, [6, 0, 5, 0, 6, 5, 11]],
    ["one plane, at x = 1", 2, kd, hitting, {}, [1, 1, 1, 1, 2, 1, 3]],
    ["both sides of the plane", 2, kd, passing, {}, [1, 1, 2, 0, 3, 2, 4]],
    ["the gap belongs to the second cell", 2, kd, between, {}, [1, 1, 1, 0, 2, 1, 3]],
  ])("%s", async (_name, count, options, one, settings, expected) => {
    const traced = await trace(
      await buildTree(sceneFromTriangles(row(count)), options),
      Float32Array.from(one),
      settings,
    );
    expect(columns.map((name) => traced[name][0])).toEqual(expected);
  });
});

test("a mailbox tests once a triangle that lies in both cells", async () => {
  const scene = sceneFromTriangles([...row(2), 0, 0, 0, 3, 0, 0, 3, 0, 1]);
  for (const [mailbox, tests] of [
    [false, 4],
    [true, 3],
  ] as const) {
    const tree = await buildTree(scene, { ...kd, maxDepth: 1, mailbox });
    const traced = await trace(tree, Float32Array.from([...passing, ...passing]));
    expect([...traced.triangleTests]).toEqual([tests, tests]);
  }
});

test("a lazy tree builds the nodes that a ray enters, once", async () => {
  const tree = await buildTree(sceneFromTriangles(row(4)), { bins: 2, maxLeafSize: 1, lazyDepth: 0 });
  expect(tree.stats()).toMatchObject({ nodes: 1, pendingNodes: 1, leaves: 0, references: 4, sah: 4 });
  const some = Float32Array.from([outside, hitting, hitting, between].flat());
  expect([...(await trace(tree, some, { threads: 1 })).expansions]).toEqual([0, 3, 0, 0]);
  expect(tree.stats()).toMatchObject({ nodes: 5, pendingNodes: 2, leaves: 1, references: 4 });
  expect([...(await trace(tree, Float32Array.from(passing))).expansions]).toEqual([4]);
  expect(tree.stats()).toMatchObject({ nodes: 7, pendingNodes: 0, leaves: 4 });
});

test("counters run through a nested tree, which is refined once for two instances", async () => {
  const shapes = [{ kind: "mesh", positions: row(2) }] as const;
  const scene = createScene({
    shapes: [0, 4].map((x) => ({ kind: "instance", shapes, transform: { translate: [x, 0, 0] } })),
  });
  const tree = await buildTree(scene, { ...binary, lazyRefinement: true });
  expect(tree.stats()).toMatchObject({ refinedShapes: 0, unrefinedShapes: 1 });
  const traced = await trace(tree, Float32Array.from([...hitting, ...returning]), { threads: 1 });
  expect([...traced.triangle]).toEqual([0, 3]);
  expect([...traced.expansions]).toEqual([1, 0]);
  // The root, its two children, the instance, the prototype and its two children.
  expect([...traced.boxTests]).toEqual([7, 7]);
  expect([...traced.triangleTests]).toEqual([1, 1]);
  expect(tree.stats()).toMatchObject({ refinedShapes: 1, unrefinedShapes: 0, nodes: 6 });
});

describe("a tree's statistics", () => {
  test.each<[string, number, TreeOptions, object, number]>([
    ["brute force", 4, { builder: "none" }, { nodes: 1, leaves: 1, depth: 0 }, 4],
    [
      "binary",
      4,
      binary,
      { nodes: 7, leaves: 4, depth: 2, bytes: 3 * 64 + 4 * 4 },
      (30 + 2 * 14 + 4 * 6) / 30,
    ],
    ["wide", 4, wide, { nodes: 5, leaves: 4, depth: 1 }, (30 + 4 * 6) / 30],
    ["leaves of two", 4, { ...binary, maxLeafSize: 2 }, { nodes: 3, leaves: 2 }, (30 + 2 * 2 * 14) / 30],
    ["scored with 1 and 1, whatever built it", 4, { bins: 2, intersectionCost: 9 }, { nodes: 7 }, 82 / 30],
    ["kd", 2, kd, { nodes: 3, leaves: 2, depth: 1, bytes: 24 }, (14 + 6 + 10) / 14],
  ])("%s", async (_name, count, options, expected, sah) => {
    const stats = (await buildTree(sceneFromTriangles(row(count)), options)).stats();
    expect(stats).toMatchObject({ references: count, duplication: 1, pendingNodes: 0, ...expected });
    expect(stats.sah).toBeCloseTo(sah, 12);
  });

  test("with other costs on request", async () => {
    const tree = await buildTree(sceneFromTriangles(row(4)), binary);
    expect(tree.stats({ traversalCost: 2, intersectionCost: 5 }).sah).toBeCloseTo((2 * 58 + 5 * 24) / 30, 12);
  });
});

describe("a trace's statistics", () => {
  test("of rays that cost 1, 5, 6 and 11 tests", async () => {
    const tree = await buildTree(sceneFromTriangles(row(4)), binary);
    const stats = (await trace(tree, Float32Array.from([passing, outside, hitting, between].flat()))).stats();
    expect(stats).toMatchObject({
      rays: 4,
      hits: 1,
      tests: 23,
      testsPerRay: 5.75,
      medianTests: 5.5,
      maxTests: 11,
    });
    expect(stats.p99Tests).toBeCloseTo(6 + 0.97 * 5, 12);
  });

  test("of rays that cost thousands", async () => {
    const tree = await buildTree(sceneFromTriangles(row(5000)), binary);
    const stats = (await trace(tree, Float32Array.from([passing, outside, passing].flat()))).stats();
    expect(stats).toMatchObject({ medianTests: 9999 + 5000, maxTests: 9999 + 5000 });
  });

  test("of no rays", async () => {
    const stats = (await trace(await buildTree(sceneFromTriangles(row(1))), new Float32Array())).stats();
    expect(Object.values(stats).filter((value) => value !== 0)).toEqual([]);
  });
});

test("pixels run along rows from the top left, through a vertical field of view", async () => {
  const tree = await buildTree(sceneFromTriangles([-2, 0.1, -1, -0.1, 0.1, -1, -2, 9, -1]));
  const camera = { eye: [0, 0, 0], target: [0, 0, -1], up: [0, 1, 0], fov: 90 } as const;
  const frame = await render(tree, { width: 4, height: 2, camera });
  expect([...frame.triangle]).toEqual([0, 0, -1, -1, -1, -1, -1, -1]);
  expect(frame.t[0]).toBeCloseTo(Math.hypot(1.5, 0.5, 1), 6);
  expect(frame.t[1]).toBeCloseTo(Math.hypot(0.5, 0.5, 1), 6);
});
