import { describe, test } from "vitest";
import { type Scene, sceneFromTriangles } from "../../src/scene/index.js";
import { trace } from "../../src/trace/index.js";
import { buildTree, type TreeOptions } from "../../src/tree/index.js";
import { looseRays } from "../trace/rays.js";
import { bruteForce, expectSameColumns, expectSameHits, expectSameTree, expectValid } from "./checks.js";
import { soup } from "./shapes.js";
import { eagerVariants, plainVariants, takes } from "./variants.js";

const made = looseRays(1000);

async function expectSameOnThreads(scene: Scene, options: TreeOptions, threads: number) {
  const alone = await buildTree(scene, { ...options, threads: 1 });
  const expected = await trace(alone, made, { threads: 1 });
  const shared = await buildTree(scene, { ...options, threads });
  expectSameColumns(await trace(shared, made, { threads }), expected);
  await shared.expand({ threads });
  await alone.expand({ threads: 1 });
  await expectSameTree(shared, alone);
  return shared;
}

describe("the tree and its counters are the same for any number of threads", () => {
  const scene = sceneFromTriangles(soup(9000, 1, 0.005));

  test.each(eagerVariants.filter(({ options }) => options.arity !== 4 && !options.mailbox))(
    "$name",
    async ({ options }) => {
      await expectValid(await expectSameOnThreads(scene, options, 3));
    },
  );

  test("more threads than cores", async () => {
    await expectSameOnThreads(scene, { builder: "kd", lazyDepth: 0 }, 12);
  });
});

describe("where threads share the work of one node", () => {
  const scene = sceneFromTriangles(soup(140_000, 2, 0.002));
  const few = made.subarray(0, 8 * 60);
  const expected = bruteForce(scene, few);

  // Large leaves keep the test to the upper levels, which are the ones that differ from a small scene's.
  test.each(plainVariants)("$name", async ({ options }) => {
    const { builder = "binned" } = options;
    const coarse: TreeOptions = { ...options, maxLeafSize: 4096 };
    if (takes(builder, "traversalCost") && !takes(builder, "emptyBonus")) coarse.traversalCost = 1e6;
    expectSameHits(await trace(await expectSameOnThreads(scene, coarse, 3), few), await expected);
    if (takes(builder, "lazyDepth")) await expectSameOnThreads(scene, { ...coarse, lazyDepth: 0 }, 3);
  });
});
