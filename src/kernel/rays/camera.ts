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

  /** The unit direction through the centre of a pixel. Pixels count along rows, from the top left. */
  @inline direction(pixel: u32): v128 {
    const row = pixel / u32(this.width);
    const x = f32(pixel - row * u32(this.width)) + 0.5 - 0.5 * this.width;
    const y = f32(row) + 0.5 - 0.5 * this.height;
    const direction = f32x4.add(this.forward, f32x4.add(Vec.scale(this.right, x), Vec.scale(this.down, y)));
    return f32x4.div(direction, f32x4.splat(sqrt(Vec.sum(f32x4.mul(direction, direction)))));
  }
}
