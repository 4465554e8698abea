import type { SceneDescription } from "../create.js";
import { panel } from "../modeller.js";
import type { Random } from "../random.js";
import type { Shape } from "../shape.js";
import { elephant } from "./elephant.js";

const STANCES = [
  { x: 2.6, z: 3.4, heading: -15, scale: 1 },
  { x: -3.2, z: 2.8, heading: -35, scale: 0.92 },
  { x: 3.4, z: -2.6, heading: -20, scale: 1.08 },
  { x: -2.4, z: -3, heading: -75, scale: 0.85 },
];

/** The walls meet at x = z = -CORNER, well clear of the herd, and are taller than it. */
const CORNER = 9;
const WALL_HEIGHT = 6;
const WALL_LENGTH = 24;

/** Four separate subdivision surfaces. Sizes go up in steps of four, one for each level. */
export function herd(triangles: number, random: Random): SceneDescription {
  const elephants = STANCES.map(({ x, z, heading, scale }, index): Shape => {
    const { positions, indices } = elephant(random);
    let levels = 0;
    while (STANCES.length * (indices.length / 3) * 4 ** levels < triangles / 2) levels++;
    const transform = { scale, rotate: { y: heading + random.between(-8, 8) }, translate: [x, 0, z] };
    return { kind: "subdivision", name: `elephant ${index + 1}`, positions, indices, levels, transform };
  });
  return {
    shapes: [
      // The walls come first, so that a ray in a leaf with both is stopped before it tries an elephant.
      panel("back wall", [-CORNER, 0, -CORNER], [WALL_LENGTH, 0, 0], [0, WALL_HEIGHT, 0]),
      panel("side wall", [-CORNER, 0, -CORNER], [0, WALL_HEIGHT, 0], [0, 0, WALL_LENGTH]),
      panel("floor", [-30, 0, -30], [0, 0, 60], [60, 0, 0]),
      ...elephants,
    ],
    views: {
      visible: { eye: [10, 9.5, 16], target: [1.1, 1.3, 0.3], fov: 39 },
      hidden: { eye: [-21, 3, -17], target: [0, 1.8, 0], fov: 42 },
      "close-up": { eye: [8.2, 2.4, 8.4], target: [4, 1.9, 3.8], fov: 34 },
    },
  };
}
