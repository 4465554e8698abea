/** Seeded rays, as eight floats each. */
import { cornersOf, join, type Point, point, type Random, scatter, seeded } from "../tree/shapes.js";

export function ray(origin: Point, direction: Point, tMin = 0, tMax = Infinity): number[] {
  return [...origin, tMin, ...direction, tMax];
}

export function rays(count: number, make: (index: number) => number[]): Float32Array {
  const floats = new Float32Array(8 * count);
  for (let index = 0; index < count; index++) floats.set(make(index), 8 * index);
  return floats;
}

/** The ray that reaches `target` at a distance of 1. */
export function toward(origin: Point, target: Point): number[] {
  const direction = point((axis) => target[axis] - Math.fround(origin[axis]));
  return ray(origin, direction.some((each) => Math.fround(each) !== 0) ? direction : [1, 0, 0]);
}

/** Rays in and around the unit cube, in general position. */
export function looseRays(count: number, seed = 1): Float32Array {
  const random = seeded(seed);
  return rays(count, () => toward(scatter(random, 1.5), scatter(random)));
}

export const pick = <Item>(random: Random, items: readonly Item[]): Item =>
  items[Math.floor(random() * items.length)];

/** A vertex, the middle of an edge, any point of an edge, or an inner point, by turns. */
export function landmark(floats: Float32Array, random: Random, turn: number): Point {
  const corners = cornersOf(floats, Math.floor((random() * floats.length) / 9));
  const first = Math.floor(3 * random());
  const [a, b, c] = point((offset) => (first + offset) % 3).map((corner) => corners[corner]);
  const along = [0, 0.5, random(), random()][turn % 4];
  const across = turn % 4 === 3 ? random() * (1 - along) : 0;
  return point((axis) => a[axis] + along * (b[axis] - a[axis]) + across * (c[axis] - a[axis]));
}

/** The rays that tracers get wrong, fitted to some triangles: `count` of each kind. */
export function hardRays(floats: Float32Array, count: number, seed = 1): Float32Array {
  if (floats.length === 0) return looseRays(count, seed);
  const random = seeded(seed);
  const spot = (turn: number): Point => landmark(floats, random, turn);
  /** Off the surface by as much as some other part of the scene is away. */
  const near = (target: Point): Point => {
    const other = spot(3);
    const reach = Math.hypot(...point((axis) => other[axis] - target[axis])) || 1;
    return point((axis) => target[axis] + reach * (2 * random() - 1));
  };
  const aimed = (turn: number): number[] => {
    const target = spot(turn);
    return toward(near(target), target);
  };
  const withZeros = (turn: number): number[] => {
    const target = spot(turn);
    const origin = near(target);
    const zeroed = pick(random, [[0], [1], [2], [0, 1], [1, 2], [0, 2]]);
    for (const axis of zeroed) origin[axis] = target[axis];
    const made = toward(origin, target);
    return made.map((value, at) => (at > 3 && value === 0 ? pick(random, [0, -0]) : value));
  };
  const surfaceToSurface = (turn: number): number[] => toward(spot(turn), spot(turn >> 2));
  const clipped = (turn: number): number[] => {
    const made = pick(random, [aimed, withZeros, surfaceToSurface])(turn);
    made[3] = pick(random, [-Infinity, -2, -0, 0.5, 1]);
    made[7] = pick(random, [Infinity, 2, 1, 1, 0]);
    return made;
  };
  const behind = (turn: number): number[] => {
    const made = pick(random, [aimed, withZeros])(turn);
    return ray(
      made.slice(0, 3),
      point((axis) => -made[4 + axis]),
      -Infinity,
      pick(random, [0, -1, Infinity]),
    );
  };
  const rescaled = (turn: number): number[] => {
    const made = pick(random, [aimed, withZeros])(turn);
    const length = 10 ** (24 * random() - 12) / Math.hypot(...made.slice(4, 7));
    return ray(
      made.slice(0, 3),
      point((axis) => made[4 + axis] * length),
    );
  };
  const kinds = [aimed, withZeros, surfaceToSurface, clipped, behind, rescaled];
  return join(...kinds.map((kind) => rays(count, kind)));
}
