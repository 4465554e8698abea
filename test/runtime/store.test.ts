import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { InterruptError } from "../../src/runtime/errors.js";
import { type Progress, progressEvents } from "../../src/runtime/progress.js";
import { sceneFromTriangles } from "../../src/scene/index.js";
import { render, trace } from "../../src/trace/index.js";
import { buildTree, type TreeOptions } from "../../src/tree/index.js";
import { looseRays } from "../trace/rays.js";
import {
  bruteForce,
  expectSameColumns,
  expectSameHits,
  expectSameTree,
  expectValid,
} from "../tree/checks.js";
import { medley } from "../tree/composed.js";
import { soup } from "../tree/shapes.js";
import { plainVariants, variant, variants } from "../tree/variants.js";

const made = looseRays(600);
const scene = medley(2);

describe("trees take turns in one workspace", () => {
  test("each survives being copied out and in, as it grows", async () => {
    const expected = await bruteForce(scene, made);
    const among = variants.filter(({ options }) => options.arity !== 4 && !options.optimize);
    const trees = [];
    for (const { options } of among) trees.push(await buildTree(scene, options));
    for (const count of [3, 30]) for (const tree of trees) await trace(tree, made.subarray(0, 8 * count));
    for (const [index, { name, options }] of among.entries()) {
      const undisturbed = await buildTree(scene, options);
      await trace(undisturbed, made.subarray(0, 8 * 30));
      await expectSameTree(trees[index], undisturbed, name);
      expectSameHits(await trace(trees[index], made), expected, name);
      for (const tree of [undisturbed, trees[index]]) await tree.expand();
      await expectSameTree(trees[index], undisturbed, name);
    }
  });

  test("builds, traces and statistics may all be asked for at once", async () => {
    const options: TreeOptions[] = [
      ...plainVariants.map((each) => each.options),
      { lazyDepth: 0, lazyRefinement: true },
    ];
    const run = async (each: TreeOptions, seed: number) => {
      const tree = await buildTree(medley(seed), each);
      const [traced, frame] = await Promise.all([trace(tree, made), render(tree, { width: 20, height: 20 })]);
      return { traced, frame, stats: tree.stats(), rays: frame.rays() };
    };
    const together = await Promise.all(options.map(run));
    for (const [seed, each] of options.entries()) {
      const alone = await run(each, seed);
      expectSameColumns(together[seed].traced, alone.traced);
      expectSameColumns(together[seed].frame, alone.frame);
      expect(together[seed].stats).toEqual(alone.stats);
      expect(together[seed].rays).toEqual(alone.rays);
    }
  });

  test("statistics read while a lazy tree grows are not kept", async () => {
    const large = sceneFromTriangles(soup(20_000));
    const tree = await buildTree(large, { lazyDepth: 0 });
    const reader = setInterval(() => tree.stats(), 1);
    await tree.expand().finally(() => clearInterval(reader));
    expect(tree.stats()).toEqual((await buildTree(large)).stats());
  });

  test("a disposed tree says so, and leaves its frames and other trees alone", async () => {
    const [kept, tree] = [await buildTree(scene), await buildTree(scene)];
    const traced = await trace(tree, made);
    const waiting = trace(tree, made);
    tree.dispose();
    tree.dispose();
    await expect(waiting).rejects.toThrow(/disposed/);
    for (const use of [() => tree.nodes(), () => tree.expand(), () => render(tree)]) {
      await expect(async () => use()).rejects.toThrow(/disposed/);
    }
    expectSameColumns(traced, await trace(kept, made));
  });
});

describe("an AbortSignal", () => {
  const large = sceneFromTriangles(soup(30_000, 1, 0.01));

  test("that is already aborted starts nothing", async () => {
    const signal = AbortSignal.abort();
    const tree = await buildTree(scene, { lazyDepth: 0 });
    for (const work of [
      () => buildTree(scene, { signal }),
      () => render(tree, { signal }),
      () => tree.expand({ signal }),
    ]) {
      await expect(work()).rejects.toThrow(InterruptError);
    }
    expect(tree.stats().nodes).toBe(1);
  });

  test("stops its own work only, whether that runs or waits", async () => {
    const slow = await buildTree(large, { builder: "none" });
    const [running, waiting] = [new AbortController(), new AbortController()];
    const endless = render(slow, { width: 4096, height: 1024, signal: running.signal });
    const behind = buildTree(scene, { signal: waiting.signal });
    const other = bruteForce(scene, made);
    await setTimeout(20);
    waiting.abort();
    running.abort();
    await Promise.all([endless, behind].map((work) => expect(work).rejects.toThrow(InterruptError)));
    expectSameColumns(await other, await bruteForce(scene, made));
  });

  test.each([
    variant({ builder: "binned", lazyDepth: 0, maxLeafSize: 1 }),
    variant({ builder: "kd", lazyDepth: 0, maxDepth: 14 }),
    variant({ builder: "kd-exact", lazyDepth: 0, maxDepth: 10, lazyRefinement: true }),
    variant({ builder: "ploc", arity: 4, lazyRefinement: true }),
  ])("leaves $name whole, wherever it stops rays or `expand`", async ({ options }) => {
    const source = large.merge(scene);
    const [tree, undisturbed] = [await buildTree(source, options), await buildTree(source, options)];
    let stopped = 0;
    for (let attempt = 0; attempt < 8; attempt++) {
      const work = { signal: AbortSignal.timeout(1 + attempt), threads: 3 };
      await (attempt % 3 === 2 ? tree.expand(work) : trace(tree, made, work)).catch((error) => {
        expect(error).toBeInstanceOf(InterruptError);
        stopped++;
      });
    }
    expect(stopped).toBeGreaterThan(0);
    expectSameColumns(await trace(tree, made), await trace(undisturbed, made));
    for (const each of [tree, undisturbed]) await each.expand();
    await expectSameTree(tree, undisturbed);
    await expectValid(tree);
  });
});

test("a render reports its progress, from no rays to all", async () => {
  const tree = await buildTree(scene);
  const seen: Progress[] = [];
  const listen = (progress: Progress) => seen.push({ ...progress });
  progressEvents.on("progress", listen);
  await render(tree, { width: 30, height: 20 }).finally(() => progressEvents.off("progress", listen));
  expect(seen[0]).toMatchObject({ done: 0, total: 600, unit: "rays", finished: false });
  expect(seen.at(-1)).toMatchObject({ done: 600, finished: true });
});
