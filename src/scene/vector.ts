import { z } from "zod";

export type Vector = readonly [number, number, number];

export const vectorSchema: z.ZodType<Vector> = z.tuple([z.number(), z.number(), z.number()]);

export function add(a: Vector, b: Vector): Vector {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

export function subtract(a: Vector, b: Vector): Vector {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function times(a: Vector, factor: number): Vector {
  return [a[0] * factor, a[1] * factor, a[2] * factor];
}

/** The point a `fraction` of the way from `a` to `b`. */
export function mix(a: Vector, b: Vector, fraction: number): Vector {
  return add(a, times(subtract(b, a), fraction));
}

export function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function length(a: Vector): number {
  return Math.sqrt(dot(a, a));
}

export function normalize(a: Vector): Vector {
  return times(a, 1 / length(a));
}

/** One vertex of an array that holds three numbers for each. */
export function vertexAt(positions: ArrayLike<number>, vertex: number): Vector {
  return [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]];
}
