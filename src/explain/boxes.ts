/** Measures boxes, and clips triangles to them. */
import { type Box, boxAround } from "../scene/box.js";
import { mix, type Vector, vertexAt } from "../scene/vector.js";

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
