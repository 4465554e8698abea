import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cosDegrees, sinDegrees } from "../../src/scene/angle.js";
import { cameraAxes } from "../../src/scene/camera.js";
import { createScene, sceneFromTriangles } from "../../src/scene/index.js";
import { dot, subtract } from "../../src/scene/vector.js";
import { TRIANGLE } from "./formats/files.js";
import { inThrees } from "./plain-loop.js";
import { expectClose, TETRAHEDRON } from "./surface.js";

const views = { front: { eye: [1, 2, 9], target: [0, 0, 0] }, top: { eye: [0, 9, 0], target: [0, 0, 0] } };
const shapes = [
  { kind: "mesh", name: "flat", positions: TRIANGLE },
  { kind: "instance", name: "solid", shapes: [{ kind: "mesh", ...TETRAHEDRON }], transform: { scale: 2 } },
];
const scene = createScene({ name: "pair", shapes, views });

/** Where each vertex falls in a square picture, from -1 to 1, rightward and upward. */
function project(subject) {
  const camera = subject.camera();
  const { forward, right, up } = cameraAxes(camera);
  return inThrees(subject.triangles()).flatMap((vertex) => {
    const offset = subtract(vertex, camera.eye);
    const half = dot(offset, forward) * Math.tan((camera.fov * Math.PI) / 360);
    return [dot(offset, right) / half, dot(offset, up) / half];
  });
}

describe("transforms", () => {
  test("our sine agrees with the engine's, and is exact at right angles", () => {
    for (let degrees = -800; degrees < 800; degrees += 7.3) {
      const radians = (degrees * Math.PI) / 180;
      expectClose([sinDegrees(degrees), cosDegrees(degrees)], [Math.sin(radians), Math.cos(radians)], 1e-14);
    }
    expect([-90, 0, 90, 180, 270].map(sinDegrees)).toEqual([-1, 0, 1, 0, -1]);
  });

  test("rotation is right-handed, about x, then y, then z", () => {
    const axes = sceneFromTriangles([1, 0, 0, 0, 1, 0, 0, 0, 1]);
    expectClose(axes.rotate({ y: 90 }).triangles(), [0, 0, -1, 0, 1, 0, 1, 0, 0], 0);
    const inTurn = scene.rotate({ x: 10 }).rotate({ y: 45 }).rotate({ z: 30 });
    expectClose(scene.rotate({ z: 30, y: 45, x: 10 }).triangles(), inTurn.triangles());
    expect(scene.rotate([10, 45, 30]).hash()).toBe(scene.rotate({ x: 10, y: 45, z: 30 }).hash());
  });

  test("meshes and instances move alike, and the original stays", () => {
    const before = scene.triangles();
    const moved = scene.scale([2, 3, 4]).translate([1, 0, -1]);
    expect(moved.triangles()).toEqual(before.map((x, i) => x * [2, 3, 4][i % 3] + [1, 0, -1][i % 3]));
    expect(scene.triangles()).toEqual(before);
  });

  test("a turned, scaled, mirrored or moved scene gives the same picture", () => {
    const angle = fc.integer({ min: -360, max: 360 });
    const subjects = fc.constantFrom(scene, createScene({ shapes }));
    const scale = fc.constantFrom(1, 0.001, 300, -2, [-1, 1, 1]);
    const same = fc.property(subjects, fc.tuple(angle, angle, angle), scale, (subject, angles, factor) => {
      const moved = subject.translate([3, 0, 1]).rotate(angles).scale(factor);
      expectClose(project(moved), project(subject), 1e-4);
    });
    fc.assert(same, { seed: 4, numRuns: 60 });
  });

  test("a bad transform is refused", () => {
    expect(() => scene.rotate(45)).toThrow(/degrees as \{ x, y, z \}/);
    expect(() => scene.scale(NaN)).toThrow(/scale/);
    expect(() => scene.translate([1, 2])).toThrow(/translate/);
  });
});

