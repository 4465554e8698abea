import { BoxGeometry, SphereGeometry } from "three";
import { expect, test } from "vitest";
import { createScene } from "../../src/scene/create.js";
import { render } from "../../src/trace/render.js";
import { buildTree } from "../../src/tree/build.js";

const mesh = (name, geometry, transform = {}) => ({
  kind: "mesh",
  name,
  positions: geometry.attributes.position.array,
  indices: geometry.index.array,
  transform,
});
const ball = mesh("ball", new SphereGeometry(0.7, 48, 24), { translate: [2, -0.5, -3] });
const isWithin = (point, { min, max }) =>
  point.every((value, axis) => min[axis] < value && value < max[axis]);

test("the automatic camera enters a closed room, and faces what is in it", async () => {
  const scene = createScene({ shapes: [mesh("room", new BoxGeometry(8, 3, 10)), ball] });
  expect(isWithin(scene.camera().eye, scene.bounds())).toBe(true);
  const frame = await render(await buildTree(scene), { width: 32, height: 32 });
  expect([...frame.triangle].filter((each) => scene.objectOf(each) === "ball").length).toBeGreaterThan(30);
});

test("it stays outside an object that stands in the open", () => {
  const floor = mesh("floor", new BoxGeometry(8, 0.1, 10), { translate: [0, -1.5, 0] });
  const scene = createScene({ shapes: [floor, ball] });
  expect(isWithin(scene.camera().eye, scene.bounds())).toBe(false);
});

test("a speck far from the origin gets a camera too", () => {
  const scene = createScene({
    shapes: [mesh("room", new BoxGeometry(8, 3, 10)), ball].map((shape) => ({
      ...shape,
      transform: { translate: [1e30, 0, 0] },
    })),
  });
  expect(scene.camera().eye.every(Number.isFinite)).toBe(true);
});

test.each([
  ["a room", [mesh("room", new BoxGeometry(8, 3, 10)), ball]],
  ["an object", [mesh("mast", new BoxGeometry(1, 9, 2)), ball]],
])("a camera with only up sees %s that is Z-up as the automatic one sees it upright", (_, shapes) => {
  const upright = createScene({ shapes });
  const { eye, target, fov } = upright.camera();
  const turned = ([x, y, z]) => [x, -z, y].map((value) => expect.closeTo(value, 4));
  const zUp = upright.rotate({ x: 90 });
  const expected = { eye: turned(eye), target: turned(target), up: [0, 0, 1], fov };
  expect(zUp.camera({ up: [0, 0, 1] })).toEqual(expected);
  expect(zUp.camera({ up: [0, 0, 1], fov: 20 })).toEqual({ ...expected, fov: 20 });
  expect(upright.camera({ up: [0, 1, 0] })).toEqual(upright.camera());
  expect(upright.camera({ fov: 20 })).toEqual({ ...upright.camera(), fov: 20 });
  expect(upright.camera({ up: [-2, 0, 0] }).up).toEqual([-2, 0, 0]);
  expect(() => upright.camera({ up: [0, 0, 0] })).toThrow(/"up".*direction/);
  expect(() => upright.camera({ up: [0, 0, 1], eye })).toThrow(/"target"/);
});
