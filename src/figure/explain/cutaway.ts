/** A view of a ray from the side. From the camera that cast it, a primary ray is only a point. */
import { extent } from "d3-array";
import { completeCamera } from "../../scene/camera.js";
import {
  add,
  cross,
  dot,
  length,
  normalize,
  subtract,
  times,
  type Vector,
  vertexAt,
} from "../../scene/vector.js";
import { cameraSource } from "../../trace/primary.js";
import { forEachPixel } from "../../trace/ray-sets.js";
import type { Frame } from "../../trace/render.js";
import type { Tree } from "../../tree/tree.js";
import type { Size } from "../drawing.js";
import type { Segment } from "../overlay.js";
import { renderAside } from "./backdrop.js";

/** In sizes of what is shown: how far off the camera stands, how high, and how wide its view is there. */
const DISTANCE = 3;
const HEIGHT = 0.6;
const BREADTH = 1.15;
/** Also in those sizes: how near to the path the cut is made. */
const CLEARANCE = 0.04;

/** Unit vectors for a view in which `along` runs to the right, and `up` is up unless it is `along` too. */
function sideAxes(along: Vector, up: Vector): { right: Vector; above: Vector; toEye: Vector } {
  const candidates: Vector[] = [normalize(up), [0, 0, -1], [1, 0, 0]];
  const above = candidates.find((each) => length(cross(normalize(along), each)) > 0.1) as Vector;
  const toEye = normalize(cross(along, above));
  return { right: cross(above, toEye), above, toEye };
}

function spanOf(
  points: readonly Vector[],
  place: (point: Vector) => number,
): { middle: number; size: number } {
  const [least, most] = extent(points, place) as [number, number];
  return { middle: (least + most) / 2, size: most - least };
}

/**
 * Looks at some points from the side of a ray, with all that is in front of the ray cut away.
 * Otherwise a room would show only the outside of its wall.
 */
export async function cutaway(
  tree: Tree,
  [from, to]: Segment,
  points: readonly Vector[],
  up: Vector,
  { width, height }: Size,
): Promise<Frame> {
  const { right, above, toEye } = sideAxes(subtract(to, from), up);
  const [across, upward, outward] = [right, above, toEye].map((axis) =>
    spanOf(points, (point) => dot(subtract(point, from), axis)),
  );
  const size = Math.max(across.size, (upward.size * width) / height, outward.size);
  const centre = add(from, add(times(right, across.middle), times(above, upward.middle)));
  const eye = add(centre, add(times(toEye, DISTANCE * size), times(above, HEIGHT * size)));

  // Aim at the middle of the points as the eye sees them, and zoom until they fill the picture.
  const forward = normalize(subtract(centre, eye));
  const top = cross(right, forward);
  const [x, y] = [right, top].map((axis) =>
    spanOf(points, (point) => dot(subtract(point, eye), axis) / dot(subtract(point, eye), forward)),
  );
  const aim = add(forward, add(times(right, x.middle), times(top, y.middle)));
  const target = add(eye, times(aim, DISTANCE * size));
  const fov = (360 / Math.PI) * Math.atan((BREADTH * Math.max((x.size * height) / width, y.size)) / 2);
  const camera = completeCamera({ eye, target, up: above, fov });

  const rays = cameraSource(camera, width, height).rays();
  for (let ray = 0; ray < rays.length; ray += 8) {
    const direction = vertexAt(rays.subarray(ray + 4, ray + 7), 0);
    rays[ray + 3] = ((CLEARANCE - DISTANCE) * size) / dot(direction, toEye);
  }
  const set = { kind: "primary", query: "closest", width, height, camera, ...forEachPixel(rays) } as const;
  return renderAside(tree, { rays: set });
}
