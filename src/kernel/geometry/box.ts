import { Vec } from "./vec";

export const BOX_BYTES: usize = 32;

/** An axis-aligned box. */
@unmanaged
export class Box {
  lo: v128;
  hi: v128;

  @inline static at(address: usize): Box {
    return changetype<Box>(address);
  }
  /** The corners of the empty box. */
  @inline static get emptyLo(): v128 {
    return f32x4(Infinity, Infinity, Infinity, Infinity);
  }
  @inline static get emptyHi(): v128 {
    return f32x4(-Infinity, -Infinity, -Infinity, -Infinity);
  }

  /** Half the surface area. Heuristics use only ratios of areas, so the factor of two never matters. */
  @inline static areaOf(lo: v128, hi: v128): f32 {
    const extent = f32x4.sub(hi, lo);
    return Vec.sum(f32x4.mul(extent, Vec.rotate(extent)));
  }

  /** The areas of three boxes with these extents, side by side. */
  @inline static areas(a: v128, b: v128, c: v128): v128 {
    const x = Vec.xs(a, b, c);
    const y = Vec.ys(a, b, c);
    const z = Vec.zs(a, b, c);
    return f32x4.add(f32x4.add(f32x4.mul(x, y), f32x4.mul(y, z)), f32x4.mul(z, x));
  }

  /** The next box of an array. */
  @inline get following(): Box {
    return Box.at(changetype<usize>(this) + BOX_BYTES);
  }
  @inline get area(): f32 {
    return Box.areaOf(this.lo, this.hi);
  }
  @inline get extent(): v128 {
    return f32x4.sub(this.hi, this.lo);
  }
  /** Twice the centre, which orders boxes as the centre does. */
  @inline get centroid(): v128 {
    return f32x4.add(this.lo, this.hi);
  }
  /** The largest absolute coordinate on each axis. */
  @inline get magnitude(): v128 {
    return Vec.max(f32x4.abs(this.lo), f32x4.abs(this.hi));
  }
  @inline get isEmpty(): bool {
    return Vec.axes(f32x4.le(this.lo, this.hi)) !== 7;
  }
  /** The area of the box around both. */
  @inline areaWith(other: Box): f32 {
    return Box.areaOf(Vec.min(this.lo, other.lo), Vec.max(this.hi, other.hi));
  }

  @inline set(lo: v128, hi: v128): void {
    this.lo = lo;
    this.hi = hi;
  }
  @inline clear(): void {
    this.set(Box.emptyLo, Box.emptyHi);
  }
  @inline copy(other: Box): void {
    this.set(other.lo, other.hi);
  }
  @inline include(lo: v128, hi: v128): void {
    this.set(Vec.min(this.lo, lo), Vec.max(this.hi, hi));
  }
  @inline grow(other: Box): void {
    this.include(other.lo, other.hi);
  }
  @inline intersect(other: Box): void {
    this.set(Vec.max(this.lo, other.lo), Vec.min(this.hi, other.hi));
  }
  @inline loOn(axis: i32): f32 {
    return load<f32>(changetype<usize>(this) + (usize(axis) << 2));
  }
  @inline hiOn(axis: i32): f32 {
    return load<f32>(changetype<usize>(this) + (usize(axis) << 2), 16);
  }
}
