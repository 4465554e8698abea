import { RaycostError } from "../runtime/errors.js";
import { countTriangles, type Geometry, MAX_TRIANGLES, type Placement } from "../runtime/geometry.js";
import { grouped } from "../runtime/messages.js";
import { once } from "../runtime/once.js";
import { compose, isSingular, type Matrix, transformVertices } from "./transform.js";

/** Geometry in a scene, with the name of the object that it belongs to. */
export type NamedPlacement = Placement & { readonly name: string };

/** Geometry on its way into a scene. With a `transform` it is an instance. */
export interface Part {
  readonly name: string;
  readonly geometries: readonly Geometry[];
  readonly transform?: Matrix;
}

/** The most shapes that a scene may have, counting every instance. */
const MAX_PLACEMENTS = 4_000_000;

export function checkSceneSize(triangles: number, placements: number): void {
  const check = (count: number, limit: number, what: string): void => {
    if (count <= limit) return;
    throw new RaycostError(`The scene would have ${grouped(count)} ${what}. The limit is ${grouped(limit)}.`);
  };
  check(triangles, MAX_TRIANGLES, "triangles after refinement and instancing");
  check(placements, MAX_PLACEMENTS, "shapes and instances");
}

/** Returns a function that applies `matrix` to a geometry's vertices. Shared vertices stay shared. */
export function baker(matrix: Matrix): (geometry: Geometry) => Geometry {
  const move = once((positions: Float32Array) => transformVertices(matrix, positions));
  return (geometry) => ({ ...geometry, positions: move(geometry.positions) });
}

/** The parts after `matrix`: instances take it into their transform, and the rest into their vertices. */
export function transformParts(matrix: Matrix, parts: readonly Part[]): Part[] {
  const bake = baker(matrix);
  return parts.map(({ name, geometries, transform }) =>
    transform
      ? { name, geometries, transform: compose(matrix, transform) }
      : { name, geometries: geometries.map(bake) },
  );
}

/** Numbers the triangles of the parts. An instance that no ray could be taken into is baked. */
export function place(parts: readonly Part[]): NamedPlacement[] {
  const countOf = once((geometries: readonly Geometry[]) =>
    geometries.reduce((sum, geometry) => sum + countTriangles(geometry), 0),
  );
  checkSceneSize(
    parts.reduce((sum, part) => sum + countOf(part.geometries), 0),
    parts.length,
  );

  const matrices = new Float64Array(16 * parts.filter((part) => part.transform).length);
  let used = 0;
  let next = 0;
  return parts.map(({ name, geometries, transform }) => {
    const firstTriangle = next;
    const triangleCount = countOf(geometries);
    next += triangleCount;
    if (!transform) return { name, geometries, firstTriangle, triangleCount };
    if (isSingular(transform)) {
      return { name, geometries: geometries.map(baker(transform)), firstTriangle, triangleCount };
    }
    matrices.set(transform, used);
    used += 16;
    return { name, geometries, transform: matrices.subarray(used - 16, used), firstTriangle, triangleCount };
  });
}
