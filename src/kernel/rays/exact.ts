/** The ray-triangle test with no rounding, for the few cases that doubles cannot decide. */
import { Triangle } from "../geometry/triangle";
import { Vec } from "../geometry/vec";
import { Thread } from "../system/layout";
import { Intersector } from "./intersector";

/** A number kept as a list of doubles whose bits do not overlap, smallest first (Shewchuk 1997). */
@unmanaged
class ExactSum {
  private length: i32;

  static zero(): ExactSum {
    const sum = changetype<ExactSum>(Thread.temporary);
    sum.length = 0;
    return sum;
  }
  @inline private part(index: i32): usize {
    return changetype<usize>(this) + 8 + 8 * index;
  }

  /** Carries the term up the list. What each addition rounds away stays behind. */
  private add(term: f64): void {
    if (term === 0) return;
    let kept = 0;
    for (let index = 0; index < this.length; index++) {
      const part = load<f64>(this.part(index));
      const sum = term + part;
      const taken = sum - term;
      const lost = term - (sum - taken) + (part - taken);
      if (lost !== 0) store<f64>(this.part(kept++), lost);
      term = sum;
    }
    store<f64>(this.part(kept), term);
    this.length = kept + 1;
  }

  /** Two floats multiply exactly in a double. Each half of that product has room for a third. */
  private addProduct(a: f64, b: f64, c: f64): void {
    const product = a * b;
    const high = reinterpret<f64>((reinterpret<u64>(product) >> 26) << 26);
    this.add(high * c);
    this.add((product - high) * c);
  }

  /** Adds p . (q x r). */
  addTriple(p: v128, q: v128, r: v128): ExactSum {
    for (let axis = 0; axis < 3; axis++) {
      this.addProduct(Vec.x(p), Vec.y(q), Vec.z(r));
      this.addProduct(-Vec.x(p), Vec.z(q), Vec.y(r));
      p = Vec.rotate(p);
      q = Vec.rotate(q);
      r = Vec.rotate(r);
    }
    return this;
  }

  /** Rounded, but with the right sign. */
  get value(): f64 {
    let total: f64 = 0;
    for (let index = 0; index < this.length; index++) total += load<f64>(this.part(index));
    return total;
  }
}

/** direction . ((p - origin) x (q - origin)), multiplied out, since a difference would round. */
function sideOfEdge(origin: v128, direction: v128, p: v128, q: v128): f64 {
  const sum = ExactSum.zero().addTriple(direction, p, q);
  return sum.addTriple(direction, q, origin).addTriple(direction, origin, p).value;
}

/** NaN if the ray's line misses the triangle or lies in its plane, or if the triangle has no area. */
export function exactDistance(ray: Intersector, triangle: Triangle): f32 {
  const origin = ray.origin;
  const a = Vec.of(triangle.ax, triangle.ay, triangle.az);
  const b = Vec.of(triangle.bx, triangle.by, triangle.bz);
  const c = Vec.of(triangle.cx, triangle.cy, triangle.cz);
  const u = sideOfEdge(origin, ray.direction, b, c);
  const v = sideOfEdge(origin, ray.direction, c, a);
  const w = sideOfEdge(origin, ray.direction, a, b);
  if ((u < 0 || v < 0 || w < 0) === (u > 0 || v > 0 || w > 0)) return NaN;

  // (a - origin) . ((b - origin) x (c - origin)), multiplied out.
  const volume = ExactSum.zero().addTriple(a, b, c).addTriple(origin, c, b);
  return f32(volume.addTriple(origin, a, c).addTriple(origin, b, a).value / (u + v + w));
}
