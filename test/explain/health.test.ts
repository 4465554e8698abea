import fc from "fast-check";
import { expect, test } from "vitest";
import { sceneHealth } from "../../src/explain/index.js";
import { createScene, sceneFromTriangles } from "../../src/scene/index.js";
import { closedBall } from "../tree/shapes.js";
import { corner, mesh, rowsOf } from "./scenes.js";

const sick = createScene({
  shapes: [
    mesh("floor", corner(0, 0, 0, 100)),
    mesh("flat", [1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 2, 2, 2, 7, 7, 7]),
    mesh("tile", corner(0, 0, 1)),
    mesh("copy", [-0, 1, 1, 1, -0, 1, 0, 0, 1]),
    mesh("cable", [0, 0, 0, 90, 90, 50, 90, 90.1, 50]),
    mesh("straight beam", [0, 5, 5, 90, 5, 5, 90, 5.1, 5]),
    mesh("short splinter", [0, 0, 0, 1, 1, 1, 1, 1.001, 1]),
  ],
});

test.each([1, 2 ** -30, 2 ** 40])("finds each problem, and only those, at scale %d", async (scale) => {
  expect(rowsOf(await sceneHealth(sick.scale(scale)))).toEqual([
    { problem: "degenerate", object: "flat", triangles: 2, example: 1 },
    { problem: "duplicate", object: "copy", triangles: 1, example: 4 },
    { problem: "huge", object: "floor", triangles: 1, example: 0 },
    { problem: "long diagonal", object: "cable", triangles: 1, example: 5 },
  ]);
});

test("a clean mesh and an empty scene have no rows", async () => {
  for (const triangles of [closedBall(8), []])
    expect((await sceneHealth(sceneFromTriangles(triangles))).numRows).toBe(0);
});

test("counts duplicates as a set of corners does", async () => {
  const point = fc.tuple(fc.nat(1), fc.nat(1), fc.nat(1));
  const property = fc.asyncProperty(
    fc.array(fc.tuple(point, point, point), { maxLength: 80, size: "max" }),
    async (list) => {
      const distinct = new Set(list.map((corners) => corners.map(String).sort().join(" ")));
      const rows = rowsOf(await sceneHealth(sceneFromTriangles(list.flat(2))));
      expect(rows.find(({ problem }) => problem === "duplicate")?.triangles ?? 0).toBe(
        list.length - distinct.size,
      );
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 50 });
});
