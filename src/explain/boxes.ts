/** Boxes as a tree's nodes keep them: the lowest corner, then the highest. */
import { mix, type Vector, vertexAt } from "../scene/vector.js";

export type Box = ArrayLike<number>;

export function emptyBox(): number[] {
  return [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
}

/** Makes `box` hold `other` too. */
export function grow(box: number[], other: Box): void {
  for (let axis = 0; axis < 3; axis++) {
    box[axis] = Math.min(box[axis], other[axis]);
    box[axis + 3] = Math.max(box[axis + 3], other[axis + 3]);
  }
}

/** The box around points of three numbers each. */
export function boxAround(points: ArrayLike<number>): number[] {
  const box = emptyBox();
  for (let at = 0; at < points.length; at++) {
    box[at % 3] = Math.min(box[at % 3], points[at]);
    box[3 + (at % 3)] = Math.max(box[3 + (at % 3)], points[at]);
  }
  return box;
}

export function surfaceArea(box: Box): number {
  const x = box[3] - box[0];
  const y = box[4] - box[1];
  const z = box[5] - box[2];
  return x >= 0 ? 2 * (x * y + y * z + z * x) : 0;
}

/** How far a box reaches toward a face. Faces 0 to 2 are the low ones on x, y and z, and 3 to 5 the high. */
export function reach(box: Box, face: number): number {
  return face < 3 ? -box[face] : box[face];
}

/** The part of a polygon that is inside a box's face at `plane`, by Sutherland and Hodgman's clipping. */
export function clipPolygon(polygon: readonly Vector[], face: number, plane: number): Vector[] {
  const inside = (point: Vector): number => (face < 3 ? 1 : -1) * (point[face % 3] - plane);
  return polygon.flatMap((from, index) => {
    const to = polygon[(index + 1) % polygon.length];
    const [start, end] = [inside(from), inside(to)];
    return [
      ...(start >= 0 ? [from] : []),
      ...(start * end < 0 ? [mix(from, to, start / (start - end))] : []),
    ];
  });
}

/** The box around the part of a triangle that is inside `bounds`. */
export function clippedBox(corners: Float32Array, bounds: Box): number[] {
  const whole = boxAround(corners);
  let polygon: Vector[] | undefined;
  for (let face = 0; face < 6; face++) {
    if (reach(whole, face) <= reach(bounds, face)) continue;
    polygon ??= [0, 1, 2].map((corner) => vertexAt(corners, corner));
    polygon = clipPolygon(polygon, face, bounds[face]);
  }
  // Rounding can lose a triangle that only touches the bounds.
  const box = polygon?.length ? boxAround(polygon.flat()) : whole;
  return box.map((value, face) => Math.min(Math.max(value, bounds[face % 3]), bounds[3 + (face % 3)]));
}
