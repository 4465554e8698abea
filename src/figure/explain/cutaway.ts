/** A view of a ray from the side. From the camera that cast it, a primary ray is only a point. */
import { finished } from "../../explain/outline.js";
import { completeCamera } from "../../scene/camera.js";
import { add, cross, dot, length, mix, normalize, subtract, times, type Vector, vertexAt } from "../../scene/vector.js";
import { cameraSource } from "../../trace/primary.js";
import { forEachPixel } from "../../trace/ray-sets.js";
import { type Frame, render } from "../../trace/render.js";
import type { Tree } from "../../tree/tree.js";
import type { Size } from "../drawing.js";
import type { Segment } from "../overlay.js";

/** In lengths of the ray: how far off the camera stands, and how wide its view is there. */
const DISTANCE = 4;
const BREADTH = 1.3;
/** Also in those lengths: how near to the ray the cut is made. */
const CLEARANCE = 0.04;

/**
 * Looks at a segment so that it runs from left to right, with all that is in front of it cut away.
 * Otherwise a room would show only the outside of its wall. The view widens to hold `others`.
 */
export async function cutaway(tree: Tree, [from, to]: Segment, others: readonly Segment[], up: Vector, { width, height }: Size): Promise<Frame> {
  const along = normalize(subtract(to, from));
  const side = [up, [0, 0, 1] as const, [1, 0, 0] as const]
    .map((each) => cross(along, normalize(each)))
    .find((each) => length(each) > 0.1) as Vector;
  const toEye = normalize(side);
  const top = length(cross(along, normalize(up))) > 0.1 ? up : cross(toEye, along);
  const [right, above] = [normalize(cross(top, toEye)), normalize(top)];

  const points = [from, to, ...others.flat()];
  const spanOf = (axis: Vector): [number, number] => {
    const places = points.map((point) => dot(subtract(point, from), axis));
    return [Math.min(...places), Math.max(...places)];
  };
  const [[left, rightmost], [lowest, highest]] = [spanOf(right), spanOf(above)];
  const size = Math.max(rightmost - left, ((highest - lowest) * width) / height);
  const target = add(from, mix(add(times(right, left), times(above, lowest)), add(times(right, rightmost), times(above, highest)), 0.5));
  const fov = (360 / Math.PI) * Math.atan((BREADTH * height) / width / 2 / DISTANCE);
  const camera = completeCamera({ eye: add(target, times(toEye, DISTANCE * size)), target, up: above, fov });

  const rays = cameraSource(camera, width, height).rays();
  for (let ray = 0; ray < rays.length; ray += 8) {
    rays[ray + 3] = ((CLEARANCE - DISTANCE) * size) / dot(vertexAt(rays.subarray(ray + 4, ray + 7), 0), toEye);
  }
  const set = { kind: "primary", query: "closest", width, height, camera, ...forEachPixel(rays) } as const;
  return render(await finished(tree), { rays: set });
}
