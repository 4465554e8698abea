import type earcut from "earcut";
import { requireModule } from "../../runtime/package.js";

/**
 * Takes the fan of a polygon, `count` triangles from `indices[start]`, and triangulates it anew, in place,
 * if the fan strays outside the polygon. The number of triangles and their winding stay the same.
 */
export function mendFan(positions: Float32Array, indices: Uint32Array, start: number, count: number): void {
  const end = start + 3 * count;
  const normal = [0, 0, 0];
  for (let at = start; at < end; at += 3) {
    for (let axis = 0; axis < 3; axis++) normal[axis] += signedArea(positions, indices, at, axis);
  }

  // Seen along the normal's longest axis, a fan is sound if all of its triangles turn the same way.
  let axis = Math.abs(normal[0]) > Math.abs(normal[1]) ? 0 : 1;
  if (Math.abs(normal[2]) > Math.abs(normal[axis])) axis = 2;
  let at = start;
  while (at < end && signedArea(positions, indices, at, axis) * normal[axis] >= 0) at += 3;
  if (at === end) return;

  const corners = [indices[start], indices[start + 1]];
  for (at = start + 2; at < end; at += 3) corners.push(indices[at]);
  const outline = corners.flatMap((corner) =>
    [1, 2].map((step) => positions[3 * corner + ((axis + step) % 3)]),
  );
  const ears = (requireModule("earcut").default as typeof earcut)(outline);

  // Earcut drops corners that add no area. Collapsed triangles take their place, to keep the numbering.
  indices.fill(corners[0], start, end);
  ears.slice(0, 3 * count).forEach((corner, offset) => {
    indices[start + offset] = corners[corner];
  });
  for (at = start; at < end; at += 3) {
    if (signedArea(positions, indices, at, axis) * normal[axis] < 0) indices.subarray(at, at + 3).reverse();
  }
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
