import type { Geometry, Placement } from "../runtime/geometry.js";
import { type Box, emptyBox, grow } from "./box.js";
import type { Matrix } from "./transform.js";
import type { Vector } from "./vector.js";

/** An axis-aligned box. */
export interface Bounds {
  readonly min: Vector;
  readonly max: Vector;
}

const boxOfGeometries = new WeakMap<readonly Geometry[], number[]>();

/** A box around the placements, found without refining them. With none, it is the origin. */
export function boundsOf(placements: readonly Placement[]): Bounds {
  if (placements.length === 0) return { min: [0, 0, 0], max: [0, 0, 0] };

  const world = emptyBox();
  for (const { geometries, transform } of placements) {
    let box = boxOfGeometries.get(geometries);
    if (!box) {
      box = emptyBox();
      for (const geometry of geometries) grow(box, geometryBox(geometry));
      boxOfGeometries.set(geometries, box);
    }
    grow(world, transform ? transformBox(transform, box) : box);
  }
  return { min: [world[0], world[1], world[2]], max: [world[3], world[4], world[5]] };
}

/** Only vertices that a triangle uses count: the meshes of one file may share one array of them. */
function geometryBox(geometry: Geometry): Box {
  const sides = Float32Array.from(emptyBox());
  growByVertices(sides, geometry.positions, geometry.kind === "heightfield" ? undefined : geometry.indices);
  const box = Array.from(sides);
  if (geometry.kind !== "subdivision") return box;

  // A Loop surface lies in the hull of its control points, but for the rounding of each level.
  const margin = (axis: number): number => 2 ** -18 * Math.max(-box[axis], box[axis + 3]);
  return box.map((side, i) => Math.fround(i < 3 ? side - margin(i) : side + margin(i - 3)));
}

/** The loop is alone in its function, so that it stays compiled from its first call on. */
function growByVertices(box: Float32Array, positions: Float32Array, indices: Uint32Array | undefined): void {
  const count = indices ? indices.length : positions.length / 3;
  for (let i = 0; i < count; i++) {
    const at = 3 * (indices ? indices[i] : i);
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    if (x < box[0]) box[0] = x;
    if (y < box[1]) box[1] = y;
    if (z < box[2]) box[2] = z;
    if (x > box[3]) box[3] = x;
    if (y > box[4]) box[4] = y;
    if (z > box[5]) box[5] = z;
  }
}

/** Arvo's method (1990). It sums and rounds as vertices do, and rounding keeps order, so none falls outside. */
function transformBox(matrix: Matrix, box: Box): Box {
  const result = emptyBox();
  for (let row = 0; row < 3; row++) {
    let low = 0;
    let high = 0;
    for (let axis = 0; axis < 3; axis++) {
      const fromMin = matrix[4 * axis + row] * box[axis];
      const fromMax = matrix[4 * axis + row] * box[axis + 3];
      low += Math.min(fromMin, fromMax);
      high += Math.max(fromMin, fromMax);
    }
    result[row] = Math.fround(low + matrix[12 + row]);
    result[row + 3] = Math.fround(high + matrix[12 + row]);
  }
  return result;
}

export function isFiniteBounds({ min, max }: Bounds): boolean {
  return [...min, ...max].every(Number.isFinite);
}
