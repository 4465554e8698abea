import { tableFromIPC, tableToIPC } from "apache-arrow";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { blame, nodeTable } from "../../src/explain/index.js";
import { createScene, sceneFromTriangles } from "../../src/scene/index.js";
import { render, trace } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { lattice } from "../tree/shapes.js";
import { flatVariants } from "../tree/variants.js";
import { allVariants, corner, falling, mesh, mixed, rowsOf, total } from "./scenes.js";

const small = { width: 16, height: 12, threads: 1 };

async function expectBalanced(frame) {
  const blamed = await blame(frame);
  const { triangleTests, triangleHits } = frame.stats();
  expect(total(blamed, "wastedTriangleTests")).toBe(triangleTests - triangleHits);
  return blamed;
}

/** The tests made at the nodes that were entered in vain, from their sizes. It holds where no tree is nested. */
async function testsInVain(frame) {
  const interior = rowsOf(await nodeTable(frame)).filter(({ kind }) => kind === "interior");
  return interior.reduce(
    (sum, node) => sum + node.visitsInVain * (frame.tree.family === "kd" ? 1 : node.size),
    0,
  );
}

describe.each(allVariants)("$name", ({ options }) => {
  test("charges every wasted test once, worst first", async () => {
    const tree = await buildTree(mixed, options);
    const frame = await render(tree, small);
    const built = tree.stats();
    const blamed = await expectBalanced(frame);
    expect(tree.stats()).toEqual(built);
    if (!options.lazyRefinement)
      expect(total(blamed, "wastedNodeTests")).toBeCloseTo(await testsInVain(frame), 6);

    const rows = rowsOf(blamed);
    const sums = rows.map((row) => row.wastedTriangleTests + row.wastedNodeTests);
    expect(sums).toEqual(sums.toSorted((a, b) => b - a));
    expect(rows.map((row) => row.object)).toEqual(rows.map((row) => mixed.objectOf(row.triangle)));
  });
});

