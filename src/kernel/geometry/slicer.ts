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
  /** Where the first two vertices are on the axis, in all lanes. */
  private lowAt: v128;
  private middleAt: v128;

  @inline load(corners: Corners, axis: i32): void {
    const selector = Vec.selector(axis);
    const first = Slicer.lower(corners.a, corners.b, selector);
    const second = Slicer.other(corners.a, corners.b, first);
    const third = Slicer.lower(second, corners.c, selector);
    const high = Slicer.other(second, corners.c, third);
    const low = Slicer.lower(first, third, selector);
    const middle = Slicer.other(first, third, low);
    this.low = low;
    this.middle = middle;
    this.high = high;
    this.lowAt = v128.swizzle(low, selector);
    this.middleAt = v128.swizzle(middle, selector);
    this.longSlope = Slicer.slope(low, high, selector);
    this.lowSlope = Slicer.slope(low, middle, selector);
    this.highSlope = Slicer.slope(middle, high, selector);
  }

  @inline private static lower(a: v128, b: v128, selector: v128): v128 {
    return v128.bitselect(b, a, v128.swizzle(f32x4.gt(a, b), selector));
  }

  /** Whichever of `a` and `b` is not `taken`. */
  @inline private static other(a: v128, b: v128, taken: v128): v128 {
    return v128.xor(v128.xor(a, b), taken);
  }

  @inline private static slope(from: v128, to: v128, selector: v128): v128 {
    const edge = f32x4.sub(to, from);
    return f32x4.div(edge, v128.swizzle(edge, selector));
  }

  /** Where a plane strictly between the lowest and highest vertices cuts the edge that joins them. */
  @inline onLongEdge(plane: v128): v128 {
    return f32x4.add(this.low, f32x4.mul(this.longSlope, f32x4.sub(plane, this.lowAt)));
  }

  /** Where it cuts one of the other two. */
  @inline onShortEdge(plane: v128): v128 {
    const onLow = f32x4.add(this.low, f32x4.mul(this.lowSlope, f32x4.sub(plane, this.lowAt)));
    const onHigh = f32x4.add(this.middle, f32x4.mul(this.highSlope, f32x4.sub(plane, this.middleAt)));
    return v128.bitselect(onLow, onHigh, f32x4.lt(plane, this.middleAt));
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
    const long = this.onLongEdge(f32x4.splat(plane));
    const short = this.onShortEdge(f32x4.splat(plane));
    const size = Vec.max(Vec.max(f32x4.abs(this.low), f32x4.abs(this.middle)), f32x4.abs(this.high));
    const error = f32x4.add(Vec.scale(size, EDGE_ERROR), f32x4.splat(f32.MIN_NORMAL_VALUE));
    below.set(f32x4.sub(Vec.min(long, short), error), f32x4.add(Vec.max(long, short), error));
    // A slope can overflow, where an edge barely moves along the axis.
    if (Vec.axes(f32x4.lt(f32x4.abs(f32x4.add(long, short)), Box.emptyLo)) !== 7) below.copy(limit);
    above.copy(below);
    below.include(this.low, this.low);
    above.include(this.high, this.high);
    (Vec.x(this.middleAt) < plane ? below : above).include(this.middle, this.middle);
    below.hi = Vec.replace(below.hi, axis, f32x4.splat(plane));
    above.lo = Vec.replace(above.lo, axis, f32x4.splat(plane));
    below.intersect(limit);
    above.intersect(limit);
  }
}
