import { Box } from "../geometry/box";
import { Vec } from "../geometry/vec";

/**
 * The distance to a plane takes four roundings, each of at most 2^-24 of it: the difference, the
 * reciprocal, the scaling of that and the product. Inside an instance the direction takes a fifth,
 * and the distance of a hit one more. 2^-21 covers eight (Ize 2013).
 */
const WIDENING: f32 = 1.0 / f32(1 << 21);

/** At least one unit in the last place, so that padding survives being added to a coordinate. */
export const ULP: f32 = 1.0 / f32(1 << 23);

/** One axis of a probe, laid out to meet both boxes of a binary node at once. */
@unmanaged
class PairAim {
  order: v128;
  origin: v128;
  scale: v128;
}

/**
 * A ray as boxes and planes see it. It errs one way only: it reaches a plane no later than the
 * true ray at `near`, and no sooner at `far`. The origin is padded too, so a ray that lies in a
 * plane is on both sides of it, and 0 x Infinity arises only for planes that the true ray misses.
 */
@unmanaged
export class Probe {
  nearOrigin: v128;
  farOrigin: v128;
  nearScale: v128;
  farScale: v128;
  /** All ones on each axis where the ray runs from high to low. */
  backward: v128;

  /** Beyond these lengths, reciprocals leave the range of floats. Infinite padding then enters every box. */
  @inline static canFollow(direction: v128): bool {
    const length = Vec.x(Vec.largest(f32x4.abs(direction)));
    return length > 1e-30 && length < 1e37;
  }

  aim(origin: v128, direction: v128, padding: v128): void {
    const inverse = f32x4.div(f32x4.splat(1), direction);
    const sign = v128.and(direction, f32x4.splat(-0.0));
    const shift = v128.or(f32x4.add(padding, Vec.scale(f32x4.abs(origin), ULP)), sign);
    const nearScale = Vec.min(Vec.scale(f32x4.abs(inverse), 1 - WIDENING), f32x4.splat(f32.MAX_VALUE));
    this.nearOrigin = f32x4.add(origin, shift);
    this.farOrigin = f32x4.sub(origin, shift);
    this.nearScale = v128.or(nearScale, sign);
    this.farScale = Vec.scale(inverse, 1 + WIDENING);
    this.backward = i32x4.shr_s(direction, 31);
  }

  /** Readies `pairDistances`. */
  @inline aimAtPairs(): void {
    const farScale = f32x4.neg(this.farScale);
    for (let axis: usize = 0; axis < 3; axis++) {
      const selector = Vec.selector(i32(axis));
      const pair = this.pair(axis);
      pair.origin = Probe.twoOfEach(this.nearOrigin, this.farOrigin, selector);
      pair.scale = Probe.twoOfEach(this.nearScale, farScale, selector);
      pair.order = v128.xor(
        i32x4(0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c),
        v128.and(v128.swizzle(this.backward, selector), i8x16.splat(8)),
      );
    }
  }

  @inline private static twoOfEach(a: v128, b: v128, selector: v128): v128 {
    return v128.shuffle<f32>(v128.swizzle(a, selector), v128.swizzle(b, selector), 0, 1, 4, 5);
  }

  @inline private pair(axis: usize): PairAim {
    return changetype<PairAim>(changetype<usize>(this) + offsetof<Probe>() + axis * offsetof<PairAim>());
  }

  /** From the planes of two boxes (lo, lo, hi, hi): the two entries, then the two exits negated. */
  @inline pairDistances(planes: v128, axis: usize): v128 {
    const pair = this.pair(axis);
    return f32x4.mul(f32x4.sub(v128.swizzle(planes, pair.order), pair.origin), pair.scale);
  }

  /** The distance to a plane across one axis, rounded down. */
  @inline near(planes: v128, axis: usize): v128 {
    const lane = changetype<usize>(this) + (axis << 2);
    const offset = f32x4.sub(planes, v128.load32_splat(lane, offsetof<Probe>("nearOrigin")));
    return f32x4.mul(offset, v128.load32_splat(lane, offsetof<Probe>("nearScale")));
  }

  /** The same, rounded up. */
  @inline far(planes: v128, axis: usize): v128 {
    const lane = changetype<usize>(this) + (axis << 2);
    const offset = f32x4.sub(planes, v128.load32_splat(lane, offsetof<Probe>("farOrigin")));
    return f32x4.mul(offset, v128.load32_splat(lane, offsetof<Probe>("farScale")));
  }

  /** `bytes` if the ray runs backward along the axis, and otherwise 0. */
  @inline backwardOffset(axis: usize, bytes: usize): usize {
    return load<usize>(changetype<usize>(this) + (axis << 2), offsetof<Probe>("backward")) & bytes;
  }

  /** Where the ray enters `box`, but not before `start`, in the first three lanes. */
  @inline entry(box: Box, start: v128): v128 {
    const planes = v128.bitselect(box.hi, box.lo, this.backward);
    return Vec.largest(Vec.max(start, f32x4.mul(f32x4.sub(planes, this.nearOrigin), this.nearScale)));
  }

  /** Where it leaves, but not after `end`. */
  @inline exit(box: Box, end: v128): v128 {
    const planes = v128.bitselect(box.lo, box.hi, this.backward);
    const exits = Vec.min(end, f32x4.mul(f32x4.sub(planes, this.farOrigin), this.farScale));
    return f32x4.neg(Vec.largest(f32x4.neg(exits)));
  }
}
