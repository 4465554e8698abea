import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { parseOptions } from "../runtime/options.js";
import { determinant, type Matrix, transformDirection, transformPoint } from "./transform.js";
import { cross, length, normalize, subtract, times, type Vector, vectorSchema } from "./vector.js";

/** A pinhole camera. */
export interface Camera {
  readonly eye: Vector;
  readonly target: Vector;
  readonly up: Vector;
  /** The vertical field of view, in degrees. */
  readonly fov: number;
  /** Mirrors the picture from left to right, as a left-handed program such as pbrt draws it. */
  readonly leftHanded?: boolean;
}

/** A camera as it is typed. `up` is [0, 1, 0] and `fov` is 45 unless they are given. */
export interface CameraInput {
  readonly eye: readonly number[];
  readonly target: readonly number[];
  readonly up?: readonly number[];
  readonly fov?: number;
  readonly leftHanded?: boolean;
}

/** A camera that the scene places. */
export interface AutomaticCamera {
  /** Asks for the automatic view of a scene in which this is up. Without it, the scene's default view is used. */
  readonly up?: readonly number[];
  /** Zooms that view, from the same spot. */
  readonly fov?: number;
}

/** The name of one of a scene's views, or a camera. */
export type CameraChoice = string | CameraInput | AutomaticCamera;

const cameraSchema = z.strictObject({
  eye: vectorSchema,
  target: vectorSchema,
  up: vectorSchema.optional(),
  fov: z.number().gt(0).lt(180).default(45),
  leftHanded: z.boolean().optional(),
});

const automaticSchema = z.strictObject({
  up: vectorSchema.refine((up) => length(up) > 0, "It needs a direction").optional(),
  fov: cameraSchema.shape.fov.unwrap().optional(),
});

/** Validates a camera. One that has only `up` or `fov` stays so, until a scene places it. */
export function checkCamera(given: CameraInput | AutomaticCamera): Camera | z.output<typeof automaticSchema> {
  const keys = Object.entries(given ?? {}).flatMap(([key, value]) => (value === undefined ? [] : key));
  const isAutomatic = keys.length > 0 && keys.every((key) => Object.hasOwn(automaticSchema.shape, key));
  if (!isAutomatic) return completeCamera(given as CameraInput);
  return parseOptions(automaticSchema, { up: given.up, fov: given.fov }, "camera");
}

/** Validates a camera and fills in its defaults. Errors name the `owner`. */
export function completeCamera(given: CameraInput, owner: string = "camera"): Camera {
  const { eye, target, up: givenUp, fov, leftHanded } = parseOptions(cameraSchema, given, owner);
  const sight = subtract(target, eye);
  if (!(length(sight) > 0)) throw new RaycostError(`Bad ${owner}: "eye" and "target" are the same point.`);

  const isUsable = (up: Vector): boolean => length(cross(normalize(sight), normalize(up))) > 1e-9;
  const up = givenUp ?? (isUsable([0, 1, 0]) ? [0, 1, 0] : [0, 0, -1]);
  if (!isUsable(up)) throw new RaycostError(`Bad ${owner}: "up" is zero, or along the line of sight.`);
  return Object.freeze({
    eye: Object.freeze(eye),
    target: Object.freeze(target),
    up: Object.freeze(up),
    fov,
    ...(leftHanded && { leftHanded }),
  });
}

/** Unit vectors along the line of sight, and to the right and the top of the picture. */
export function cameraAxes(camera: Camera): { forward: Vector; right: Vector; up: Vector } {
  const forward = normalize(subtract(camera.target, camera.eye));
  const right = normalize(cross(forward, camera.up));
  return { forward, right: camera.leftHanded ? times(right, -1) : right, up: cross(right, forward) };
}

/** The camera that sees the transformed scene as `camera` saw the original. */
export function transformCamera(matrix: Matrix, camera: Camera): Camera {
  return completeCamera({
    eye: transformPoint(matrix, camera.eye),
    target: transformPoint(matrix, camera.target),
    up: normalize(transformDirection(matrix, camera.up)),
    fov: camera.fov,
    leftHanded: determinant(matrix) < 0 !== Boolean(camera.leftHanded),
  });
}
