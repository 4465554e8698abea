import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { around } from "../modeller.js";
import { dot, normalize, type Vector } from "../vector.js";

const LATTICE = 64;

/** Seeded random numbers and vectors. They use only arithmetic that every machine rounds alike. */
export class Random {
  private readonly generator: ReturnType<typeof xoroshiro128plus>;

  constructor(seed: number) {
    this.generator = xoroshiro128plus(seed);
    // Neighbouring seeds begin alike, and a jump takes them apart.
    this.generator.jump();
  }

  between(low: number, high: number): number {
    return low + (high - low) * uniformFloat32(this.generator);
  }

  /** A whole number from `low` to `high`, both included. */
  integer(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  chance(probability: number): boolean {
    return this.between(0, 1) < probability;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.integer(0, choices.length - 1)];
  }

  /** A point in the unit ball, other than its centre. */
  inBall(): Vector {
    for (;;) {
      const point: Vector = [this.between(-1, 1), this.between(-1, 1), this.between(-1, 1)];
      const squared = dot(point, point);
      if (squared > 0 && squared <= 1) return point;
    }
  }

  direction(): Vector {
    return normalize(this.inBall());
  }

  /** A level direction. */
  heading(): Vector {
    return around([1, 0, 0], [0, 0, 1], this.between(0, 360));
  }

  /** Smooth hills between -1 and 1, about a unit wide: three octaves of value noise. */
  hills(): (x: number, y: number) => number {
    const lattice = Float64Array.from({ length: LATTICE * LATTICE }, () => this.between(-1, 1));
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
}

/** Goes from `from` to `to` with zero slope at each end, as `fraction` goes from 0 to 1. */
export function ease(from: number, to: number, fraction: number): number {
  const t = Math.min(Math.max(fraction, 0), 1);
  return from + (to - from) * t * t * (3 - 2 * t);
}
