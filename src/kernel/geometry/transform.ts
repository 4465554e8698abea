import { Box } from "./box";
import { Triangle } from "./triangle";
import { Vec } from "./vec";

export const MATRIX_BYTES: usize = 128;

/** An affine matrix: 16 doubles, by columns. */
@unmanaged
export class Matrix {
  @inline entry(row: i32, column: i32): f64 {
    return load<f64>(changetype<usize>(this) + 32 * column + 8 * row);
  }

  /** One coordinate of a transformed point (`w` is 1) or direction (`w` is 0), summed as the host sums it. */
  @inline coordinate(row: i32, x: f64, y: f64, z: f64, w: f64): f64 {
    return this.entry(row, 0) * x + this.entry(row, 1) * y + this.entry(row, 2) * z + this.entry(row, 3) * w;
  }

  apply(v: v128, w: f64): v128 {
    const x = Vec.x(v);
    const y = Vec.y(v);
    const z = Vec.z(v);
    return Vec.of(
      f32(this.coordinate(0, x, y, z, w)),
      f32(this.coordinate(1, x, y, z, w)),
      f32(this.coordinate(2, x, y, z, w)),
    );
  }

  /** How far each coordinate of the result can move when each of the input's moves by one. */
  get gain(): v128 {
    return Vec.of(this.rowNorm(0), this.rowNorm(1), this.rowNorm(2));
  }

  private rowNorm(row: i32): f32 {
    return f32(abs(this.entry(row, 0)) + abs(this.entry(row, 1)) + abs(this.entry(row, 2)));
  }

  /** Rounds each vertex as `scene.triangles()` does, so that instances meet without cracks. */
  applyToTriangle(from: Triangle, to: Triangle): void {
    for (let row = 0; row < 3; row++) {
      const target = changetype<usize>(to) + Triangle.rowOffset(row);
      store<f32>(target, f32(this.coordinate(row, from.ax, from.ay, from.az, 1)));
      store<f32>(target, f32(this.coordinate(row, from.bx, from.by, from.bz, 1)), 4);
      store<f32>(target, f32(this.coordinate(row, from.cx, from.cy, from.cz, 1)), 8);
    }
  }

  /** Every step of `coordinate` is monotonic, so the corners bound all the points between them. */
  applyToBox(from: Box, to: Box): void {
    to.clear();
    for (let corner = 0; corner < 8; corner++) {
      const x = Vec.x(corner & 1 ? from.hi : from.lo);
      const y = Vec.y(corner & 2 ? from.hi : from.lo);
      const z = Vec.z(corner & 4 ? from.hi : from.lo);
      const point = this.apply(Vec.of(x, y, z), 1);
      to.include(point, point);
    }
  }
}
