import { describe, expect, test } from "vitest";
import { sceneFromTriangles } from "../../src/scene/index.js";
import { hardRays, looseRays } from "../trace/rays.js";
import { expectAllAgree } from "./checks.js";
import {
  closedBall,
  closedCube,
  join,
  lattice,
  point,
  scatter,
  seeded,
  sheet,
  soup,
  triangles,
} from "./shapes.js";
import { plainVariants, variant } from "./variants.js";

const random = seeded(5);
const one = [
  [0, 0, 0],
  [1, 0, 0.5],
  [0, 1, 1],
];
const scaled = (corners: number[][], factor: number, shift = 0) =>
  corners.map((corner) => corner.map((value) => factor * value + shift));

function fan(count: number): Float32Array {
  const spoke = (angle: number) => [Math.cos(angle), Math.sin(angle), Math.sin(7 * angle)];
  return triangles(count, (index) => {
    const angle = (Math.PI * index) / count;
    return [spoke(angle), spoke(angle + 0.01), spoke(angle + Math.PI)];
  });
}

const collapsed = triangles(60, (index) => {
  const [start, step] = [
    point(() => Math.floor(8 * random()) / 8),
    point(() => Math.floor(4 * random()) / 8),
  ];
  return [0, index % 3, index % 2].map((steps) => point((axis) => start[axis] + steps * step[axis]));
});

const geometry: Record<string, Float32Array> = {
  "loose triangles": soup(400),
  "triangles on a lattice": lattice(300),
  "a cube whose faces lie in the planes of its boxes": closedCube(4),
  "a ball 300 wide at 100,000": closedBall(5, 150, [1e5, 1e5, -1e5]),
  "a ball a millionth wide": closedBall(5, 5e-7),
  "a ball so small that areas underflow": closedBall(4, 1e-25),
  "a ball so large that areas overflow": closedBall(4, 1e30),
  "a ball a few floats wide": closedBall(4, 1e-6, [1, 1, 1]),
  "a small ball on a vast floor": join(
    closedBall(4, 1e-3),
    sheet(1, 1, (x, z) => [1e6 * x - 4e5, 0, 1e6 * z - 5e5]),
  ),
  "equal centroids": triangles(200, (index) => scaled(one, 1 + index / 8, -(1 + index / 8) / 2)),
  "sizes in geometric progression": triangles(60, (index) =>
    scaled(one, 4 ** (index - 30), 4 ** (index - 30)),
  ),
  "nested sizes in geometric progression": triangles(40, (index) => scaled(one, 8 ** (index - 20))),
  "a fan that straddles every plane": fan(60),
  "long slivers": triangles(60, () => {
    const start = scatter(random);
    return [start, start.map((value) => value + 1e-6 * random()), scatter(random)];
  }),
  "a flat scene": sheet(9, 9, (x, y) => [x, y, 0]),
  "a flat scene of overlapping triangles": soup(100).map((value, at) => (at % 3 === 1 ? -3 : value)),
  "zeros of both signs": lattice(100, 2, 2).map((value) => (value - 1) * (random() < 0.5 ? 1 : -1)),
  "one triangle": triangles(1, () => one),
  "two triangles": soup(2),
};

describe("every tree finds what brute force finds", () => {
  test.each(Object.entries(geometry))("%s", async (_name, floats) => {
    const expected = await expectAllAgree(sceneFromTriangles(floats), hardRays(floats, 100));
    expect(expected.stats().hits).toBeGreaterThan(50);
  });

  test("no triangles", async () => {
    const expected = await expectAllAgree(sceneFromTriangles([]), looseRays(10));
    expect([...expected.triangle]).toEqual(Array(10).fill(-1));
    expect([...expected.t]).toEqual(Array(10).fill(Infinity));
  });

  test("triangles collapsed to a point or a line keep their numbers, and are never hit", async () => {
    const floats = join(collapsed, soup(60));
    const { triangle } = await expectAllAgree(sceneFromTriangles(floats), hardRays(floats, 100));
    expect(triangle.filter((index) => index >= 0 && index < 60)).toHaveLength(0);
    expect(Math.max(...triangle)).toBe(119);
  });

  test.each([
    ["points and lines", collapsed],
    ["one point", new Float32Array(9 * 40).fill(2)],
    ["one line along an axis", triangles(40, (index) => [0, 1, 3].map((step) => [index + step, 1, 1]))],
  ])("nothing but %s", async (_name, floats) => {
    const expected = await expectAllAgree(sceneFromTriangles(floats), hardRays(floats, 20));
    expect(expected.stats().hits).toBe(0);
  });

  test("a progression that makes a tree hundreds of levels deep", async () => {
    const floats = triangles(1500, (index) => scaled(one, 1 + index / 8, -(1 + index / 8) / 2));
    const among = [2, 8].map((arity) =>
      variant({ builder: "binned", arity, optimize: true, maxLeafSize: 1 }),
    );
    await expectAllAgree(sceneFromTriangles(floats), hardRays(floats, 10), among, (tree) => {
      expect(tree.stats().depth).toBeGreaterThan(tree.options.arity === 2 ? 100 : 10);
    });
  });

  test("70,000 identical triangles, of which the first is hit", async () => {
    const floats = triangles(70_000, () => one);
    const among = [
      ...plainVariants,
      variant({ builder: "binned", arity: 8, optimize: true }),
      variant({ builder: "kd", lazyDepth: 0, mailbox: true }),
    ];
    const { triangle } = await expectAllAgree(sceneFromTriangles(floats), hardRays(floats, 1), among);
    expect(Math.max(...triangle)).toBe(0);
  });
});

test.each([NaN, Infinity, -Infinity])("a vertex at %d is an error that names its triangle", (value) => {
  const floats = soup(10);
  floats[9 * 7 + 4] = value;
  expect(() => sceneFromTriangles(floats)).toThrow(/triangle 7\b/i);
});
