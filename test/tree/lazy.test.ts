import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createScene, sceneFromTriangles } from "../../src/scene/index.js";
import { trace } from "../../src/trace/index.js";
import { buildTree, nodeKinds } from "../../src/tree/index.js";
import { hardRays, looseRays, ray, rays } from "../trace/rays.js";
import { expectAllAgree, expectSameColumns, expectSameTree, expectValid } from "./checks.js";
import { hills, medley, octahedron } from "./composed.js";
import { join, lattice, seeded, soup } from "./shapes.js";
import { builderNames, refiningVariants, takes } from "./variants.js";

const lazyBuilders = builderNames.filter((builder) => takes(builder, "lazyDepth"));

describe.each(lazyBuilders)("lazy nodes of %s", (builder) => {
  const scene = sceneFromTriangles(join(soup(1500), lattice(100, 1, 1)));

  test("give the eager tree's counts, and grow into it, for any depth, rays and threads", async () => {
    const depths = fc.oneof(fc.nat(12), fc.constant(5000));
    const threads = fc.integer({ min: 1, max: 4 });
    const shaped = medley(11);
    await fc.assert(
      fc.asyncProperty(
        depths,
        fc.nat(),
        threads,
        threads,
        fc.boolean(),
        async (lazyDepth, seed, few, many, lazyRefinement) => {
          const source = lazyRefinement ? shaped : scene;
          const eager = await buildTree(source, { builder, lazyRefinement });
          await eager.expand();
          const lazy = await buildTree(source, { builder, lazyRefinement, lazyDepth, threads: few });
          for (const [query, count] of [
            ["any", 20],
            ["closest", 1000],
          ] as const) {
            const made = looseRays(count, seed);
            expectSameColumns(
              await trace(lazy, made, { query, threads: many }),
              await trace(eager, made, { query }),
            );
          }
          await expectValid(lazy);
          await lazy.expand({ threads: few });
          await expectSameTree(lazy, eager);
        },
      ),
      { seed: 1, numRuns: 12, endOnFailure: true },
    );
  });

  test.each([0, 1, 4])("wait below lazyDepth %d", async (lazyDepth) => {
    const { kind, depth } = await (await buildTree(scene, { builder, lazyDepth })).nodes();
    expect(Math.max(...depth)).toBe(lazyDepth);
    expect([...kind].map((each) => nodeKinds[each] === "pending")).toEqual(
      [...depth].map((each) => each === lazyDepth),
    );
  });

  test("are each built once, by the same rays in any order and on any number of threads", async () => {
    const made = looseRays(2000);
    const reversed = rays(2000, (index) => [...made.subarray(8 * (1999 - index), 8 * (2000 - index))]);
    const [first, second] = [
      await buildTree(scene, { builder, lazyDepth: 0 }),
      await buildTree(scene, { builder, lazyDepth: 0 }),
    ];
    const totals = [await trace(first, made, { threads: 1 }), await trace(second, reversed, { threads: 4 })];
    const built = first.stats().nodes - first.stats().pendingNodes;
    expect(totals.map((traced) => traced.stats().expansions)).toEqual([built, built]);
    await expectSameTree(second, first);
    expect((await trace(second, made)).stats().expansions).toBe(0);
  });
});

describe("lazy refinement", () => {
  test.each([1, 2, 3])("changes no hit in medley %d", async (seed) => {
    const scene = medley(seed);
    await expectAllAgree(scene, hardRays(scene.triangles(), 60), refiningVariants);
  });

  test("refines only what rays enter: a heightfield to tiles, and a tile to triangles", async () => {
    const creature = {
      kind: "subdivision",
      ...octahedron,
      levels: 9,
      transform: { translate: [5, 0, 0] },
    } as const;
    const scene = createScene({ shapes: [hills(100, 100, seeded(1)), creature] });
    for (const { name, options } of refiningVariants) {
      const tree = await buildTree(scene, options);
      expect(tree.stats(), name).toMatchObject({ refinedShapes: 0, unrefinedShapes: 2 });
      const { triangle } = await trace(tree, Float32Array.from(ray([50.75 / 99, 70.25 / 99, 1], [0, 0, -1])));
      expect(triangle[0], name).toBe(2 * (70 * 99 + 50));
      expect(tree.stats().refinedShapes, name).toBe(2);
      expect(tree.stats().references, name).toBeLessThan(10_000);
    }
  });

  test("gives the same counts and the same tree, whether rays or `expand` do it, on any threads", async () => {
    const [scene, made] = [medley(4), looseRays(1500)];
    for (const { name, options } of refiningVariants) {
      const [early, late] = [await buildTree(scene, options), await buildTree(scene, options)];
      await early.expand({ threads: 1 });
      expectSameColumns(
        await trace(late, made, { threads: 3 }),
        await trace(early, made, { threads: 1 }),
        name,
      );
      await late.expand({ threads: 3 });
      await expectSameTree(late, early, name);
      expect(late.stats(), name).toMatchObject({ pendingNodes: 0, unrefinedShapes: 0 });
    }
  });
});
