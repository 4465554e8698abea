import { describe, expect, test } from "vitest";
import { sceneFromTriangles } from "../../src/scene/index.js";
import { trace } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { expectSameColumns, repeatable } from "../tree/checks.js";
import { closedBall, join, soup } from "../tree/shapes.js";
import { eagerVariants, variant, variants } from "../tree/variants.js";
import { plainWalks } from "./plain-walk.js";
import { hardRays, looseRays } from "./rays.js";

const floats = join(soup(250, 3, 0.1), closedBall(2, 0.6));
const scene = sceneFromTriangles(floats);

describe("counters equal those of a plain traversal", () => {
  const rays = looseRays(120);
  for (let ray = 0; ray < 120; ray += 3) [rays[8 * ray + 3], rays[8 * ray + 7]] = [0.25, 0.875];

  test.each([variant({ builder: "none" }), ...eagerVariants])("$name", async ({ options }) => {
    const tree = await buildTree(scene, options);
    for (const settings of [
      { query: "closest", earlyExit: true },
      { query: "closest", earlyExit: false },
      { query: "any", earlyExit: true },
    ] as const) {
      const traced = await trace(tree, rays, settings);
      const walks = [...(await plainWalks(tree, rays, settings)).entries()].filter(
        ([, walk]) => !walk.doubtful,
      );
      expect(walks.length).toBeGreaterThan(100);
      for (const name of repeatable) {
        expect(
          walks.map(([ray]) => traced[name][ray]),
          `${name}, ${JSON.stringify(settings)}`,
        ).toEqual(walks.map(([, walk]) => walk[name as keyof typeof walk]));
      }
      expect(traced.stats().expansions).toBe(0);
    }
  });
});

describe("scaling by a power of two changes no counter", () => {
  const rays = hardRays(floats, 40);
  test.each(variants)("$name", async ({ name, options }) => {
    const expected = await trace(await buildTree(scene, options), rays);
    for (const factor of [2 ** -20, 2 ** 20]) {
      const tree = await buildTree(sceneFromTriangles(floats.map((value) => factor * value)), options);
      const scaled = rays.map((value, at) => (at % 4 === 3 ? value : factor * value));
      expectSameColumns(await trace(tree, scaled), expected, `${name} x ${factor}`);
    }
  });
});
