/** Projects lines in the scene onto a frame, to draw boxes and rays over its picture. */
import { type Camera, cameraAxes } from "../scene/camera.js";
import { dot, subtract, type Vector } from "../scene/vector.js";
import type { Size } from "./drawing.js";

export type Segment = readonly [from: Vector, to: Vector];

/** A frame will do. */
export interface View extends Size {
  readonly camera: Camera;
}

/** The twelve edges of a box. */
export function boxEdges(min: Vector, max: Vector): Segment[] {
  const corner = (bits: number): Vector => [
    (bits & 1 ? max : min)[0],
    (bits & 2 ? max : min)[1],
    (bits & 4 ? max : min)[2],
  ];
  return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) =>
    [1, 2, 4].filter((axis) => !(bits & axis)).map((axis): Segment => [corner(bits), corner(bits | axis)]),
  );
}

/** The part of each segment that is in view, as x0, y0, x1, y1 in the frame's pixels: the `lines` of an overlay. */
export function projectSegments({ camera, width, height }: View, segments: Iterable<Segment>): number[][] {
  const { forward, right, up } = cameraAxes(camera);
  const halfHeight = Math.tan((camera.fov * Math.PI) / 360);
  const halfWidth = (halfHeight * width) / height;

  /** In these coordinates, the view is the pyramid |x| <= z, |y| <= z. */
  function toView(point: Vector): Vector {
    const offset = subtract(point, camera.eye);
    return [dot(offset, right) / halfWidth, dot(offset, up) / halfHeight, dot(offset, forward)];
  }

  const lines: number[][] = [];
  for (const segment of segments) {
    const [a, b] = segment.map(toView);
    // Clip to the four sides, and to a plane just before the eye, where the projection is undefined.
    const near = 1e-6 * Math.max(Math.abs(a[2]), Math.abs(b[2]));
    const [insideA, insideB] = [a, b].map(([x, y, z]) => [z - x, z + x, z - y, z + y, z - near]);
    let [from, to] = [0, 1];
    for (const [side, start] of insideA.entries()) {
      const end = insideB[side];
      if (start < 0 && end < 0) to = -1;
      else if (start < 0) from = Math.max(from, start / (start - end));
      else if (end < 0) to = Math.min(to, start / (start - end));
    }
    if (!(from <= to && near > 0)) continue;
    const line = [from, to].flatMap((along) => {
      const [x, y, z] = a.map((start, axis) => start + along * (b[axis] - start));
      return [(width * (1 + x / z)) / 2, (height * (1 - y / z)) / 2];
    });
    lines.push(line);
  }
  return lines;
}
