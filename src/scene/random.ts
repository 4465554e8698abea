import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { around } from "./modeller.js";
import { dot, normalize, type Vector } from "./vector.js";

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
}
