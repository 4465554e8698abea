import type earcut from "earcut";
import { requireModule } from "../../runtime/package.js";

/** Whether a polygon's fan, `count` triangles from `indices[start]`, stays inside it: all turn the same way. */
export function isSoundFan(
  positions: Float32Array,
  indices: Uint32Array,
  start: number,
  count: number,
): boolean {
  const end = start + 3 * count;
  const axis = facingAxis(positions, indices, start, end);
  let least = 0;
  let most = 0;
  for (let at = start; at < end; at += 3) {
    const area = signedArea(positions, indices, at, axis);
    if (area < least) least = area;
    if (area > most) most = area;
  }
  return least === 0 || most === 0;
}

/** Triangulates a fan's polygon anew, in place. The number of triangles and their winding stay the same. */
export function mendFan(positions: Float32Array, indices: Uint32Array, start: number, count: number): void {
  const end = start + 3 * count;
  const axis = facingAxis(positions, indices, start, end);
  const winding = totalArea(positions, indices, start, end, axis);
  const corners = [indices[start], indices[start + 1]];
  for (let at = start + 2; at < end; at += 3) corners.push(indices[at]);
  const outline = corners.flatMap((corner) =>
    [1, 2].map((step) => positions[3 * corner + ((axis + step) % 3)]),
  );
  const ears = (requireModule("earcut").default as typeof earcut)(outline);

  // Earcut drops corners that add no area. Collapsed triangles take their place, to keep the numbering.
  indices.fill(corners[0], start, end);
  ears.slice(0, 3 * count).forEach((corner, offset) => {
    indices[start + offset] = corners[corner];
  });
  for (let at = start; at < end; at += 3) {
    if (signedArea(positions, indices, at, axis) * winding < 0) indices.subarray(at, at + 3).reverse();
  }
}

/** The longest axis of a polygon's normal: seen along it, the polygon is largest. */
function facingAxis(positions: Float32Array, indices: Uint32Array, start: number, end: number): number {
  const x = Math.abs(totalArea(positions, indices, start, end, 0));
  const y = Math.abs(totalArea(positions, indices, start, end, 1));
  const z = Math.abs(totalArea(positions, indices, start, end, 2));
  if (z > x && z > y) return 2;
  return x > y ? 0 : 1;
}

function totalArea(
  positions: Float32Array,
  indices: Uint32Array,
  start: number,
  end: number,
  axis: number,
): number {
  let sum = 0;
  for (let at = start; at < end; at += 3) sum += signedArea(positions, indices, at, axis);
  return sum;
}

/** Twice the signed area of the triangle at `indices[at]`, seen along `axis`. */
function signedArea(positions: Float32Array, indices: Uint32Array, at: number, axis: number): number {
  const u = axis === 2 ? 0 : axis + 1;
  const v = axis === 0 ? 2 : axis - 1;
  const a = 3 * indices[at];
  const b = 3 * indices[at + 1];
  const c = 3 * indices[at + 2];
  return (
    (positions[b + u] - positions[a + u]) * (positions[c + v] - positions[a + v]) -
    (positions[b + v] - positions[a + v]) * (positions[c + u] - positions[a + u])
  );
}
