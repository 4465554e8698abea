import { Box } from "./box";
import { Vec } from "./vec";

export const CORNERS_BYTES: usize = 36;
export const TRIANGLE_BYTES: usize = 40;

/**
 * Set in an index that shares a vector with coordinates. Read as a float, a bare index is
 * subnormal, and arithmetic on those is a hundred times slower on some processors.
 */
export const INDEX_GUARD: u32 = 1 << 30;

/** A triangle as scenes give it: three vertices of three floats. */
@unmanaged
export class Corners {
  @inline static at(first: usize, index: u32): Corners {
    return changetype<Corners>(first + CORNERS_BYTES * index);
  }
  @inline get a(): v128 {
    return v128.load(changetype<usize>(this));
  }
  @inline get b(): v128 {
    return v128.load(changetype<usize>(this), 12);
  }
  @inline get c(): v128 {
    const tail = v128.load(changetype<usize>(this), 20);
    return v128.shuffle<f32>(tail, tail, 1, 2, 3, 3);
  }
  @inline set(a: v128, b: v128, c: v128): void {
    v128.store(changetype<usize>(this), a);
    v128.store(changetype<usize>(this), b, 12);
    Vec.store(changetype<usize>(this) + 24, c);
  }
  /** Reads both ends, which may lie in two cache lines. */
  @inline touch(): i32 {
    return load<i32>(changetype<usize>(this)) ^ load<i32>(changetype<usize>(this), 32);
  }
  @inline bound(box: Box): void {
    const a = this.a;
    const b = this.b;
    const c = this.c;
    box.set(Vec.min(Vec.min(a, b), c), Vec.max(Vec.max(a, b), c));
  }
}

/** A triangle as rays test it: a row for each axis, so that one vector holds all three vertices. */
@unmanaged
export class Triangle {
  ax: f32;
  bx: f32;
  cx: f32;
  ay: f32;
  by: f32;
  cy: f32;
  az: f32;
  bz: f32;
  cz: f32;
  /** The index within its shape. The sign bit marks the last triangle of a BVH leaf. */
  private word: u32;

  @inline static at(first: usize, index: u32): Triangle {
    return changetype<Triangle>(first + TRIANGLE_BYTES * index);
  }
  /** What `row` takes for an axis. */
  @inline static rowOffset(axis: i32): usize {
    return 12 * axis;
  }
  @inline row(offset: usize): v128 {
    return v128.load(changetype<usize>(this) + offset);
  }
  @inline get index(): u32 {
    return this.word & (INDEX_GUARD - 1);
  }
  @inline get isLast(): bool {
    return i32(this.word) < 0;
  }
  @inline get next(): Triangle {
    return Triangle.at(changetype<usize>(this), 1);
  }

  @inline set(corners: Corners, index: u32, isLast: bool): void {
    const address = changetype<usize>(this);
    const a = corners.a;
    const b = corners.b;
    const c = corners.c;
    v128.store(address, Vec.xs(a, b, c));
    v128.store(address, Vec.ys(a, b, c), 12);
    v128.store(address, Vec.zs(a, b, c), 24);
    this.word = index | INDEX_GUARD | (u32(isLast) << 31);
  }
}
