import { createScene } from "../../src/scene/index.js";
import { closedBall, seeded, soup } from "../tree/shapes.js";
import { variant, variants } from "../tree/variants.js";

export const allVariants = [variant({ builder: "none" }), ...variants];

export const mesh = (name, positions) => ({ kind: "mesh", name, positions });

const tetrahedron = {
  kind: "subdivision",
  positions: [0.3, 0.3, 0.3, -0.3, -0.3, 0.3, -0.3, 0.3, -0.3, 0.3, -0.3, -0.3],
  indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
  levels: 2,
};
const bush = [mesh("twigs", soup(30, 2, 0.4)), tetrahedron];
const ball = [mesh("ball", closedBall(2, 0.4))];

/** Every kind of shape, with trees nested up to four deep. */
export const mixed = createScene({
  name: "mixed",
  shapes: [
    mesh("dust", soup(120, 5, 0.2)),
    { ...tetrahedron, name: "pebble" },
    {
      kind: "heightfield",
      name: "ground",
      columns: 20,
      rows: 20,
      heights: Array.from({ length: 400 }, (_, at) => 0.05 * Math.sin(at)),
      transform: { scale: 3, translate: [-1.5, -1.5, -1.2] },
    },
    {
      kind: "instance",
      name: "left bush",
      shapes: bush,
      transform: { scale: 0.5, translate: [-0.8, 0, 0.5] },
    },
    {
      kind: "instance",
      name: "right bush",
      shapes: bush,
      transform: { rotate: { y: 100 }, translate: [0.6, 0, 0] },
    },
    { kind: "instance", name: "mirrored ball", shapes: ball, transform: { scale: [-1, 2, 1] } },
  ],
  views: { front: { eye: [0.3, 0.2, 4], target: [0, 0, 0], fov: 50 } },
});

/** 50 slivers along the diagonals of a scene, each spanning 80% of each axis. */
export function withSlivers(scene, seed = 1) {
  const random = seeded(seed);
  const { min, max } = scene.bounds();
  const positions = Array.from({ length: 50 }, () => {
    const ends = min.map((low, axis) => {
      const [size, offset] = [max[axis] - low, 0.2 * random()];
      const [from, to] = [offset, offset + 0.8].map((share) => low + share * size);
      const [a, b] = random() < 0.5 ? [from, to] : [to, from];
      return [a, b, b + 0.004 * size * (random() - 0.5)];
    });
    return [0, 1, 2].flatMap((corner) => ends.map((along) => along[corner]));
  });
  return scene.merge(createScene({ shapes: [mesh("slivers", positions.flat())] }));
}

/** Two dozen diagonal ropes in two numbered families, among a dozen small balls. */
export const rigging = createScene({
  shapes: Array.from({ length: 12 }, (_, at) => [
    mesh(`Rope_Stay.00${at}`, [at / 9, 0, 0, 4, 4, 4, 4, 4.01, 4]),
    mesh(`Rope_Shroud_${at}`, [4, at / 9, 0, 0, 4, 4, 0, 4.01, 4]),
    { ...mesh(`${"ABCDEFGHIJKL"[at]} ball`, closedBall(1, 0.2)), transform: { translate: [at / 3, 0, 2] } },
  ]).flat(),
  views: { front: { eye: [2, 2, 10], target: [2, 2, 2], fov: 45 } },
});

/** A right triangle in the plane z = `z`, with its square corner at (x, y). */
export const corner = (x, y, z = 0, size = 1) => [x, y, z, x + size, y, z, x, y + size, z];

/** Rays that fall along -z onto the given places. */
export const falling = (...places) =>
  Float32Array.from(places.flatMap(([x, y]) => [x, y, 10, 0, 0, 0, -1, Infinity]));

export const rowsOf = (table) => table.toArray().map((row) => row.toJSON());

export const total = (table, column) =>
  table
    .getChild(column)
    .toArray()
    .reduce((sum, value) => sum + value, 0);
