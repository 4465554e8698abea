/** Seeded scenes of every kind of shape, for lazy refinement. */
import { createScene, type Scene, type Shape, type Transform } from "../../src/scene/index.js";
import { pick } from "../trace/rays.js";
import { closedCube, lattice, type Random, scatter, seeded, soup } from "./shapes.js";

export const octahedron = {
  positions: [1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1],
  indices: [0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5],
};

/** An open surface in a plane that no float sum keeps to by luck. */
const flatPatch = {
  positions: [0, 0, 0.1, 1, 0, 0.1, 1, 1, 0.1, 0, 1, 0.1, 0.3, 0.6, 0.1],
  indices: [0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4],
};

export function hills(columns: number, rows: number, random: Random): Shape {
  const heights = Array.from({ length: columns * rows }, () => Math.floor(3 * random()) / 10);
  return { kind: "heightfield", heights, columns, rows };
}

export function shear(random: Random, size = 1): number[] {
  return [...[0, 1, 2].flatMap(() => [...scatter(random, size), 0]), ...scatter(random, 2), 1];
}

function transform(random: Random): Transform {
  return pick<Transform>(random, [
    {},
    { translate: scatter(random, 2).map(Math.round) },
    { scale: [-1, 1, 1], rotate: { z: 90 } },
    { scale: 0.1 + random(), rotate: scatter(random, 180), translate: scatter(random, 2) },
    { scale: [1, 1e-4, 3], rotate: scatter(random, 180) },
    { scale: [1, 0, 1], translate: scatter(random) },
    shear(random),
  ]);
}

function plainShape(random: Random): Shape {
  const size = (most: number): number => 1 + Math.floor(most * random());
  return pick<() => Shape>(random, [
    () => ({ kind: "mesh", positions: soup(size(40), size(1e6)) }),
    () => ({ kind: "mesh", positions: lattice(size(20), size(1e6), 2) }),
    () => ({ kind: "mesh", positions: closedCube(size(2)) }),
    () => ({ kind: "mesh", ...octahedron }),
    () => ({ kind: "subdivision", ...pick(random, [octahedron, flatPatch]), levels: size(3) - 1 }),
    () => hills(1 + size(35), 1 + size(4), random),
    () => hills(1 + size(4), 1 + size(35), random),
  ])();
}

/** Shapes and instances that overlap and coincide, with instances inside instances. */
export function medley(seed: number, count = 8): Scene {
  const random = seeded(seed);
  const single = [plainShape(random)];
  const pair = [plainShape(random), { ...plainShape(random), transform: transform(random) }];
  const nested: Shape[] = [
    { kind: "instance", shapes: single, transform: transform(random) },
    plainShape(random),
  ];
  const shapes = Array.from({ length: count }, (): Shape => {
    const shape: Shape =
      random() < 0.3
        ? plainShape(random)
        : { kind: "instance", shapes: pick(random, [single, pair, nested]) };
    return { ...shape, transform: transform(random) };
  });
  return createScene({ shapes });
}
