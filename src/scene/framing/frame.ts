import type { Geometry, Placement } from "../../runtime/geometry.js";
import { countTriangles } from "../../runtime/geometry.js";
import { cosDegrees, sinDegrees } from "../angle.js";
import { type Bounds, boundsOf } from "../bounds.js";
import { type Camera, cameraAxes, completeCamera, transformCamera } from "../camera.js";
import { locate } from "../flatten.js";
import { findInteriorView } from "./interior.js";
import { type NamedPlacement, place, transformParts } from "../placement.js";
import { fromAxes, identity, invert, type Matrix, transformPoint } from "../transform.js";
import {
  add,
  cross,
  dot,
  length,
  mix,
  normalize,
  subtract,
  times,
  type Vector,
  vertexAt,
} from "../vector.js";

const FOV = 40;
const SAMPLES = 1024;
/** With fewer triangles there is too little detail to tell a room from a box. */
const MIN_INTERIOR_TRIANGLES = 1000;

/** The camera of a scene that has none of its own: outside it, unless it is an interior. */
export function frameScene(placements: readonly Placement[], triangleCount: number, bounds: Bounds): Camera {
  const outside = viewFromOutside(findSubject(placements, triangleCount, bounds));
  if (triangleCount < MIN_INTERIOR_TRIANGLES) return outside;
  return findInteriorView(placements, bounds, outside) ?? outside;
}

/** The same for a scene in which `up` is up: a copy is stood upright and framed, and its camera is turned back. */
export function frameWithUp(
  placements: readonly NamedPlacement[],
  triangleCount: number,
  up: Vector,
): Camera {
  const y = normalize(up);
  const z = normalize(cross(Math.abs(y[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0], y));
  const toScene = fromAxes(cross(y, z), y, z, [0, 0, 0]);
  const upright = place(transformParts(invert(toScene) as Matrix, placements));
  const camera = transformCamera(toScene, frameScene(upright, triangleCount, boundsOf(upright)));
  return completeCamera({ ...camera, up });
}

/** A three-quarter view. All of the subject fits a square picture. */
function viewFromOutside(subject: Bounds): Camera {
  const size = subtract(subject.max, subject.min);
  const target = mix(subject.min, subject.max, 0.5);

  // A flat scene is seen more nearly face on.
  const lean = (axis: number): number => (size[axis] < 0.05 * length(size) ? 1 : 0);
  const back = normalize([0.5 + lean(0), 0.4 + lean(1), 1 + lean(2)]);
  const { right, up } = cameraAxes({ eye: back, target: [0, 0, 0], up: [0, 1, 0], fov: FOV });

  // Step back until every corner is in view, and far enough that 32-bit rays tell the eye from the target.
  const slope = sinDegrees(FOV / 2) / cosDegrees(FOV / 2);
  let distance = 2 ** -18 * length(target);
  for (let corner = 0; corner < 8; corner++) {
    const half = (axis: number): number => size[axis] * (corner & (1 << axis) ? 0.5 : -0.5);
    const offset: Vector = [half(0), half(1), half(2)];
    const aside = Math.max(Math.abs(dot(offset, right)), Math.abs(dot(offset, up)));
    distance = Math.max(distance, dot(offset, back) + (1.03 * aside) / slope);
  }
  return completeCamera({ eye: add(target, times(back, distance || 1)), target, fov: FOV });
}

/** The whole scene, unless nearly all of its triangles lie in a small part of it, as a model on a vast floor does. */
function findSubject(placements: readonly Placement[], triangleCount: number, bounds: Bounds): Bounds {
  const count = Math.min(SAMPLES, 3 * triangleCount);
  if (count === 0) return bounds;

  const points = Array.from({ length: count }, (_, sample) => {
    const position = ((sample + 0.5) / count) * triangleCount;
    const { placement, geometry, offset } = locate(placements, Math.floor(position));
    return transformPoint(placement.transform ?? identity, vertexNear(geometry, offset + (position % 1)));
  });
  const sorted = [0, 1, 2].map((axis) => Float64Array.from(points, (point) => point[axis]).sort());
  const ranked = (rank: number): Vector => [sorted[0][rank], sorted[1][rank], sorted[2][rank]];
  const outliers = Math.floor(0.05 * count);
  const [low, high] = [ranked(outliers), ranked(count - 1 - outliers)];
  const crowd = length(subtract(high, low));
  if (crowd === 0 || length(subtract(bounds.max, bounds.min)) < 8 * crowd) return bounds;
  return { min: mix(low, high, -0.2), max: mix(low, high, 1.2) };
}

/** A vertex of the unrefined geometry that is about as far through it as the triangle is. A fraction picks its corner. */
function vertexNear(geometry: Geometry, triangle: number): Vector {
  const indices = geometry.kind === "heightfield" ? undefined : geometry.indices;
  const corners = indices?.length ?? geometry.positions.length / 3;
  const corner = Math.floor((triangle / countTriangles(geometry)) * corners);
  return vertexAt(geometry.positions, indices ? indices[corner] : corner);
}
