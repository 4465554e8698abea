/** Random directions and lines. They need only square roots, which every machine rounds alike. */
import { breathe } from "../runtime/interrupt.js";
import type { Bounds } from "../scene/bounds.js";
import type { Random } from "../scene/random.js";
import { add, dot, length, normalize, subtract, times, type Vector } from "../scene/vector.js";

/** Loops over rays let an interrupt through this often. */
export const RAYS_A_BREATH = 1 << 15;

export function writeRay(
  rays: Float32Array,
  ray: number,
  origin: Vector,
  direction: Vector,
  tMax: number,
): void {
  for (let axis = 0; axis < 3; axis++) {
    rays[8 * ray + axis] = origin[axis];
    rays[8 * ray + 4 + axis] = direction[axis];
  }
  rays[8 * ray + 7] = tMax;
}

/** Seen from where a sphere rests on a surface, uniform points on the sphere are cosine-weighted. */
export function cosineDirection(normal: Vector, random: Random): Vector {
  const direction = add(normal, random.direction());
  return dot(direction, normal) > 0 ? normalize(direction) : normal;
}

/**
 * Lines that are uniform among all those that cross a box: the rays that the SAH assumes.
 * Such lines enter evenly over the box's surface, in cosine-weighted directions.
 */
export async function uniformLines(
  { min, max }: Bounds,
  count: number,
  random: Random,
  signal: AbortSignal,
): Promise<Float32Array> {
  const size = subtract(max, min);
  const [facingX, facingY, facingZ] = [size[1] * size[2], size[2] * size[0], size[0] * size[1]];
  const runUp = length(size) / 16;
  const within = (axis: number): number => random.between(min[axis], max[axis]);
  const rays = new Float32Array(8 * count);

  for (let ray = 0; ray < count; ray++) {
    if (ray % RAYS_A_BREATH === 0) await breathe(signal);
    const drawn = random.between(0, facingX + facingY + facingZ);
    const axis = drawn < facingX ? 0 : drawn < facingX + facingY ? 1 : 2;
    const fromBelow = random.chance(0.5);
    const entry: [number, number, number] = [within(0), within(1), within(2)];
    const inward: [number, number, number] = [0, 0, 0];
    entry[axis] = fromBelow ? min[axis] : max[axis];
    inward[axis] = fromBelow ? 1 : -1;
    const direction = cosineDirection(inward, random);
    writeRay(rays, ray, subtract(entry, times(direction, runUp)), direction, Infinity);
  }
  return rays;
}
