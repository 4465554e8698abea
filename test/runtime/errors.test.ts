import { describe, expect, test } from "vitest";
import { RaycostError } from "../../src/runtime/errors.js";
import { unknownName } from "../../src/runtime/options.js";
import { createScene, sceneFromTriangles } from "../../src/scene/index.js";
import { render, trace } from "../../src/trace/index.js";
import { builders, buildTree } from "../../src/tree/index.js";
import { looseRays, ray } from "../trace/rays.js";
import { closedCube, soup } from "../tree/shapes.js";
import { builderNames, takes } from "../tree/variants.js";

const scene = sceneFromTriangles(soup(20));

async function expectRefusal(work: Promise<unknown>, message: RegExp): Promise<void> {
  await expect(work).rejects.toThrow(RaycostError);
  await expect(work).rejects.toThrow(message);
}

describe("options", () => {
  test.each<[unknown, RegExp]>([
    [{ builder: "sbhv" }, /"sbhv".*Did you mean "sbvh"/],
    [{ traversalcost: 2 }, /"traversalcost".*Did you mean "traversalCost"/],
    [{ thread: 2 }, /"thread".*Did you mean "threads"/],
    [{ alpha: 0.1 }, /binned option "alpha".*is for: sbvh/],
    [{ builder: "sbvh", cost: () => 1 }, /sbvh option "cost". "cost" is for: binned, kd/],
    [{ arity: 3 }, /"arity": 3/],
    [{ arity: "4" }, /"arity": '4'/],
    [{ bins: 1 }, /"bins": 1/],
    [{ bins: 257 }, /"bins": 257/],
    [{ maxLeafSize: 1.5 }, /"maxLeafSize": 1.5/],
    [{ traversalCost: NaN }, /"traversalCost": NaN/],
    [{ intersectionCost: 0 }, /"intersectionCost": 0/],
    [{ lazyDepth: -1 }, /"lazyDepth": -1/],
    [{ lazyDepth: Infinity }, /"lazyDepth": Infinity.*"all"/],
    [{ lazyDepth: 0, arity: 4 }, /"lazyDepth" does not go with "arity" 4/],
    [{ lazyDepth: 0, optimize: true }, /"lazyDepth" does not go with "optimize"/],
    [{ cost: () => 1, traversalCost: 2 }, /"traversalCost" does not go with a "cost" function/],
    [{ builder: "kd", cost: () => 1, emptyBonus: 0 }, /"emptyBonus" does not go with a "cost" function/],
    [{ threads: 0 }, /"threads": 0/],
    [{ threads: 64 }, /"threads": 64/],
    [{ signal: {} }, /"signal".*AbortSignal/],
    ["sbvh", /buildTree options: 'sbvh'/],
    [null, /buildTree options: null/],
  ])("buildTree refuses %o", (options, message) =>
    expectRefusal(buildTree(scene, options as never), message),
  );

  test("no builder ignores an option of another", async () => {
    const all = new Set(builderNames.flatMap((builder) => Object.keys(builders[builder].options.shape)));
    for (const builder of builderNames) {
      for (const option of [...all].filter((each) => !takes(builder, each))) {
        await expectRefusal(buildTree(scene, { builder, [option]: 1 }), new RegExp(`"${option}" is for`));
      }
    }
  });

  test("a tree shows its options with their defaults, and undefined asks for the default", async () => {
    const { options } = await buildTree(scene, { bins: undefined, alpha: undefined, threads: 1 });
    expect(options).toMatchObject({
      builder: "binned",
      arity: 2,
      traversalCost: 1,
      intersectionCost: 1,
      lazyDepth: "all",
    });
    expect(options).not.toHaveProperty("threads");
  });

  test("trace, render, expand and stats name what is wrong", async () => {
    const tree = await buildTree(scene);
    await expectRefusal(trace(tree, looseRays(1), { query: "closet" as never }), /Did you mean "closest"/);
    await expectRefusal(trace(tree, looseRays(1), { querry: "any" } as never), /Did you mean "query"/);
    await expectRefusal(render(tree, { widht: 9 } as never), /Did you mean "width"/);
    await expectRefusal(render(tree, { height: 0 }), /"height": 0/);
    await expectRefusal(render(tree, { camera: "nowhere" }), /"nowhere"/);
    await expectRefusal(tree.expand({ thread: 1 } as never), /Did you mean "threads"/);
    expect(() => tree.stats({ traversal: 2 } as never)).toThrow(/Did you mean "traversalCost"/);
  });
});