test("balances on random scenes with flat and coincident triangles", async () => {
  const choices = [
    fc.nat(),
    fc.nat(40),
    fc.constantFrom(...flatVariants),
    fc.constantFrom("closest", "any"),
    fc.boolean(),
  ];
  const property = fc.asyncProperty(...choices, async (seed, count, { options }, query, earlyExit) => {
    const tree = await buildTree(sceneFromTriangles(lattice(count, seed)), options);
    const frame = await render(tree, { ...small, query, earlyExit });
    const blamed = await expectBalanced(frame);
    if (count > 0) expect(total(blamed, "wastedNodeTests")).toBeCloseTo(await testsInVain(frame), 6);
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

describe("on paper", () => {
  // The tree is ((a, b), c), or (a, (b, c)): either way b is inside the root, and sets only its top and bottom.
  const shapes = [mesh("a", corner(0, 0)), mesh("b", corner(5, 5)), mesh("c", corner(100, 100))];
  const charges = async (scene, options, ...places) => {
    const traced = await trace(await buildTree(scene, { maxLeafSize: 1, ...options }), falling(...places));
    const rows = rowsOf(await blame(traced, { by: "object" }));
    return Object.fromEntries(
      rows.map((row) => [row.object, [row.wastedTriangleTests, row.wastedNodeTests]]),
    );
  };
  const near = (...values) => values.map((value) => expect.closeTo(value, 9));
  const scene = createScene({ shapes });

  test("a ray that hits, or passes the scene by, wastes nothing", async () => {
    expect(await charges(scene, {}, [0.1, 0.1], [-5, 0])).toEqual({});
  });

  test("a miss in a leaf takes the box tests that led to it", async () => {
    expect(await charges(scene, {}, [5.9, 5.9])).toEqual({ b: near(1, 4) });
  });

  test("a dead end is charged to those that set its faces", async () => {
    // Between a and b, after 4 box tests. Each sets two sides, and they share the top and the bottom.
    expect(await charges(scene, {}, [3, 3])).toEqual({ a: near(0, 2), b: near(0, 2) });
    // In the root, after 2. The pair's half of the top and the bottom is halved again, and a sets its two sides.
    expect(await charges(scene, {}, [50, 50])).toEqual({
      a: near(0, 5 / 6),
      b: near(0, 1 / 6),
      c: near(0, 1),
    });
  });

  test("an empty cell is charged to the triangle across its plane", async () => {
    const row = createScene({ shapes: [0, 2, 50, 52].map((x) => mesh(`at ${x}`, corner(x, 0))) });
    // The first plane is at one end of the gap, and the second cuts the gap off from the pair at the other.
    const [root] = rowsOf(await nodeTable(await buildTree(row, { builder: "kd" })));
    const neighbour = { 3: "at 50", 50: "at 2" }[root.split];
    expect(await charges(row, { builder: "kd" }, [20, 0.5])).toEqual({ [neighbour]: near(0, 2) });
  });

  test("each instance answers for itself, in its own orientation", async () => {
    const pair = [mesh("pair", [...corner(0, 0), ...corner(5, 5)])];
    const copies = createScene({
      shapes: [
        { kind: "instance", name: "plain", shapes: pair },
        {
          kind: "instance",
          name: "turned",
          shapes: pair,
          transform: { rotate: { z: 180 }, translate: [106, 106, 0] },
        },
      ],
    });
    // The root's 2 boxes, the instance's, its prototype's, and the 2 of that tree's root.
    expect(await charges(copies, { lazyRefinement: true }, [103, 103])).toEqual({ turned: near(0, 6) });
    // The first triangle of each is outermost, so it takes two sides and a quarter of the top and bottom.
    const traced = await trace(
      await buildTree(copies, { maxLeafSize: 1, lazyRefinement: true }),
      falling([50, 50]),
    );
    const byTriangle = rowsOf(await blame(traced)).toSorted((a, b) => a.triangle - b.triangle);
    expect(byTriangle.map((row) => row.wastedNodeTests)).toEqual(near(5 / 6, 1 / 6, 5 / 6, 1 / 6));
  });
});

test.each(["primary", "shadow", "diffuse", "path"])(
  "regions of %s rays add up to the frame",
  async (rays) => {
    const frame = await render(await buildTree(mixed), { ...small, rays });
    const whole = await expectBalanced(frame);
    const parts = [];
    for (const [x, y, width, height] of [
      [0, 0, 7, 12],
      [7, 0, 9, 5],
      [7, 5, 9, 7],
    ])
      parts.push(await blame(frame, { region: { x, y, width, height }, by: "object" }));
    for (const column of ["wastedTriangleTests", "wastedNodeTests"]) {
      expect(parts.reduce((sum, part) => sum + total(part, column), 0)).toBeCloseTo(total(whole, column), 6);
    }
    for (const part of parts) expect(total(part, "share")).toBeCloseTo(1, 9);
  },
);

test("a lazy tree is blamed as the eager one is, and the table survives a file", async () => {
  const blamed = async (lazyDepth) =>
    blame(await render(await buildTree(mixed, { builder: "kd", lazyDepth }), small));
  expect(rowsOf(tableFromIPC(tableToIPC(await blamed(0))))).toEqual(rowsOf(await blamed("all")));
});

test("refuses bad requests, stops when asked, and works afterwards", async () => {
  const frame = await render(await buildTree(mixed), small);
  await expect(blame(frame, { region: { x: 10, y: 0, width: 7, height: 1 } })).rejects.toThrow(
    "outside the frame",
  );
  await expect(blame(frame, { by: "objects" })).rejects.toThrow('Did you mean "object"?');
  await expect(blame(frame.tree)).rejects.toThrow("blame takes a frame");
  await expect(blame(frame, { signal: AbortSignal.abort() })).rejects.toThrow("Interrupted");
  await expectBalanced(frame);
});
