import { createHash } from "node:crypto";
import { mean, sum } from "d3-array";
import { expect, test } from "vitest";
import { createScene, sceneFromTriangles } from "../../src/scene/index.js";
import { counterNames, makeRays, rayKinds, render, trace } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { closedCube, join, soup } from "../tree/shapes.js";

const size = { width: 48, height: 32 };
const outside = { eye: [0, 1, 6], target: [0, 0, 0] };
const inside = { eye: [0, 0, 0.5], target: [0, 0, -1], fov: 120 };
const loose = sceneFromTriangles(soup(400, 1, 0.1));
const room = createScene({ shapes: [{ kind: "mesh", positions: closedCube(3) }], views: { inside } });
const floor = sceneFromTriangles([-100, 0, 100, 100, 0, 100, 0, 0, -100]);
const column = (rays, at) => rays.filter((_, index) => index % 8 === at);

test.each(rayKinds)("%s rays follow from the seed alone, and sum into a frame", async (rays) => {
  const options = { rays, ...size, camera: outside, seed: 5 };
  const set = await makeRays(loose, { ...options, threads: 1 });
  const other = await makeRays(loose, { ...options, seed: 6 });
  expect(other.rays.every((value, at) => value === set.rays[at])).toBe(rays === "primary");

  const tree = await buildTree(loose, { builder: "kd" });
  const frame = await render(tree, { ...options, threads: 2 });
  const traced = await trace(tree, set);
  expect(frame.raySet()).toEqual(set);
  expect([frame.query, traced.query]).toEqual([set.query, set.query]);
  expect(frame.stats()).toMatchObject({ rays: set.pixels.length, testsPerRay: mean(traced.tests) });
  for (const name of counterNames) {
    const sums = new Uint32Array(48 * 32);
    set.pixels.forEach((pixel, ray) => (sums[pixel] += traced[name][ray]));
    expect(frame[name]).toEqual(sums);
  }
  expect((await render(tree, { rays: set })).tests).toEqual(frame.tests);
});

test("rays are the same on every machine", async () => {
  const hash = createHash("sha256");
  for (const rays of rayKinds) hash.update((await makeRays(room, { rays, ...size })).rays);
  expect(hash.digest("hex").slice(0, 16)).toMatchInlineSnapshot(`"cd974257d8aaf980"`);
});

test("a pixel whose primary ray misses has no bounce, and costs nothing", async () => {
  const tree = await buildTree(loose);
  const primary = await render(tree, { ...size, camera: outside });
  const bounce = await render(tree, { rays: "diffuse", ...size, camera: outside });
  expect(primary.stats().hits).toBeLessThan(1000);
  expect(bounce.stats().rays).toBe(primary.stats().hits);
  primary.triangle.forEach((triangle, pixel) => {
    expect(bounce.tests[pixel] > 0).toBe(triangle >= 0);
    if (triangle < 0) expect([bounce.t[pixel], bounce.triangle[pixel]]).toEqual([Infinity, -1]);
  });
});

test("a path of one bounce is the primary ray and the diffuse one", async () => {
  const tree = await buildTree(loose);
  const frameOf = (options) => render(tree, { ...size, camera: outside, ...options });
  const [primary, diffuse] = [await frameOf({}), await frameOf({ rays: "diffuse" })];
  const path = await frameOf({ rays: "path", bounces: 1 });
  expect(path.tests).toEqual(primary.tests.map((tests, pixel) => tests + diffuse.tests[pixel]));
  expect([path.t, path.rays()]).toEqual([primary.t, primary.rays()]);
});

test.each([
  ["upright", room],
  ["turned", room.rotate({ y: 45, z: 30 })],
  ["tiny", room.rotate({ x: 10 }).scale(1e-6)],
  ["far away", room.rotate({ x: 10 }).scale(150).translate([1e5, 1e5, 1e5])],
])("paths never leave a closed room, nor hit the triangle that they left: %s", async (_, scene) => {
  const set = await makeRays(scene, { rays: "path", width: 64, height: 64, bounces: 4 });
  const { triangle } = await trace(await buildTree(scene), set);
  expect(triangle.length).toBe(5 * 4096);
  expect(triangle.filter((hit, ray) => hit < 0 || hit === triangle[ray - 4096]).length).toBe(0);
});