test("a misspelt name among thousands gets the nearest, and a short list", () => {
  const names = Array.from({ length: 5000 }, (_, index) => `chair ${index}`);
  const { message } = unknownName("object", "chiar 4321", names);
  expect(message).toMatch(/Did you mean "chair 4321".*chair 19, and 4,980 more\.$/);
});

test("a missing await is pointed out", async () => {
  const promised = buildTree(scene) as never;
  await expectRefusal(render(promised), /await missing/);
  await expectRefusal(trace(promised, looseRays(1)), /await missing/);
  await expectRefusal(buildTree(Promise.resolve(scene) as never), /await missing/);
});

describe("rays", () => {
  test("an array that is filled again is noticed, before the trace or after it", async () => {
    const [tree, made] = [await buildTree(scene), looseRays(1000)];
    const [done, waiting] = [await trace(tree, made), trace(tree, made)];
    for (let at = 0; at < made.length; at += 8) made[at] += 1;
    await expectRefusal(waiting, /changed since trace was called/);
    expect(() => done.rays()).toThrow(/changed since trace was called/);
  });

  test.each([
    ["a NaN origin", ray([0, NaN, 0], [1, 0, 0])],
    ["an origin past the limit", ray([0, 0, 2e37], [1, 0, 0])],
    ["no direction", ray([0, 0, 0], [0, -0, 0])],
    ["an infinite direction", ray([0, 0, 0], [Infinity, 0, 0])],
    ["a NaN tMin", ray([0, 0, 0], [1, 0, 0], NaN)],
    ["a NaN tMax", ray([0, 0, 0], [1, 0, 0], 0, NaN)],
  ])("the first ray with %s is named, on any number of threads", async (_name, bad) => {
    const tree = await buildTree(sceneFromTriangles(soup(5000)), { builder: "none" });
    const made = looseRays(1000);
    for (let index = 255; index < 1000; index++) made.set(bad, 8 * index);
    await expectRefusal(trace(tree, made, { threads: 4 }), /^Ray 255 is not valid/);
    expect((await trace(tree, made.subarray(0, 8 * 255))).t).toHaveLength(255);
  });

  test.each<[unknown, RegExp]>([
    [new Float32Array(6), /eight floats.*not 6 floats/],
    [new Float64Array(8), /not Float64Array/],
    [ray([0, 0, 0], [1, 0, 0]), /not Array/],
    [undefined, /not undefined/],
  ])("%o is refused", async (rays, message) =>
    expectRefusal(trace(await buildTree(scene), rays as never), message),
  );
});

describe("limits", () => {
  test("a billion instanced triangles are refused flat, and traced lazily", async () => {
    const shapes = [{ kind: "mesh", positions: closedCube(100) }] as const;
    const crowd = createScene({
      shapes: Array.from({ length: 10_000 }, (_, x) => ({
        kind: "instance",
        shapes,
        transform: { translate: [9 * x, 0, 0] },
      })),
    });
    for (const builder of builderNames) {
      await expectRefusal(
        buildTree(crowd, { builder }),
        /1,200,000,000 triangles.*at most [\d,]+\. .*lazyRefinement/,
      );
    }
    const tree = await buildTree(crowd, { lazyRefinement: true, lazyDepth: 0 });
    const { t, triangle } = await trace(tree, Float32Array.from(ray([9 * 9999, 0, -5], [0, 0, 1])));
    expect([t[0], Math.floor(triangle[0] / 120_000)]).toEqual([4, 9999]);
  });

  test("a frame of too many pixels", async () => {
    await expectRefusal(
      render(await buildTree(scene), { width: 65_536, height: 65_536 }),
      /at most 67,108,864/,
    );
  });

  test("a scene too far away", () =>
    expectRefusal(buildTree(scene.translate([2e37, 0, 0])), /limit is 1e\+37/));
});
