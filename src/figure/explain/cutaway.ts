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

/** In lengths of the path: how far off the camera stands, how high, and how wide its view is there. */
const DISTANCE = 3;
const HEIGHT = 0.6;
const BREADTH = 1.25;
/** Also in those lengths: how near to the path the cut is made. */
const CLEARANCE = 0.04;

/** Unit vectors for a view in which `along` runs to the right, and `up` is up unless it is `along` too. */
function sideAxes(along: Vector, up: Vector): { right: Vector; above: Vector; toEye: Vector } {
  const candidates: Vector[] = [normalize(up), [0, 0, -1], [1, 0, 0]];
  const above = candidates.find((each) => length(cross(normalize(along), each)) > 0.1) as Vector;
  const toEye = normalize(cross(along, above));
  return { right: cross(above, toEye), above, toEye };
}

/**
 * Looks at a path from the side of its first segment, with all that is in front of that cut away.
 * Otherwise a room would show only the outside of its wall.
 */
export async function cutaway(
  tree: Tree,
  path: readonly Segment[],
  up: Vector,
  { width, height }: Size,
): Promise<Frame> {
  const [from, to] = path[0];
  const { right, above, toEye } = sideAxes(subtract(to, from), up);
  const [[left, rightmost], [lowest, highest]] = [right, above].map(
    (axis) => extent(path.flat(), (point) => dot(subtract(point, from), axis)) as [number, number],
  );
  const size = Math.max(rightmost - left, ((highest - lowest) * width) / height);
  const target = add(from, add(times(right, (left + rightmost) / 2), times(above, (lowest + highest) / 2)));
  const eye = add(target, add(times(toEye, DISTANCE * size), times(above, HEIGHT * size)));
  const fov = (360 / Math.PI) * Math.atan((BREADTH * height) / width / 2 / DISTANCE);
  const camera = completeCamera({ eye, target, up: above, fov });

  const rays = cameraSource(camera, width, height).rays();
  for (let ray = 0; ray < rays.length; ray += 8) {
    const direction = vertexAt(rays.subarray(ray + 4, ray + 7), 0);
    rays[ray + 3] = ((CLEARANCE - DISTANCE) * size) / dot(direction, toEye);
  }
  const set = { kind: "primary", query: "closest", width, height, camera, ...forEachPixel(rays) } as const;
  return renderAside(tree, { rays: set });
}
