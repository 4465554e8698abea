import { Vec } from "../geometry/vec";

/** A pinhole camera, as the host writes it: five vectors of four floats. */
@unmanaged
export class Camera {
  eye: v128;
  forward: v128;
  /** The steps from one pixel to the next. */
  right: v128;
  down: v128;
  width: f32;
  height: f32;

  /** The unit direction through the centre of a pixel, counted from the top left. */
  @inline direction(column: i32, row: i32): v128 {
    const x = Camera.fromCentre(column, this.width);
    const y = Camera.fromCentre(row, this.height);
    const direction = f32x4.add(this.forward, f32x4.add(f32x4.mul(this.right, x), f32x4.mul(this.down, y)));
    const squares = f32x4.mul(direction, direction);
    const sum = f32x4.add(f32x4.add(Vec.allX(squares), Vec.allY(squares)), Vec.allZ(squares));
    return f32x4.div(direction, f32x4.sqrt(sum));
  }

  @inline private static fromCentre(pixel: i32, pixels: f32): v128 {
    return f32x4.add(f32x4.convert_i32x4_s(i32x4.splat(pixel)), f32x4.splat(0.5 - 0.5 * pixels));
  }
}