test.each(rayKinds)("scaling a scene by a power of two changes no counter of %s rays", async (rays) => {
  const scene = room.merge(loose.scale(0.5));
  const testsIn = async (each) => (await render(await buildTree(each), { rays, ...size })).tests;
  expect(await testsIn(scene.scale(2 ** -20))).toEqual(await testsIn(scene));
});

test("bounces are cosine-weighted, and occlusion rays are short", async () => {
  const options = { width: 128, height: 128, camera: { eye: [0, 5, 0], target: [0, 0, 0] } };
  const { rays } = await makeRays(floor, { rays: "diffuse", ...options });
  expect(mean(column(rays, 5))).toBeCloseTo(2 / 3, 2);
  expect(mean(column(rays, 4), (x) => x * x)).toBeCloseTo(1 / 4, 2);
  const lengthsOf = async (more) =>
    new Set(column((await makeRays(floor, { rays: "ao", ...options, ...more })).rays, 7));
  expect(await lengthsOf({})).toEqual(new Set([Math.fround(20 * Math.SQRT2)]));
  expect(await lengthsOf({ radius: 3 })).toEqual(new Set([3]));
});

test("a blocker casts the shadow that similar triangles give", async () => {
  const scene = sceneFromTriangles(join(floor.triangles(), Float32Array.of(0, 5, 0, 1, 5, 0, 0, 5, 1)));
  const camera = { eye: [0, 4, 0], target: [0, 0, 0], fov: 90 };
  const frame = await render(await buildTree(scene), {
    rays: "shadow",
    light: [0, 10, 0],
    camera,
    width: 200,
    height: 200,
  });
  // Legs of 2, so an area of 2, in a view of 8 x 8.
  expect(frame.stats().hits / 200 ** 2).toBeCloseTo(2 / 64, 2.8);
  expect(frame.triangle.includes(0)).toBe(false);
});

test("the default light is inside the room", async () => {
  const frame = await render(await buildTree(room), { rays: "shadow", ...size });
  expect(frame.stats()).toMatchObject({ rays: 48 * 32, hits: 0 });
});

test("uniform lines meet a convex body in proportion to its area", async () => {
  const specks = [-2, -4, -3, -2, -4, -3, -2, -4, -3, 2, 4, 3, 2, 4, 3, 2, 4, 3];
  const scene = sceneFromTriangles(join(closedCube(1), Float32Array.from(specks)));
  const { hits, rays } = (
    await render(await buildTree(scene), { rays: "uniform", width: 256, height: 256 })
  ).stats();
  expect(hits / rays).toBeCloseTo(24 / (2 * (4 * 8 + 8 * 6 + 6 * 4)), 2);
});

test("rays are made for a scene that is too large to flatten", async () => {
  const shapes = [{ kind: "mesh", positions: soup(10_000) }];
  const place = (_, at) => ({
    kind: "instance",
    shapes,
    transform: { translate: [2 * (at % 60), 0, 2 * Math.floor(at / 60)] },
  });
  const scene = createScene({ shapes: Array.from({ length: 3600 }, place) });
  const tree = await buildTree(scene, { lazyRefinement: true });
  const frame = await render(tree, { rays: "diffuse", ...size });
  expect(frame.stats().rays).toBe((await render(tree, size)).stats().hits);
  expect(sum(frame.triangleTests)).toBeGreaterThan(0);
});

test.each(rayKinds)("an empty scene takes %s rays", async (rays) => {
  expect((await render(await buildTree(sceneFromTriangles([])), { rays, ...size })).stats().hits).toBe(0);
});

test("mistakes are named", async () => {
  const tree = await buildTree(room);
  const set = await makeRays(room, size);
  await expect(render(tree, { rays: "difuse" })).rejects.toThrow(/Did you mean "diffuse"/);
  await expect(render(tree, { radius: 1 })).rejects.toThrow(/"radius" is for rays: "ao"/);
  await expect(render(tree, { rays: set, width: 8 })).rejects.toThrow(/give "width" to makeRays/);
  await expect(render(tree, { rays: { ...set, height: 2 } })).rejects.toThrow(/needs "pixels"/);
  await expect(render(tree, { rays: set.rays })).rejects.toThrow(/trace\(tree, rays\)/);
  await expect(makeRays(tree)).rejects.toThrow(/makeRays takes a scene/);
  await expect(makeRays(room, { rays: "path", width: 8192, height: 8192 })).rejects.toThrow(/at most/);
  await expect(makeRays(room, { rays: "ao", signal: AbortSignal.abort() })).rejects.toThrow("Interrupted");
});
