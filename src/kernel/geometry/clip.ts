/** Clips a triangle to a box (Sutherland and Hodgman 1974), in doubles. */
import { Thread } from "../system/layout";
import { Box } from "./box";
import { Corners } from "./triangle";
import { roundDown, roundUp, Vec } from "./vec";

@unmanaged
class Point {
  xy: v128;
  z: v128;

  /** Two polygons of up to 24 points: nine, and room for any that rounding adds. */
  @inline static of(polygon: i32, index: i32): Point {
    return changetype<Point>(Thread.temporary + 512 + 768 * polygon + 32 * index);
  }
  @inline on(axis: i32): f64 {
    return load<f64>(changetype<usize>(this) + 8 * axis);
  }
  /** One component of the cross product of the edges from this point to `a` and to `b`. */
  @inline crossOn(a: Point, b: Point, u: i32, v: i32): f64 {
    return (a.on(u) - this.on(u)) * (b.on(v) - this.on(v)) - (a.on(v) - this.on(v)) * (b.on(u) - this.on(u));
  }
  @inline setVertex(vertex: v128): void {
    this.xy = f64x2.promote_low_f32x4(vertex);
    this.z = f64x2.splat(Vec.z(vertex));
  }
  @inline copy(other: Point): void {
    this.xy = other.xy;
    this.z = other.z;
  }
  @inline setCrossing(from: Point, to: Point, axis: i32, plane: f64): void {
    const t = f64x2.splat((plane - from.on(axis)) / (to.on(axis) - from.on(axis)));
    this.xy = f64x2.add(from.xy, f64x2.mul(t, f64x2.sub(to.xy, from.xy)));
    this.z = f64x2.add(from.z, f64x2.mul(t, f64x2.sub(to.z, from.z)));
    store<f64>(changetype<usize>(this) + 8 * axis, plane);
  }
}

/** Writes to the other polygon the part where `sign` x (coordinate - plane) is not negative. */
function keepSide(polygon: i32, count: i32, axis: i32, plane: f64, sign: f64): i32 {
  let kept = 0;
  let from = Point.of(polygon, count - 1);
  let fromHeight = sign * (from.on(axis) - plane);
  for (let index = 0; index < count && kept < 22; index++) {
    const to = Point.of(polygon, index);
    const height = sign * (to.on(axis) - plane);
    if (fromHeight * height < 0) Point.of(polygon ^ 1, kept++).setCrossing(from, to, axis, plane);
    if (height >= 0) Point.of(polygon ^ 1, kept++).copy(to);
    from = to;
    fromHeight = height;
  }
  return kept;
}

/** Which of the two polygons holds the result of `clip`. */
let polygon = 0;

function start(corners: Corners): i32 {
  polygon = 0;
  Point.of(0, 0).setVertex(corners.a);
  Point.of(0, 1).setVertex(corners.b);
  Point.of(0, 2).setVertex(corners.c);
  return 3;
}

/** Returns the number of points, and sets `bounds` around the whole triangle. */
function clip(corners: Corners, cell: Box, bounds: Box): i32 {
  corners.bound(bounds);
  // One bit for each face of the cell that the triangle reaches past: the low ones, then the high.
  let faces = Vec.axes(f32x4.lt(bounds.lo, cell.lo)) | (Vec.axes(f32x4.gt(bounds.hi, cell.hi)) << 3);
  let count = start(corners);
  for (; faces && count > 0; faces &= faces - 1) {
    const face = ctz(faces);
    if (face < 3) count = keepSide(polygon, count, face, cell.loOn(face), 1);
    else count = keepSide(polygon, count, face - 3, cell.hiOn(face - 3), -1);
    polygon ^= 1;
  }
  return count;
}

/** Sums the cross products of a fan of triangles. */
function polygonArea(count: i32): f64 {
  const first = Point.of(polygon, 0);
  let x: f64 = 0;
  let y: f64 = 0;
  let z: f64 = 0;
  for (let index = 2; index < count; index++) {
    const a = Point.of(polygon, index - 1);
    const b = Point.of(polygon, index);
    x += first.crossOn(a, b, 1, 2);
    y += first.crossOn(a, b, 2, 0);
    z += first.crossOn(a, b, 0, 1);
  }
  return 0.5 * sqrt(x * x + y * y + z * z);
}

export function triangleArea(corners: Corners): f64 {
  return polygonArea(start(corners));
}

/** The area of the part of the triangle in `cell`, its faces included. */
export function clippedArea(corners: Corners, cell: Box): f64 {
  return polygonArea(clip(corners, cell, Box.at(Thread.temporary + 480)));
}

/** Sets `result` around the part of the triangle in `cell`, rounded outward. It is empty if there is none. */
export function clipTriangle(corners: Corners, cell: Box, result: Box): void {
  const count = clip(corners, cell, result);
  const lo = Point.of(polygon ^ 1, 0);
  const hi = Point.of(polygon ^ 1, 1);
  lo.xy = lo.z = f64x2.splat(Infinity);
  hi.xy = hi.z = f64x2.splat(-Infinity);
  for (let index = 0; index < count; index++) {
    const point = Point.of(polygon, index);
    lo.xy = f64x2.pmin(lo.xy, point.xy);
    lo.z = f64x2.pmin(lo.z, point.z);
    hi.xy = f64x2.pmax(hi.xy, point.xy);
    hi.z = f64x2.pmax(hi.z, point.z);
  }
  result.lo = Vec.of(roundDown(lo.on(0)), roundDown(lo.on(1)), roundDown(lo.on(2)));
  result.hi = Vec.of(roundUp(hi.on(0)), roundUp(hi.on(1)), roundUp(hi.on(2)));
  if (count > 0) result.intersect(cell);
}
