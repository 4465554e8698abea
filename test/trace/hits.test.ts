import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sceneFromTriangles } from "../../src/scene/index.js";
import { render, trace } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { bruteForce, expectAllAgree, expectSameColumns } from "../tree/checks.js";
import { medley } from "../tree/composed.js";
import {
  closedBall,
  closedCube,
  cornersOf,
  join,
  lattice,
  point,
  scatter,
  seeded,
  soup,
  triangles,
} from "../tree/shapes.js";
import { anyVariant, plainVariants, variants } from "../tree/variants.js";
import { meetPlane } from "./plain-walk.js";
import { hardRays, looseRays, ray, rays } from "./rays.js";

/** Every float is a whole multiple of 2^-149. */
const whole = (floats: ArrayLike<number>) => Array.from(floats, (value) => BigInt(value * 2 ** 149));
const minus = (a: bigint[], b: bigint[]) => a.map((value, axis) => value - b[axis]);
const triple = (p: bigint[], q: bigint[], r: bigint[]) =>
  p[0] * (q[1] * r[2] - q[2] * r[1]) +
  p[1] * (q[2] * r[0] - q[0] * r[2]) +
  p[2] * (q[0] * r[1] - q[1] * r[0]);

/** Cramer's rule in whole numbers. Infinity for a miss. */
function trueDistance([a, b, c]: bigint[][], origin: bigint[], direction: bigint[]): number {
  const [first, second, offset] = [minus(b, a), minus(c, a), minus(origin, a)];
  const determinant = triple(direction, first, second);
  const sign = determinant < 0n ? -1n : 1n;
  const [u, v] = [sign * triple(direction, offset, second), sign * triple(direction, first, offset)];
  if (determinant === 0n || u < 0n || v < 0n || u + v > sign * determinant) return Infinity;
  return -Number(triple(offset, first, second)) / Number(determinant);
}

const stretched = (floats: Float32Array) =>
  sceneFromTriangles(floats).rotate({ y: 45, z: 1e-5 }).scale([1, 1e-6, 1e3]).triangles();

describe("brute force", () => {
  test("finds the nearest of the hits that plane geometry gives", async () => {
    const [floats, loose] = [soup(60, 2, 0.3), looseRays(200)];
    const traced = await bruteForce(sceneFromTriangles(floats), loose);
    for (let index = 0; index < 200; index++) {
      const [origin, direction] = [0, 4].map((at) => point((axis) => loose[8 * index + at + axis]));
      const distances = Array.from({ length: 60 }, (_, triangle) => {
        const { t, inside } = meetPlane(cornersOf(floats, triangle), origin, direction);
        return inside >= 0 && t >= 0 ? Math.fround(t) : Infinity;
      });
      const nearest = Math.min(...distances);
      expect(traced.t[index]).toBe(nearest);
      expect(traced.triangle[index]).toBe(nearest < Infinity ? distances.indexOf(nearest) : -1);
    }
    expect(traced.stats().hits).toBeGreaterThan(50);
  });

  test.each([
    ["loose triangles", soup(8)],
    ["a lattice", lattice(12, 3, 1)],
    [
      "a tilted cube far away",
      sceneFromTriangles(closedCube(1)).rotate([10, 20, 30]).translate([1e5, 0, 0]).triangles(),
    ],
    ["slivers", stretched(closedCube(1))],
  ])("equals exact arithmetic at edges and in the planes of %s", async (_name, floats) => {
    const hard = hardRays(floats, 100).map(
      (value, at) => [value, -Infinity, value, Infinity][at % 4 === 3 ? (at % 8) >> 1 : 0],
    );
    const traced = await trace(await buildTree(sceneFromTriangles(floats), { builder: "none" }), hard);
    const exact = Array.from({ length: floats.length / 9 }, (_, index) =>
      cornersOf(floats, index).map(whole),
    );
    for (let index = 0; index < traced.t.length; index++) {
      const [origin, direction] = [0, 4].map((at) => hard.subarray(8 * index + at, 8 * index + at + 3));
      const distances = exact.map((corners) => trueDistance(corners, whole(origin), whole(direction)));
      expect(traced.triangleHits[index], `ray ${index}`).toBe(distances.filter(Number.isFinite).length);
      const nearest = Math.min(...distances);
      if (nearest === Infinity) continue;
      const slack = 1e-7 * Math.abs(nearest) + 1e-9 / Math.hypot(...direction);
      expect(Math.abs(traced.t[index] - nearest), `ray ${index}`).toBeLessThanOrEqual(slack);
    }
  });
});

