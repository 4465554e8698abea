import { describe, expect, test } from "vitest";
import { hottestPixel, nodeTable, raySteps } from "../../src/explain/index.js";
import { createScene } from "../../src/scene/index.js";
import { render, trace } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { allVariants, corner, falling, mesh, mixed, rowsOf, total } from "./scenes.js";

function expectCounters(steps, frame, pixel) {
  const count = (...kinds) => steps.filter(({ kind }) => kinds.includes(kind)).length;
  const hits = steps.filter(({ outcome }) => outcome === "hit");
  const counted = {
    boxTests: count("box"),
    planeTests: count("plane"),
    triangleTests: count("triangle"),
    triangleHits: hits.length,
    nodeVisits: count("interior", "plane", "leaf"),
    leafVisits: count("leaf"),
  };
  for (const [name, value] of Object.entries(counted)) expect(value, name).toBe(frame[name][pixel]);
  if (frame.kind !== "path") expect(Math.min(...hits.map((hit) => hit.distance))).toBe(frame.t[pixel]);
}

describe.each(allVariants)("$name", ({ options }) => {
  test("steps and visits add up to the counters, and build nothing", async () => {
    const tree = await buildTree(mixed, options);
    for (const query of ["closest", "any"]) {
      const frame = await render(tree, { width: 9, height: 7, query, threads: 1 });
      const built = tree.stats().nodes;
      for (const { x, y } of [hottestPixel(frame), { x: 0, y: 0 }, { x: 4, y: 3 }])
        expectCounters(rowsOf(await raySteps(frame, { x, y })), frame, 9 * y + x);

      const nodes = await nodeTable(frame);
      const [kinds, visits] = [[...nodes.getChild("kind")], nodes.getChild("visits").toArray()];
      const entered = visits.reduce((sum, count, node) => sum + (kinds[node] === "instance" ? 0 : count), 0);
      expect(entered).toBe(frame.stats().nodeVisits);
      expect(visits[0] - nodes.get(0).visitsInVain).toBe(frame.stats().hits);
      expect(tree.stats().nodes).toBe(built);
    }
  });
});

test("gives each step's outcome, in a case worked on paper", async () => {
  // From the top: a triangle whose box the ray crosses, one that it hits, and one hidden below that.
  const shapes = [
    mesh("hidden", corner(0, 0, 0, 2)),
    mesh("hit", corner(0, 0, 5, 2)),
    mesh("near", corner(0, 0, 6)),
  ];
  const tree = await buildTree(createScene({ shapes }), { builder: "full-sweep", maxLeafSize: 1 });
  const traced = await trace(tree, falling([0.75, 0.75]));
  const steps = rowsOf(await raySteps(traced, 0));
  expect(steps.map(({ kind, depth, outcome, object }) => [kind, depth, outcome, object])).toEqual([
    ["box", 0, "entered", null],
    ["interior", 0, "found a hit", null],
    ["box", 1, "skipped", null],
    ["box", 1, "entered", null],
    ["interior", 1, "found a hit", null],
    ["box", 2, "entered", null],
    ["box", 2, "entered", null],
    ["leaf", 2, "in vain", null],
    ["triangle", 2, "missed", "near"],
    ["leaf", 2, "found a hit", null],
    ["triangle", 2, "hit", "hit"],
  ]);
  expect(steps.at(-1)).toMatchObject({ triangle: 1, distance: 5 });

  const nodes = rowsOf(await nodeTable(traced));
  expect(nodes[steps[7].node]).toMatchObject({
    kind: "leaf",
    minZ: 6,
    maxX: 1,
    area: 2,
    visits: 1,
    visitsInVain: 1,
  });
  expect(nodes[steps[2].node]).toMatchObject({ parent: 0, depth: 1, minZ: 0, visits: 0 });
});

test.each(["shadow", "ao", "diffuse", "uniform", "path"])("follows %s rays", async (rays) => {
  const frame = await render(await buildTree(mixed), { rays, width: 8, height: 6, threads: 1 });
  for (let pixel = 0; pixel < 48; pixel++) expectCounters(rowsOf(await raySteps(frame, pixel)), frame, pixel);
  if (rays === "path") expect(total(await raySteps(frame, hottestPixel(frame)), "ray")).toBeGreaterThan(0);
});

test("lists pending nodes, and a kd-tree's planes", async () => {
  const tree = await buildTree(mixed, { builder: "kd", lazyDepth: 2 });
  const nodes = rowsOf(await nodeTable(tree));
  expect(nodes.map(({ kind }) => kind[0]).join("")).toBe("iippipp");
  expect(nodes[1][`max${nodes[0].axis.toUpperCase()}`]).toBe(nodes[0].split);
  expect(nodes[2].axis).toBeNull();
  expect(nodes[0]).not.toHaveProperty("visits");
});

test("says what is wrong with a request", async () => {
  const tree = await buildTree(mixed);
  const frame = await render(tree, { width: 4, height: 3 });
  await expect(raySteps(frame, { x: 4, y: 0 })).rejects.toThrow("Pixel (4, 0) is outside the frame");
  await expect(raySteps(frame, { x: 0.5, y: 0 })).rejects.toThrow('"x": 0.5');
  await expect(raySteps(frame, 12)).rejects.toThrow('"index": 12');
  await expect(raySteps(await trace(tree, frame.rays()), { x: 0, y: 0 })).rejects.toThrow("needs pixels");
  await expect(raySteps(Promise.resolve(frame), 0)).rejects.toThrow("await");
  frame.tests[0]++;
  await expect(raySteps(frame, 0)).rejects.toThrow("changed since");
});
