import type { Random } from "../random.js";

const LATTICE = 64;

/** Smooth hills between -1 and 1, about a unit wide: three octaves of value noise. */
export function makeHills(random: Random): (x: number, y: number) => number {
  const lattice = Float64Array.from({ length: LATTICE * LATTICE }, () => random.between(-1, 1));
  const at = (column: number, row: number): number =>
    lattice[(row & (LATTICE - 1)) * LATTICE + (column & (LATTICE - 1))];
  const noise = (x: number, y: number): number => {
    const column = Math.floor(x);
    const row = Math.floor(y);
    const near = ease(at(column, row), at(column + 1, row), x - column);
    const far = ease(at(column, row + 1), at(column + 1, row + 1), x - column);
    return ease(near, far, y - row);
  };
  return (x, y) =>
    (noise(x, y) + 0.4 * noise(2.1 * x + 7, 2.1 * y) + 0.15 * noise(4.3 * x, 4.3 * y + 7)) / 1.55;
}

/** Goes from `from` to `to` with zero slope at each end, as `fraction` goes from 0 to 1. */
export function ease(from: number, to: number, fraction: number): number {
  const t = Math.min(Math.max(fraction, 0), 1);
  return from + (to - from) * t * t * (3 - 2 * t);
}
