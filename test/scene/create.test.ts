import fc from "fast-check";
import { expect, test } from "vitest";
import { RaycostError } from "../../src/runtime/errors.js";
import { createScene, sceneFromTriangles } from "../../src/scene/index.js";
import { TRIANGLE } from "./formats/files.js";
import { expectClose, TETRAHEDRON } from "./surface.js";

const mesh = (more = {}) => ({ kind: "mesh", positions: TRIANGLE, ...more });
const instance = (shapes, transform = {}, name = undefined) => ({
  kind: "instance",
  shapes,
  transform,
  name,
});
const sceneOf = (...shapes) => createScene({ shapes });

test("triangles keep their input order, with indices or without", () => {
  const scene = sceneOf(mesh({ indices: [2, 1, 0] }), mesh());
  expect([...scene.triangles()]).toEqual([0, 1, 0, 1, 0, 0, 0, 0, 0, ...TRIANGLE]);
});

test("a scene copies what it is given, and gives out copies", () => {
  const given = Float32Array.from(TRIANGLE);
  const scene = sceneFromTriangles(given);
  given.fill(9);
  scene.triangles().fill(9);
  expect([...scene.triangles()]).toEqual(TRIANGLE);
});

test("a transform scales, then rotates, then translates, and a matrix is by columns", () => {
  const expected = [10, 0, 0, 10, 2, 0, 7, 0, 0];
  const parts = { scale: [2, 3, 1], rotate: { z: 90 }, translate: [10, 0, 0] };
  const matrix = [0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1];
  for (const transform of [parts, matrix]) {
    expectClose(sceneOf(mesh({ transform })).triangles(), expected, 0);
    expectClose(sceneOf(instance([mesh()], transform)).triangles(), expected, 0);
  }
});

test("nested instances apply the inner transform first", () => {
  const inner = instance([mesh()], { translate: [1, 0, 0] });
  const scene = sceneOf(instance([mesh(), inner, mesh()], { scale: 2 }));
  const doubled = [0, 0, 0, 2, 0, 0, 0, 2, 0];
  expect([...scene.triangles()]).toEqual([...doubled, 2, 0, 0, 4, 0, 0, 2, 2, 0, ...doubled]);
});

test("shapes with one name are one object, and the outermost name wins", () => {
  const leaf = [mesh({ name: "leaf" })];
  const scene = sceneOf(instance(leaf), mesh(), instance(leaf, {}, "crown"), mesh({ name: "leaf" }));
  expect([0, 1, 2, 3].map((triangle) => scene.objectOf(triangle))).toEqual([
    "leaf",
    "mesh 1",
    "crown",
    "leaf",
  ]);
  expect(scene.objects.map((object) => object.triangleCount)).toEqual([2, 1, 1]);
});

test("instances share their geometry, and counting refines nothing", () => {
  const creature = [{ kind: "subdivision", ...TETRAHEDRON, levels: 11 }];
  const scene = sceneOf(
    ...Array.from({ length: 120 }, (_, i) => instance(creature, { translate: [i, 0, 0] })),
  );
  expect(scene.triangleCount).toBe(120 * 4 ** 12);
  expect(new Set(scene.placements.map((placement) => placement.geometries)).size).toBe(1);
  expect(() => scene.triangles()).toThrow(/2,013,265,920 triangles.*lazyRefinement/);
});

test("triangle(i) and bounds() agree with triangles(), through mirrored, sheared and flattened instances", () => {
  const entry = fc.integer({ min: -6, max: 6 }).map((n) => n / 3);
  const matrix = fc
    .array(fc.tuple(entry, entry, entry), { minLength: 4, maxLength: 4 })
    .map((columns) => columns.flatMap((column, i) => [...column, i === 3 ? 1 : 0]));
  const prototype = [{ kind: "mesh", ...TETRAHEDRON }, mesh({ positions: [] }), mesh()];
  const agree = fc.property(matrix, matrix, (outer, inner) => {
    const scene = sceneOf(
      instance([instance(prototype, inner), ...prototype], outer),
      mesh({ transform: inner }),
    );
    const triangles = scene.triangles();
    expect(scene.triangleCount).toBe(11);
    for (let i = 0; i < 11; i++) expect(scene.triangle(i)).toEqual(triangles.slice(9 * i, 9 * i + 9));
    const { min, max } = scene.bounds();
    expect(triangles.every((x, i) => min[i % 3] <= x && x <= max[i % 3])).toBe(true);
  });
  fc.assert(agree, { seed: 3, numRuns: 200 });
});

test("an empty scene is a scene", () => {
  const scene = sceneOf(mesh({ positions: [] }), instance([]));
  expect([scene.triangleCount, scene.triangles().length, scene.objects.length]).toEqual([0, 0, 0]);
  expect(scene.camera().eye.every(Number.isFinite)).toBe(true);
  expect(() => scene.triangle(0)).toThrow(/no triangle 0/);
});

const selfContaining = [];
selfContaining.push(instance(selfContaining));
let doubling = [mesh()];
for (let i = 0; i < 40; i++) doubling = [instance(doubling), instance(doubling)];

test.each([
  [mesh({ name: "a", positions: [...TRIANGLE, ...TRIANGLE.with(4, NaN)] }), /"a".*triangle 1 is not finite/],
  [mesh({ positions: TRIANGLE.with(0, 1e39) }), /triangle 0 is not finite/],
  [mesh({ transform: { scale: 1e39 } }), /not finite once transformed/],
  [mesh({ positions: [0, 0, 0] }), /3 coordinates, but needs 9/],
  [mesh({ positions: [[0, 0, 0]] }), /flat array of numbers/],
  [mesh({ indices: [0, 1, 3] }), /triangle 0 has index 3, but there are 3 vertices/],
  [mesh({ indices: [0, 1, -1] }), /index -1/],
  [mesh({ indices: [0, 1, 1.5] }), /index 1.5/],
  [mesh({ indexes: [0, 1, 2] }), /"indexes". Did you mean "indices"/],
  [mesh({ transform: { rotation: { y: 1 } } }), /"rotation". Did you mean "rotate"/],
  [mesh({ transform: [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] }), /by columns/],
  [{ kind: "heightmap" }, /Did you mean "heightfield"/],
  [{ kind: "heightfield", heights: [0, 0, 0], columns: 2, rows: 2 }, /2 by 2, but has 3 heights/],
  [{ kind: "heightfield", heights: [0, 0, NaN, 0], columns: 2, rows: 2 }, /column 0, row 1/],
  [{ kind: "subdivision", ...TETRAHEDRON, levels: 1.5 }, /1.5 levels/],
  [{ kind: "subdivision", ...TETRAHEDRON, levels: 15 }, /limit for one surface is 20,000,000. Use 11 levels/],
  [instance(selfContaining), /contains itself/],
  [instance(doubling), /The limit is 2,147,483,647/],
  [null, /A shape is an object/],
])("a bad shape is refused: %#", (shape, message) => {
  expect(() => sceneOf(shape)).toThrow(RaycostError);
  expect(() => sceneOf(shape)).toThrow(message);
});
