import { Box } from "./box";
import { Corners } from "./triangle";
import { Vec } from "./vec";

/** A point on an edge takes six roundings, each of at most 2^-24 of twice the larger end. */
const EDGE_ERROR: f32 = 1.0 / f32(1 << 20);

/** A triangle with its vertices in order along one axis, ready to be cut by planes across that axis. */
@unmanaged
export class Slicer {
  private low: v128;
  private middle: v128;
  private high: v128;
  /** How each edge moves for one unit along the axis. */
  private longSlope: v128;
  private lowSlope: v128;
  private highSlope: v128;
  private lowAt: f32;
  middleAt: f32;

  @inline load(corners: Corners, axis: i32): void {
    const selector = Vec.selector(axis);
    this.low = corners.a;
    this.middle = corners.b;
    this.high = corners.c;
    this.order(offsetof<Slicer>("low"), offsetof<Slicer>("middle"), selector);
    this.order(offsetof<Slicer>("middle"), offsetof<Slicer>("high"), selector);
    this.order(offsetof<Slicer>("low"), offsetof<Slicer>("middle"), selector);
    this.lowAt = Vec.x(v128.swizzle(this.low, selector));
    this.middleAt = Vec.x(v128.swizzle(this.middle, selector));
    this.longSlope = Slicer.slope(this.low, this.high, selector);
    this.lowSlope = Slicer.slope(this.low, this.middle, selector);
    this.highSlope = Slicer.slope(this.middle, this.high, selector);
  }

  @inline private order(first: usize, second: usize, selector: v128): void {
    const a = v128.load(changetype<usize>(this) + first);
    const b = v128.load(changetype<usize>(this) + second);
    const swap = v128.and(v128.xor(a, b), v128.swizzle(f32x4.gt(a, b), selector));
    v128.store(changetype<usize>(this) + first, v128.xor(a, swap));
    v128.store(changetype<usize>(this) + second, v128.xor(b, swap));
  }

  @inline private static slope(from: v128, to: v128, selector: v128): v128 {
    const edge = f32x4.sub(to, from);
    return f32x4.div(edge, v128.swizzle(edge, selector));
  }

  /** Where a plane strictly between the lowest and highest vertices cuts the edge that joins them. */
  @inline onLongEdge(plane: f32): v128 {
    return f32x4.add(this.low, Vec.scale(this.longSlope, plane - this.lowAt));
  }

  /** Where it cuts one of the other two. */
  @inline onShortEdge(plane: f32): v128 {
    if (plane < this.middleAt) return f32x4.add(this.low, Vec.scale(this.lowSlope, plane - this.lowAt));
    return f32x4.add(this.middle, Vec.scale(this.highSlope, plane - this.middleAt));
  }

  @inline get lowest(): v128 {
    return this.low;
  }
  @inline get between(): v128 {
    return this.middle;
  }
  @inline get highest(): v128 {
    return this.high;
  }

  /** The boxes of the parts below and above a plane, rounded outward and kept within `limit`. */
  cut(plane: f32, axis: i32, limit: Box, below: Box, above: Box): void {
    const long = this.onLongEdge(plane);
    const short = this.onShortEdge(plane);
    const size = Vec.max(Vec.max(f32x4.abs(this.low), f32x4.abs(this.middle)), f32x4.abs(this.high));
    const error = f32x4.add(Vec.scale(size, EDGE_ERROR), f32x4.splat(f32.MIN_NORMAL_VALUE));
    below.set(f32x4.sub(Vec.min(long, short), error), f32x4.add(Vec.max(long, short), error));
    // A slope can overflow, where an edge barely moves along the axis.
    if (Vec.axes(f32x4.lt(f32x4.abs(f32x4.add(long, short)), Box.emptyLo)) !== 7) below.copy(limit);
    above.copy(below);
    below.include(this.low, this.low);
    above.include(this.high, this.high);
    (this.middleAt < plane ? below : above).include(this.middle, this.middle);
    below.hi = Vec.replace(below.hi, axis, f32x4.splat(plane));
    above.lo = Vec.replace(above.lo, axis, f32x4.splat(plane));
    below.intersect(limit);
    above.intersect(limit);
  }
}
