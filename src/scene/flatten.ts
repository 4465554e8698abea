import {
  countTriangles,
  type Geometry,
  gather,
  type MeshGeometry,
  type Placement,
} from "../runtime/geometry.js";
import { refine } from "../runtime/refine.js";
import { transformVertices } from "./transform.js";

/** Where a triangle comes from: `offset` counts the triangles of `geometry` that precede it. */
export interface TriangleSource<P extends Placement> {
  readonly placement: P;
  readonly geometry: Geometry;
  readonly offset: number;
}

const firstTrianglesOf = new WeakMap<readonly Geometry[], number[]>();

/** Writes every triangle of the placements into `target`, nine floats each, in world space. */
export function flatten(placements: readonly Placement[], target: Float32Array): void {
  const prototypes = new Map<readonly Geometry[], Float32Array>();
  for (const { geometries, transform, firstTriangle, triangleCount } of placements) {
    if (!transform) {
      writeGeometries(geometries, target, 9 * firstTriangle);
      continue;
    }
    let prototype = prototypes.get(geometries);
    if (!prototype) {
      prototype = new Float32Array(9 * triangleCount);
      writeGeometries(geometries, prototype, 0);
      prototypes.set(geometries, prototype);
    }
    transformVertices(transform, prototype, target, 9 * firstTriangle);
  }
}

function writeGeometries(geometries: readonly Geometry[], target: Float32Array, start: number): void {
  let offset = start;
  for (const geometry of geometries) {
    const { positions, indices } = toMesh(geometry);
    if (indices) gather(positions, indices, target, offset);
    else target.set(positions, offset);
    offset += 9 * countTriangles(geometry);
  }
}

export function toMesh(geometry: Geometry): MeshGeometry {
  return geometry.kind === "mesh" ? geometry : { kind: "mesh", positions: refine(geometry) };
}

/** The nine floats of one of a mesh's triangles. */
export function meshTriangle({ positions, indices }: MeshGeometry, triangle: number): Float32Array {
  const vertices = new Float32Array(9);
  for (let corner = 0; corner < 3; corner++) {
    const vertex = indices ? indices[3 * triangle + corner] : 3 * triangle + corner;
    for (let axis = 0; axis < 3; axis++) vertices[3 * corner + axis] = positions[3 * vertex + axis];
  }
  return vertices;
}

export function locate<P extends Placement>(placements: readonly P[], triangle: number): TriangleSource<P> {
  const placement =
    placements[lastStartingBy(triangle, placements.length, (i) => placements[i].firstTriangle)];
  const offset = triangle - placement.firstTriangle;
  const starts = firstTriangles(placement.geometries);
  const index = lastStartingBy(offset, starts.length, (i) => starts[i]);
  return { placement, geometry: placement.geometries[index], offset: offset - starts[index] };
}

function firstTriangles(geometries: readonly Geometry[]): number[] {
  let starts = firstTrianglesOf.get(geometries);
  if (!starts) {
    starts = [0];
    for (let i = 1; i < geometries.length; i++)
      starts.push(starts[i - 1] + countTriangles(geometries[i - 1]));
    firstTrianglesOf.set(geometries, starts);
  }
  return starts;
}

/** Binary search for the last of `count` ascending ranges that starts at or before `triangle`. */
function lastStartingBy(triangle: number, count: number, startOf: (index: number) => number): number {
  let low = 0;
  let high = count - 1;
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (startOf(middle) <= triangle) low = middle;
    else high = middle - 1;
  }
  return low;
}