describe("every tree finds what brute force finds", () => {
  test("for any options, and any placement of the scene", async () => {
    const makers = [
      (seed: number) => sceneFromTriangles(soup(1 + (seed % 200), seed)),
      (seed: number) => sceneFromTriangles(lattice(1 + (seed % 200), seed)),
      () => sceneFromTriangles(closedCube(3)),
      (seed: number) => medley(seed, 4),
    ];
    const placement = fc.record({
      rotation: fc.constantFrom({}, { y: 45 }, { x: 45, y: 90 }, { z: 1e-5 }, { x: 17, y: -63, z: 101 }),
      offset: fc.constantFrom(0, 3, 1e5),
      scale: fc.constantFrom<number | number[]>(1, 0.1, 1e-6, 1e6, [1, 1e-6, 1e3]),
    });
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...makers),
        fc.nat(),
        placement,
        fc.array(anyVariant, { minLength: 4, maxLength: 4 }),
        async (make, seed, { rotation, offset, scale }, among) => {
          const scene = make(seed)
            .rotate(rotation)
            .translate([offset, -offset / 3, 0])
            .scale(scale);
          await expectAllAgree(scene, hardRays(scene.triangles(), 30, seed), among);
        },
      ),
      { seed: 1, numRuns: 60, endOnFailure: true },
    );
  });

  test("for rays that graze slivers", async () => {
    const floats = stretched(join(closedCube(3), closedBall(2)));
    await expectAllAgree(sceneFromTriangles(floats), hardRays(floats, 300), plainVariants);
  });

  test.each([1e-30, 1, 1e30])(
    "for the longest and shortest directions, in a scene of size %d",
    async (size) => {
      const scene = medley(3, 4).scale(size);
      const extreme = hardRays(scene.triangles(), 20);
      for (let index = 0; index < extreme.length / 8; index++) {
        const direction = extreme.subarray(8 * index + 4, 8 * index + 7);
        const factor = [3e38, 1e30, 1e-30, 1e-39, 1e-44][index % 5] / Math.max(...direction.map(Math.abs));
        direction.set(direction.map((value) => value * factor));
      }
      const among = variants.filter(
        ({ options }) => options.builder === "binned" || options.builder === "kd",
      );
      const { t } = await expectAllAgree(scene, extreme, among);
      expect(t).not.toContain(-Infinity);
    },
  );
});

describe("on three walls at z = -1, 1 and 2, each listed twice", () => {
  const walls = triangles(6, (index) =>
    [
      [-1, -1],
      [3, -1],
      [-1, 3],
    ].map((corner) => [...corner, [2, 1, -1][index % 3]]),
  );

  test.each([
    ["the nearest wins, and of equals the lowest index", ray([0, 0, 0], [0, 0, 1]), 1, 1],
    ["distance is in lengths of the direction", ray([0, 0, 0], [0, 0, 8]), 0.125, 1],
    ["back faces are hit", ray([0, 0, 3], [-0, -0, -0.5]), 2, 0],
    ["tMin is included", ray([0, 0, 0], [0, 0, 1], 1), 1, 1],
    ["tMax is included", ray([0, 0, 0], [0, 0, 1], 0, 1), 1, 1],
    ["just past tMin", ray([0, 0, 0], [0, 0, 1], 1 + 2 ** -23), 2, 0],
    ["just short of tMax", ray([0, 0, 0], [0, 0, 1], 0, 1 - 2 ** -24), Infinity, -1],
    ["a negative tMin looks behind", ray([0, 0, 0], [0, 0, 1], -5), -1, 2],
    ["an interval wholly behind", ray([0, 0, 3], [0, 0, 1], -3, -0.5), -2, 1],
    ["an empty interval", ray([0, 0, 0], [0, 0, 1], 2, 1), Infinity, -1],
    ["a vertex", ray([3, -1, 0], [0, 0, 1]), 1, 1],
    ["an open edge", ray([1, 1, 0], [0, 0, 1]), 1, 1],
    ["one float beside an open edge", ray([1, 1 + 2 ** -23, 0], [0, 0, 1]), Infinity, -1],
    ["a ray in a wall's plane", ray([-2, 0, 1], [1, 0, 0]), Infinity, -1],
  ])("%s", async (_name, one, t, triangle) => {
    const traced = await expectAllAgree(sceneFromTriangles(walls), Float32Array.from(one), plainVariants);
    expect([traced.t[0], traced.triangle[0]]).toEqual([t, triangle]);
  });
});

test.each(plainVariants)(
  "$name: a zero in a direction costs what a slight tilt does",
  async ({ options }) => {
    const tree = await buildTree(sceneFromTriangles(soup(1000)), options);
    const cost = async (small: number): Promise<number> => {
      const random = seeded(1);
      const made = rays(300, (index) =>
        ray(
          scatter(random),
          point((axis) => (axis === index % 3 ? 1 : small)),
        ),
      );
      return (await trace(tree, made)).stats().tests;
    };
    const tilted = await cost(1e-6);
    for (const zero of [0, -0]) expect((await cost(zero)) / tilted).toBeCloseTo(1, 2);
  },
);

test("a frame of several batches equals a trace of its rays, and of its last rays alone", async () => {
  const tree = await buildTree(sceneFromTriangles(closedBall(3)));
  const frame = await render(tree, {
    width: 601,
    height: 450,
    camera: { eye: [0, 0, 2], target: [0, 0, 0], fov: 20 },
  });
  expectSameColumns(await trace(tree, frame.rays()), frame);
  expect((await trace(tree, frame.rays().subarray(-800))).t).toEqual(frame.t.slice(-100));
  expect(frame.stats().hits).toBe(601 * 450);
});
