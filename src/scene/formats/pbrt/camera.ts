import { RaycostError } from "../../../runtime/errors.js";
import { type Camera, completeCamera } from "../../camera.js";
import { column, determinant, type Matrix } from "../../transform.js";
import { add, length, normalize, times } from "../../vector.js";
import type { Parameters } from "./statement.js";

const DEGREES_PER_RADIAN = 180 / Math.PI;

export interface PbrtCamera {
  readonly type: string;
  readonly parameters: Parameters;
  readonly toWorld: Matrix;
}

/** The view of a pbrt camera. Any but a perspective one becomes a pinhole in its place, and its name says so. */
export function toViews(
  { type, parameters, toWorld }: PbrtCamera,
  filmAspect: number,
): Record<string, Camera> {
  const [, up, forward, eye] = [0, 1, 2, 3].map((index) => column(toWorld, index));
  const isPerspective = type === "perspective";
  const halfFov = parameters.number("halffov", -1);
  const fov = halfFov > 0 ? 2 * halfFov : parameters.number("fov", isPerspective ? 90 : 60);
  if (!(fov > 0 && fov < 180))
    throw new RaycostError(`the camera's fov is ${fov}, not between 0 and 180 degrees`);

  // pbrt's fov spans -1 to 1 of the screen window, which by default is the shorter axis of the picture.
  const aspect = parameters.number("frameaspectratio", filmAspect);
  const half = aspect > 1 ? 1 : 1 / aspect;
  const usual = [-1, 1, -half, half];
  const [left, right, bottom, top] = isPerspective ? parameters.tuple("screenwindow", 4, usual) : usual;
  const stretch = (Math.abs(top - bottom) / 2) * (length(up) / length(forward));
  const vertical = 2 * DEGREES_PER_RADIAN * Math.atan(stretch * Math.tan(fov / 2 / DEGREES_PER_RADIAN));

  const camera = completeCamera({
    eye,
    target: add(eye, normalize(forward)),
    up: times(normalize(up), Math.sign(top - bottom)),
    // Rounding hides the last bits of the tangents, which differ between machines.
    fov: Number(vertical.toPrecision(10)),
    // Each mirror, such as "Scale -1 1 1" before LookAt, turns pbrt's left hand into a right one.
    leftHanded: determinant(toWorld) * (right - left) * (top - bottom) > 0,
  });
  return { [isPerspective ? "camera" : `pinhole for ${type}`]: camera };
}
