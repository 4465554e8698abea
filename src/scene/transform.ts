import { mat4 } from "gl-matrix";
import { z } from "zod";
import { cosDegrees, sinDegrees } from "./angle.js";
import { cross, dot, length, type Vector, vectorSchema } from "./vector.js";

/** An affine transform: 16 numbers by columns. */
export type Matrix = ArrayLike<number>;

/** Degrees about x, then about y, then about z, each by the right-hand rule. */
export type Rotation = { readonly x?: number; readonly y?: number; readonly z?: number } | readonly number[];

/** A transform in parts: scale first, then rotate, then translate. */
export interface TransformParts {
  readonly scale?: number | readonly number[];
  readonly rotate?: Rotation;
  readonly translate?: readonly number[];
}

export type Transform = Matrix | TransformParts;

const angle = z.number().optional();

export const transformPartsSchema: z.ZodType<TransformParts> = z.strictObject({
  scale: z.union([z.number(), vectorSchema], "Expected one number or three").optional(),
  rotate: z
    .union(
      [z.strictObject({ x: angle, y: angle, z: angle }), vectorSchema],
      "Expected degrees as { x, y, z }",
    )
    .optional(),
  translate: vectorSchema.optional(),
});

export const identity: Matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** The transform that applies `inner` and then `outer`. */
export function compose(outer: Matrix, inner: Matrix): Matrix {
  return mat4.multiply([], outer as mat4, inner as mat4);
}

/** The inverse, or undefined if there is none. */
export function invert(matrix: Matrix): Matrix | undefined {
  return mat4.invert([], matrix as mat4) ?? undefined;
}

/** The transform that takes the three axes to `x`, `y` and `z`, and the origin to `origin`. */
export function fromAxes(x: Vector, y: Vector, z: Vector, origin: Vector): Matrix {
  return [x[0], x[1], x[2], 0, y[0], y[1], y[2], 0, z[0], z[1], z[2], 0, origin[0], origin[1], origin[2], 1];
}

/** A rotation about an axis of unit length, by Rodrigues' formula. */
export function rotation([x, y, z]: Vector, degrees: number): Matrix {
  const sin = sinDegrees(degrees);
  const cos = cosDegrees(degrees);
  const rest = 1 - cos;
  return fromAxes(
    [x * x + (1 - x * x) * cos, x * y * rest + z * sin, x * z * rest - y * sin],
    [x * y * rest - z * sin, y * y + (1 - y * y) * cos, y * z * rest + x * sin],
    [x * z * rest + y * sin, y * z * rest - x * sin, z * z + (1 - z * z) * cos],
    [0, 0, 0],
  );
}

export function toMatrix(transform: Transform): Matrix {
  if ("length" in transform) return transform;

  const { scale = 1, rotate = {}, translate = [0, 0, 0] } = transform;
  const [sx, sy, sz] = typeof scale === "number" ? [scale, scale, scale] : scale;
  const [rx, ry, rz] = "length" in rotate ? rotate : [rotate.x, rotate.y, rotate.z];
  let matrix = fromAxes([sx, 0, 0], [0, sy, 0], [0, 0, sz], [0, 0, 0]);
  if (rx) matrix = compose(rotation([1, 0, 0], rx), matrix);
  if (ry) matrix = compose(rotation([0, 1, 0], ry), matrix);
  if (rz) matrix = compose(rotation([0, 0, 1], rz), matrix);
  return fromAxes(column(matrix, 0), column(matrix, 1), column(matrix, 2), translate as Vector);
}

export function column(matrix: Matrix, index: number): Vector {
  return [matrix[4 * index], matrix[4 * index + 1], matrix[4 * index + 2]];
}

/** The factor by which volumes grow. It is negative for a mirror. */
export function determinant(matrix: Matrix): number {
  return dot(column(matrix, 0), cross(column(matrix, 1), column(matrix, 2)));
}

/** Whether the transform flattens space, or so nearly that its inverse is mostly rounding. */
export function isSingular(matrix: Matrix): boolean {
  const upright = length(column(matrix, 0)) * length(column(matrix, 1)) * length(column(matrix, 2));
  return !(Math.abs(determinant(matrix)) > 1e-6 * upright);
}

export function isAffine(matrix: Matrix): boolean {
  for (let i = 0; i < 16; i++) if (!Number.isFinite(matrix[i])) return false;
  return matrix.length === 16 && matrix[3] === 0 && matrix[7] === 0 && matrix[11] === 0 && matrix[15] === 1;
}

export function transformDirection(m: Matrix, [x, y, z]: Vector): Vector {
  return [m[0] * x + m[4] * y + m[8] * z, m[1] * x + m[5] * y + m[9] * z, m[2] * x + m[6] * y + m[10] * z];
}

export function transformPoint(matrix: Matrix, point: Vector): Vector {
  const [x, y, z] = transformDirection(matrix, point);
  return [x + matrix[12], y + matrix[13], z + matrix[14]];
}

/** Transforms vertices into `target` from `offset` on. The kernel rounds instanced vertices in this same way. */
export function transformVertices(
  m: Matrix,
  source: ArrayLike<number>,
  target: Float32Array = new Float32Array(source.length),
  offset: number = 0,
): Float32Array {
  // biome-ignore format: a row of the matrix to a line
  const xx = m[0], xy = m[4], xz = m[8], xw = m[12],
        yx = m[1], yy = m[5], yz = m[9], yw = m[13],
        zx = m[2], zy = m[6], zz = m[10], zw = m[14];
  for (let i = 0; i < source.length; i += 3) {
    const x = source[i];
    const y = source[i + 1];
    const z = source[i + 2];
    target[offset + i] = xx * x + xy * y + xz * z + xw;
    target[offset + i + 1] = yx * x + yy * y + yz * z + yw;
    target[offset + i + 2] = zx * x + zy * y + zz * z + zw;
  }
  return target;
}