describe("merge and without", () => {
  test("merge appends triangles, and keeps the first of each view", () => {
    const side = { eye: [9, 0, 0], target: [0, 0, 0] };
    const other = createScene({ name: "other", shapes: [shapes[0]], views: { front: side, side } });
    const merged = scene.merge(other);
    expect([...merged.triangles()]).toEqual([...scene.triangles(), ...TRIANGLE]);
    expect(merged.views).toEqual({ ...scene.views, side: other.views.side });
    expect(merged.objects[0]).toEqual({ name: "flat", triangleCount: 2 });
    expect(() => scene.merge(Promise.resolve(other))).toThrow(/await/);
  });

  test("without removes an object, renumbers the rest, and keeps even an automatic camera", () => {
    const whole = createScene({ shapes });
    expect(whole.without("flat").triangles()).toEqual(whole.triangles().slice(9));
    expect(whole.without("flat").objectOf(0)).toBe("solid");
    expect(whole.without("solid").camera()).toEqual(whole.camera());
    expect(whole.without("flat", "solid").triangleCount).toBe(0);
    expect(whole.without(/^fl/g).hash()).toBe(whole.without("flat").hash());
    expect(whole.without(/l/g).triangleCount).toBe(0);
    expect(() => whole.without(/^rope/)).toThrow("/^rope/");
    expect(() => whole.without("soild")).toThrow(/Did you mean "solid"/);
  });
});

describe("cameras", () => {
  test("the first view is the default, and one that looks straight down gets a usable up", () => {
    expect(scene.camera()).toEqual({ ...views.front, up: [0, 1, 0], fov: 45 });
    expect(scene.camera("top").up).toEqual([0, 0, -1]);
  });

  test.each([
    ["frnt", /Did you mean "front"/],
    ["toString", /Unknown view/],
    [{ eye: [0, 0, 0], target: [0, 0, 0] }, /same point/],
    [{ eye: [0, 1, 0], target: [0, 0, 0], up: [0, 2, 0] }, /along the line of sight/],
    [{ ...views.front, fov: 180 }, /fov/],
    [{ ...views.front, lookAt: [0, 0, 0] }, /"lookAt"/],
  ])("%j is refused", (camera, message) => {
    expect(() => scene.camera(camera)).toThrow(message);
  });

  test.each([
    [1, 0],
    [1e-6, 0],
    [100, 1e5],
    [[1, 0, 1], 0],
    [[50, 1, 1], 0],
  ])("the automatic camera fills the picture with a model of size %j at %d", (scale, at) => {
    const transform = { scale, translate: [at, at, at] };
    const model = createScene({ shapes: [{ kind: "mesh", ...TETRAHEDRON, transform }] });
    const reach = Math.max(...project(model).map(Math.abs));
    expect(reach).toBeGreaterThan(0.5);
    expect(reach).toBeLessThan(1);
  });

  test("it frames the model, not the vast floor under it", () => {
    const floor = { kind: "mesh", positions: TRIANGLE, transform: { scale: 1e4 } };
    const model = { kind: "subdivision", ...TETRAHEDRON, levels: 3 };
    expect(Math.hypot(...createScene({ shapes: [floor, model] }).camera().eye)).toBeLessThan(20);
  });
});

test("the hash follows geometry, order and placement, but not names or views", () => {
  const renamed = shapes.map((shape) => ({ ...shape, name: "other" }));
  expect(createScene({ shapes: renamed }).hash()).toBe(scene.hash());

  const alone = (shape) => createScene({ shapes: [shape] });
  const heights = [0, 0, 0, 0, 0, 0];
  const different = [
    scene,
    createScene({ shapes: shapes.toReversed() }),
    createScene({ shapes: [shapes[0], { ...shapes[1], transform: { scale: 3 } }] }),
    scene.translate([1e-6, 0, 0]),
    scene.without("flat"),
    alone({ kind: "mesh", ...TETRAHEDRON }),
    alone({ kind: "mesh", ...TETRAHEDRON, indices: TETRAHEDRON.indices.toReversed() }),
    alone({ kind: "subdivision", ...TETRAHEDRON, levels: 0 }),
    alone({ kind: "subdivision", ...TETRAHEDRON, levels: 1 }),
    alone({ kind: "heightfield", heights, columns: 2, rows: 3 }),
    alone({ kind: "heightfield", heights, columns: 3, rows: 2 }),
  ];
  expect(new Set(different.map((each) => each.hash())).size).toBe(different.length);
});
