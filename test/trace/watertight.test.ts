import { expect, test } from "vitest";
import { createScene, type Scene, sceneFromTriangles } from "../../src/scene/index.js";
import { trace } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { octahedron } from "../tree/composed.js";
import { closedBall, closedCube, type Point, point, scatter, seeded, sheet } from "../tree/shapes.js";
import { refiningVariants, type Variant, variants } from "../tree/variants.js";
import { landmark, rays, toward } from "./rays.js";

/** `WATERTIGHT_RAYS=1000000` runs the long version. */
const COUNT = Number(process.env.WATERTIGHT_RAYS ?? 3000);

/** From within `room` of the centre, at vertices and edges and a hair to either side. */
function raysFromInside(scene: Scene, centre: Point, room: number): Float32Array {
  const [floats, random] = [scene.triangles(), seeded(1)];
  return rays(COUNT, (index) => {
    const miss = scatter(random, index % 2 ? room * 10 ** (-3 - 5 * random()) : 0);
    const target = landmark(floats, random, index % 3);
    const origin = scatter(random, index % 5 ? room : 0);
    return toward(
      point((axis) => centre[axis] + origin[axis]),
      point((axis) => target[axis] + miss[axis]),
    );
  });
}

async function expectNoLeak(scene: Scene, made: Float32Array, among: Variant[] = variants): Promise<void> {
  for (const { name, options } of among) {
    const tree = await buildTree(scene, options);
    expect((await trace(tree, made)).triangle.indexOf(-1), `${name}: the first ray to leak`).toBe(-1);
    tree.dispose();
  }
}

test.each([
  ["near the origin", 1, [0, 0, 0]],
  ["300 wide at 100,000", 150, [1e5, -1e5, 1e5]],
])("no ray leaks out of a closed mesh %s", async (_name, radius, centre) => {
  const scene = sceneFromTriangles(closedBall(10, radius, centre));
  await expectNoLeak(scene, raysFromInside(scene, centre, radius / 2));
});

test("no ray leaks out of a tube of long diagonal triangles, which splits cut up", async () => {
  const tube = closedCube(6, ([x, y, z]) => [20 * Math.sign(x + 0.1) + x, y, z]);
  const scene = sceneFromTriangles(tube).rotate({ y: 45, z: 30 });
  expect((await buildTree(scene, { builder: "sbvh" })).stats().duplication).toBeGreaterThan(1.1);
  await expectNoLeak(scene, raysFromInside(scene, [0, 0, 0], 0.5));
});

test("no ray that starts near a long seam is lost beside it", async () => {
  const floor = sheet(8, 8, (x, z) => [25 * x - 100, 0, 25 * z - 100]);
  const random = seeded(2);
  const made = rays(COUNT, (index) => {
    const [across, along] = [25 * Math.floor(7 * random()) - 75, 180 * random() - 90];
    const seam = [
      [across, 0, along],
      [along, 0, across],
      [along, 0, along],
    ][index % 3];
    const [away, beside] = [scatter(random, 10 ** (-4 * random())), scatter(random, 1e-5)];
    return toward(
      point((axis) => seam[axis] + away[axis]),
      [seam[0] + beside[0], 0, seam[2] + beside[2]],
    );
  });
  await expectNoLeak(sceneFromTriangles(floor), made);
});

test.each([0, 1e5])("no ray leaks between abutting, mirrored and sheared instances at %d", async (offset) => {
  // Eight mirror images of one face close an octahedron, and all are sheared alike.
  const shapes = [
    { kind: "mesh", positions: sheet(4, 4, (u, v) => [4 * u, (4 - u) * v, (4 - u) * (4 - v)]) },
  ] as const;
  const faces = Array.from({ length: 8 }, (_, signs) => {
    return {
      kind: "instance",
      shapes,
      transform: { scale: point((axis) => ((signs >> axis) & 1 ? -1 : 1)) },
    } as const;
  });
  const shear = [1.1, 0.3, 0, 0, -0.2, 0.9, 0.1, 0, 0.4, 0, 1.3, 0, offset, 0.1, -offset, 1];
  const scene = createScene({ shapes: [{ kind: "instance", shapes: faces, transform: shear }] });
  await expectNoLeak(scene, raysFromInside(scene, [offset, 0, -offset], 2), refiningVariants);
});

test("no ray leaks out of a subdivision surface", async () => {
  const scene = createScene({ shapes: [{ kind: "subdivision", ...octahedron, levels: 3 }] });
  await expectNoLeak(scene, raysFromInside(scene, [0, 0, 0], 0.1), refiningVariants);
});
