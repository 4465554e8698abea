/** Points and directions: x, y and z in the first three lanes of a `v128`. The fourth is ignored. */
export class Vec {
  @inline static of(x: f32, y: f32, z: f32): v128 {
    return f32x4.replace_lane(f32x4.replace_lane(f32x4.splat(x), 1, y), 2, z);
  }
  @inline static x(v: v128): f32 {
    return f32x4.extract_lane(v, 0);
  }
  @inline static y(v: v128): f32 {
    return f32x4.extract_lane(v, 1);
  }
  @inline static z(v: v128): f32 {
    return f32x4.extract_lane(v, 2);
  }

  /** One axis in all lanes. */
  @inline static allX(v: v128): v128 {
    return v128.shuffle<f32>(v, v, 0, 0, 0, 0);
  }
  @inline static allY(v: v128): v128 {
    return v128.shuffle<f32>(v, v, 1, 1, 1, 1);
  }
  @inline static allZ(v: v128): v128 {
    return v128.shuffle<f32>(v, v, 2, 2, 2, 2);
  }

  /** A NaN in `b` loses. */
  @inline static min(a: v128, b: v128): v128 {
    return f32x4.pmin(a, b);
  }
  /** A NaN in `b` loses. */
  @inline static max(a: v128, b: v128): v128 {
    return f32x4.pmax(a, b);
  }
  @inline static scale(v: v128, factor: f32): v128 {
    return f32x4.mul(v, f32x4.splat(factor));
  }

  /** (y, z, x). */
  @inline static rotate(v: v128): v128 {
    return v128.shuffle<f32>(v, v, 1, 2, 0, 3);
  }
  /** The `v128.swizzle` pattern that copies one axis to all lanes. */
  @inline static selector(axis: i32): v128 {
    return i32x4.splat(0x03020100 + axis * 0x04040404);
  }
  @inline static spread(v: v128, axis: i32): v128 {
    return v128.swizzle(v, Vec.selector(axis));
  }
  @inline static get(v: v128, axis: i32): f32 {
    return Vec.x(Vec.spread(v, axis));
  }
  /** `v`, with one axis taken from `other`. */
  @inline static replace(v: v128, axis: i32, other: v128): v128 {
    return v128.bitselect(other, v, i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(axis)));
  }

  /** The largest of x, y and z, in each of those lanes. */
  @inline static largest(v: v128): v128 {
    const rotated = Vec.rotate(v);
    return Vec.max(Vec.max(v, rotated), Vec.rotate(rotated));
  }
  /** Of equal axes, the last. */
  @inline static largestAxis(v: v128): i32 {
    return 31 - clz(Vec.axes(f32x4.eq(v, Vec.largest(v))) | 1);
  }
  /** One bit for each axis on which a comparison held. */
  @inline static axes(comparison: v128): i32 {
    return i32x4.bitmask(comparison) & 7;
  }
  @inline static sum(v: v128): f32 {
    return Vec.x(v) + Vec.y(v) + Vec.z(v);
  }

  /** The x of three vectors, side by side. `ys` and `zs` complete the transpose. */
  @inline static xs(a: v128, b: v128, c: v128): v128 {
    return v128.shuffle<f32>(v128.shuffle<f32>(a, b, 0, 4, 1, 5), c, 0, 1, 4, 5);
  }
  @inline static ys(a: v128, b: v128, c: v128): v128 {
    return v128.shuffle<f32>(v128.shuffle<f32>(a, b, 0, 4, 1, 5), c, 2, 3, 5, 5);
  }
  @inline static zs(a: v128, b: v128, c: v128): v128 {
    return v128.shuffle<f32>(v128.shuffle<f32>(a, b, 2, 6, 3, 7), c, 0, 1, 6, 7);
  }

  /** Writes three floats, and leaves what follows them alone. */
  @inline static store(address: usize, v: v128): void {
    v128.store64_lane(address, v, 0);
    v128.store32_lane(address + 8, v, 2);
  }
}

/** The greatest 32-bit float that is not above `value`. */
export function roundDown(value: f64): f32 {
  const nearest = f32(value);
  if (nearest <= value) return nearest;
  return reinterpret<f32>(reinterpret<i32>(nearest) + (nearest > 0 ? -1 : 1));
}

export function roundUp(value: f64): f32 {
  return -roundDown(-value);
}
