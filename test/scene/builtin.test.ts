import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { boundsOf } from "../../src/scene/bounds.js";
import { loadScene } from "../../src/scene/index.js";
import { render } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { areaVectors } from "./formats/files.js";
import { inThrees } from "./plain-loop.js";
import { isClosed } from "./surface.js";

const only = (scene, name) =>
  scene.without(...scene.objects.map((object) => object.name).filter((other) => other !== name));

describe.each([
  ["cornell-box", 100, 0.1, "09e3034a45b9e2dc"],
  ["voxel-city", 1000, 0.4, "482e85e8a93b1b6e"],
  ["courtyard", 10_000, 0.001, "0bb313bea036f976"],
  ["meadow", 5000, 0.15, "9b8f7d58d385891c"],
])("%s", (name, least, tolerance, hash) => {
  test("has the same bits on every machine", async () => {
    expect((await loadScene(name)).hash().slice(0, 16)).toBe(hash);
  });

  test("has about the size asked for, and changes with the seed", async () => {
    const sizes = fc.oneof(fc.constant(least), fc.integer({ min: least, max: 30 * least }));
    const sized = fc.asyncProperty(sizes, fc.nat(1000), async (triangles, seed) => {
      const scene = await loadScene(name, { triangles, seed });
      expect(Math.abs(scene.triangleCount / triangles - 1)).toBeLessThan(tolerance);
    });
    await fc.assert(sized, { seed: 7, numRuns: 12 });
    const [first, second] = await Promise.all(
      [1, 2].map((seed) => loadScene(name, { triangles: 20_000, seed })),
    );
    expect(first.hash()).not.toBe(second.hash());
  });

  test("refuses a size that it cannot make, and a misspelt option", async () => {
    await expect(loadScene(name, { triangles: least - 1 })).rejects.toThrow(`>=${least}`);
    await expect(loadScene(name, { triangles: 1e9 })).rejects.toThrow(/"triangles".*<=/);
    await expect(loadScene(name, { triangle: 1e5 })).rejects.toThrow(/Did you mean "triangles"/);
  });
});

test("the courtyard rewards spatial splits, and more so when it is rotated", async () => {
  const upright = await loadScene("courtyard", { triangles: 40_000 });
  const gain = async (scene) => {
    const testsWith = async (builder) =>
      (await render(await buildTree(scene, { builder }), { width: 48, height: 32 })).stats().testsPerRay;
    return (await testsWith("binned")) / (await testsWith("sbvh"));
  };
  const [before, after] = [await gain(upright), await gain(upright.rotate({ y: 45, z: 30 }))];
  expect(before).toBeGreaterThan(1.3);
  expect(after).toBeGreaterThan(before);
});

test("the Cornell box's knot is closed", async () => {
  expect(isClosed(only(await loadScene("cornell-box", { triangles: 5000 }), "knot").triangles())).toBe(true);
});

test("the whole dragon stands on the floor, inside the box", async () => {
  const dragon = only(await loadScene("cornell-dragon"), "dragon");
  const { min, max } = dragon.bounds();
  expect(dragon.triangleCount).toBe(871_414);
  expect(min[1]).toBeCloseTo(0, 2);
  expect(Math.max(-min[0], max[0], max[1] - 1, -min[2], max[2])).toBeLessThan(1);
});

test("every triangle of the voxel city is half the face of a unit cube", async () => {
  const triangles = (await loadScene("voxel-city", { triangles: 20_000 })).triangles();
  expect(triangles.every(Number.isInteger)).toBe(true);
  const kinds = new Set(areaVectors(triangles).map((normal) => String(normal.map(Math.abs).sort())));
  expect([...kinds]).toEqual(["0,0,0.5"]);
});

test("the courtyard has hundreds of long diagonal triangles among tiny leaves", async () => {
  const scene = await loadScene("courtyard", { triangles: 100_000 });
  const extents = Array.from({ length: scene.triangleCount }, (_, i) => {
    const [a, b, c] = inThrees(scene.triangle(i));
    return a.map((x, axis) => Math.max(x, b[axis], c[axis]) - Math.min(x, b[axis], c[axis]));
  });
  expect(extents.filter(([x, , z]) => x > 5 && z > 5).length).toBeGreaterThan(500);
  expect(extents.filter((extent) => Math.max(...extent) < 0.3).length).toBeGreaterThan(50_000);
});

test("the meadow is a heightfield under thousands of instances of a few plants", async () => {
  const { placements } = await loadScene("meadow");
  const plants = placements.filter((placement) => placement.transform);
  expect(plants.length).toBeGreaterThan(2000);
  expect(new Set(plants.map((plant) => plant.geometries)).size).toBeLessThanOrEqual(12);
  expect(placements.find(({ name }) => name === "terrain").geometries[0].kind).toBe("heightfield");
});

describe("herd", () => {
  const elephantsOf = (scene) => scene.placements.filter(({ name }) => name.startsWith("elephant"));

  test("is four separate subdivision surfaces, with the same bits on every machine", async () => {
    const herd = await loadScene("herd");
    const sizes = elephantsOf(herd).map(({ geometries, triangleCount }) => [
      geometries[0].kind,
      triangleCount,
    ]);
    expect(sizes).toEqual(Array(4).fill(["subdivision", 33_536]));
    expect(herd.triangleCount).toBe(4 * 33_536 + 6);
    expect(herd.hash().slice(0, 16)).toBe("3f116fa6ed1fad05");
  });

  test.each(["kd", "binned"])(
    "with %s, the hidden view refines no elephant, and the visible one all",
    async (builder) => {
      const tree = await buildTree(await loadScene("herd", { triangles: 2000 }), {
        builder,
        lazyRefinement: true,
      });
      await render(tree, { width: 128, height: 72, camera: "hidden" });
      expect(tree.stats().unrefinedShapes).toBe(4);
      await render(tree, { width: 64, height: 64, camera: "visible" });
      expect(tree.stats().unrefinedShapes).toBe(0);
    },
  );

  test("from the hidden view, a wall stands before every corner of every elephant's box", async () => {
    for (let seed = 0; seed < 20; seed++) {
      const herd = await loadScene("herd", { seed });
      const { eye } = herd.camera("hidden");
      const walls = [
        ["side wall", 0],
        ["back wall", 2],
      ].map(([name, axis]) => ({ axis, ...only(herd, name).bounds() }));
      const isHidden = (point) =>
        walls.some(({ axis, min, max }) => {
          const t = (min[axis] - eye[axis]) / (point[axis] - eye[axis]);
          const crossing = eye.map((x, i) => x + t * (point[i] - x));
          return t > 0 && t < 1 && crossing.every((x, i) => i === axis || (min[i] <= x && x <= max[i]));
        });
      const { min, max } = boundsOf(elephantsOf(herd));
      for (let corner = 0; corner < 8; corner++) {
        expect(isHidden(min.map((low, axis) => (corner & (1 << axis) ? max[axis] : low)))).toBe(true);
      }
    }
  });
});
