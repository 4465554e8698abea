/** How bright each pixel of a shaded view is, from the frame's hits alone: it casts no further ray. */
import { blur2 } from "d3-array";
import { RaycostError } from "../runtime/errors.js";
import { type Camera, cameraAxes } from "../scene/camera.js";
import { normalize, type Vector } from "../scene/vector.js";
import type { Frame } from "../trace/render.js";

/** Few enough that a tinted view fits a PNG's palette, and too many to notice. */
const LEVELS = 36;

interface Surfaces {
  /** Light that falls on each pixel's triangle, from 0 to 1. */
  readonly direct: Float32Array;
  /** One over the depth along the camera's axis, and 0 for a miss. It changes evenly across a plane. */
  readonly nearness: Float32Array;
}

/** From above and to the left of the camera, so that the faces of a box all differ. */
function keyLight(camera: Camera): Vector {
  const { forward, right, up } = cameraAxes(camera);
  const along = (axis: number): number => 0.7 * up[axis] - 0.45 * right[axis] - 0.55 * forward[axis];
  return normalize([along(0), along(1), along(2)]);
}

function findSurfaces(frame: Frame): Surfaces {
  const { t, triangle, camera, tree } = frame;
  const rays = frame.rays();
  const [eyeX, eyeY, eyeZ] = camera.eye.map(Math.fround);
  const [keyX, keyY, keyZ] = keyLight(camera);
  const { forward } = cameraAxes(camera);
  const direct = new Float32Array(triangle.length);
  const nearness = new Float32Array(triangle.length);
  let [known, nx, ny, nz] = [-1, 0, 0, 0];

  for (let pixel = 0; pixel < triangle.length; pixel++) {
    if (triangle[pixel] < 0) continue;
    const ray = 8 * pixel;
    if (frame.query === "any" || rays[ray] !== eyeX || rays[ray + 1] !== eyeY || rays[ray + 2] !== eyeZ) {
      throw new RaycostError('A shaded view needs a frame of primary rays, with the query "closest".');
    }
    if (triangle[pixel] !== known) {
      known = triangle[pixel];
      const v = tree.scene.triangle(known);
      const ax = v[3] - v[0],
        ay = v[4] - v[1],
        az = v[5] - v[2];
      const bx = v[6] - v[0],
        by = v[7] - v[1],
        bz = v[8] - v[2];
      nx = ay * bz - az * by;
      ny = az * bx - ax * bz;
      nz = ax * by - ay * bx;
    }
    const dx = rays[ray + 4],
      dy = rays[ray + 5],
      dz = rays[ray + 6];
    const area = Math.sqrt(nx * nx + ny * ny + nz * nz) || 1;
    const facing = -(nx * dx + ny * dy + nz * dz) / (area * Math.sqrt(dx * dx + dy * dy + dz * dz));
    // Triangles have two sides. The key light wraps round, so that nothing is lost in the dark.
    const key = (Math.sign(facing) * (nx * keyX + ny * keyY + nz * keyZ)) / area;
    direct[pixel] = 0.3 + 0.55 * (0.5 + 0.5 * key) + 0.2 * Math.abs(facing);
    nearness[pixel] = 1 / Math.max(t[pixel] * (dx * forward[0] + dy * forward[1] + dz * forward[2]), 1e-30);
  }
  return { direct, nearness };
}

/**
 * Darkens what lies behind its surroundings, by unsharp masking of the depths (Luft, Colditz and Deussen, 2006).
 * A wide blur shades creases, as ambient occlusion would; a narrow one outlines objects.
 */
function darkenHollows({ direct, nearness }: Surfaces, frame: Frame, radius: number, strength: number): void {
  const { width, height } = frame;
  const around = nearness.slice();
  blur2({ data: around, width, height }, radius);
  // A slope gives a difference that grows with the angle that the blur spans.
  const span = (2 * Math.tan((frame.camera.fov * Math.PI) / 360) * radius) / height;
  for (let pixel = 0; pixel < direct.length; pixel++) {
    const behind = (around[pixel] / nearness[pixel] - 1) / span;
    if (behind > 0 && nearness[pixel] > 0) direct[pixel] *= 1 - (strength * behind) / (behind + 1.5);
  }
}

/** From 0 to 1 for each pixel. A miss has 1. */
export function lightFrame(frame: Frame): Float32Array {
  const surfaces = findSurfaces(frame);
  darkenHollows(surfaces, frame, Math.max(2, frame.height / 50), 0.22);
  darkenHollows(surfaces, frame, 1, 0.35);
  return surfaces.direct.map((light, pixel) =>
    frame.triangle[pixel] < 0 ? 1 : Math.round(Math.min(1, light) * LEVELS) / LEVELS,
  );
}
