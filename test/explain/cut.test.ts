import { expect, test } from "vitest";
import { cutLongTriangles, sceneHealth } from "../../src/explain/index.js";
import { cross, length, subtract, vertexAt } from "../../src/scene/vector.js";
import { mixed, rigging, rowsOf, withSlivers } from "./scenes.js";

const cornersOf = (scene) =>
  Array.from({ length: scene.triangleCount }, (_, at) =>
    [0, 1, 2].map((corner) => vertexAt(scene.triangle(at), corner)),
  );
const only = (scene, name) => scene.without(new RegExp(`^(?!${name}$)`));
const areaOf = (scene) =>
  cornersOf(scene).reduce((sum, [a, b, c]) => sum + length(cross(subtract(b, a), subtract(c, a))) / 2, 0);

test("pieces fit their size and cover the same area, and the rest is kept", async () => {
  const scene = withSlivers(mixed);
  const cut = await cutLongTriangles(scene, { size: 0.5 });
  const pieces = only(cut, "slivers");
  const sides = cornersOf(pieces).flatMap(([a, b, c]) =>
    [subtract(a, b), subtract(b, c), subtract(c, a)].flat(),
  );
  expect(Math.max(...sides.map(Math.abs))).toBeLessThan(0.5001);
  expect(areaOf(pieces) / areaOf(only(scene, "slivers"))).toBeCloseTo(1, 3);
  expect(areaOf(cut) / areaOf(scene)).toBeCloseTo(1, 4);
  expect(only(cut, "ground").hash()).toBe(only(scene, "ground").hash());
  expect(cut.objects.map(({ name }) => name)).toEqual(scene.objects.map(({ name }) => name));
  expect(cut.camera()).toEqual(scene.camera());
});

test("by default it leaves no long diagonal", async () => {
  const problemsOf = async (scene) => rowsOf(await sceneHealth(scene)).map(({ problem }) => problem);
  expect(await problemsOf(rigging)).toContain("long diagonal");
  expect(await problemsOf(await cutLongTriangles(rigging))).not.toContain("long diagonal");
});

test("refuses a size that makes too many pieces", async () => {
  await expect(cutLongTriangles(rigging, { size: 1e-9 })).rejects.toThrow("Give a larger one");
  await expect(cutLongTriangles(rigging, { size: 0 })).rejects.toThrow("size");
});
