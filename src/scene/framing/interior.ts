import type { Placement } from "../../runtime/geometry.js";
import { cosDegrees, sinDegrees } from "../angle.js";
import type { Bounds } from "../bounds.js";
import { type Camera, cameraAxes, completeCamera } from "../camera.js";
import { type Sighting, Sketch } from "./sketch.js";
import { add, length, normalize, subtract, times, type Vector } from "../vector.js";

const FOV = 60;
const RAYS_ACROSS = { outside: 96, inside: 14 };
/** Where a visitor may stand, as fractions of the bounds, and which way they may face, in degrees. */
const PLACES = [0.15, 0.325, 0.5, 0.675, 0.85];
const HEIGHTS = [0.25, 0.5];
const HEADINGS = [0, 45, 90, 135, 180, 225, 270, 315];
/** A scene is an interior if less than this share of it shows from outside... */
const MAX_SHOWN = 0.06;
/** ...and a view is inside it if at least this share of its rays hit something. */
const MIN_ENCLOSED = 0.9;

/** A camera inside the scene, if walls hide its detail from the camera `outside`, as those of a room do. */
export function findInteriorView(
  placements: readonly Placement[],
  bounds: Bounds,
  outside: Camera,
): Camera | undefined {
  const diagonal = length(subtract(bounds.max, bounds.min));
  const reach = length(subtract(outside.eye, outside.target)) + diagonal / 2;
  // A speck far from the origin is seen from so far off that no ray could step its way there.
  if (reach > 8 * diagonal) return undefined;
  const sketch = new Sketch(placements, bounds);
  if (!sketch.hasWalls) return undefined;

  const cells = new Set(look(sketch, outside, RAYS_ACROSS.outside, reach).map(({ cell }) => cell));
  const shown = [...cells].reduce((sum, cell) => sum + sketch.interestOf(cell), 0);
  if (shown >= MAX_SHOWN * sketch.totalInterest()) return undefined;

  let most = 0;
  let best: Camera | undefined;
  for (const eye of standpoints(bounds)) {
    for (const heading of HEADINGS) {
      const target = add(eye, times([sinDegrees(heading), -0.1, cosDegrees(heading)], diagonal / 4));
      const camera: Camera = { eye, target, up: [0, 1, 0], fov: FOV };
      const hits = look(sketch, camera, RAYS_ACROSS.inside, diagonal);
      // Weighing by distance prefers a view of the whole room to a close-up.
      const score = hits.reduce((sum, { cell, distance }) => sum + sketch.interestOf(cell) * distance, 0);
      if (score > most && hits.length >= MIN_ENCLOSED * RAYS_ACROSS.inside ** 2)
        [most, best] = [score, camera];
    }
  }
  return best && completeCamera(best);
}

function standpoints({ min, max }: Bounds): Vector[] {
  const at = (axis: number, fraction: number): number => min[axis] + fraction * (max[axis] - min[axis]);
  return HEIGHTS.flatMap((y) =>
    PLACES.flatMap((x) => PLACES.map((z): Vector => [at(0, x), at(1, y), at(2, z)])),
  );
}

/** The hits of a square of rays through a camera. */
function look(sketch: Sketch, camera: Camera, across: number, reach: number): Sighting[] {
  const { forward, right, up } = cameraAxes(camera);
  const slope = sinDegrees(camera.fov / 2) / cosDegrees(camera.fov / 2);
  const offset = (ray: number): number => slope * ((2 * ray + 1) / across - 1);
  const hits: Sighting[] = [];
  for (let row = 0; row < across; row++) {
    const middle = add(forward, times(up, offset(row)));
    for (let column = 0; column < across; column++) {
      const hit = sketch.cast(camera.eye, normalize(add(middle, times(right, offset(column)))), reach);
      if (hit) hits.push(hit);
    }
  }
  return hits;
}
