import { RaycostError } from "../../../runtime/errors.js";
import { fromAxes, identity, invert, type Matrix, rotation } from "../../transform.js";
import { cross, length, normalize, subtract, vertexAt } from "../../vector.js";
import type { Statement } from "./statement.js";

/** The directives that multiply the current transform on the right, and the matrix of each. */
export const transformDirectives: ReadonlyMap<string, (statement: Statement) => Matrix> = new Map([
  ["Translate", translate],
  ["Scale", scale],
  ["Rotate", rotate],
  ["LookAt", lookAt],
  ["ConcatTransform", explicitMatrix],
]);

function translate(statement: Statement): Matrix {
  return fromAxes([1, 0, 0], [0, 1, 0], [0, 0, 1], vertexAt(statement.numbers(3), 0));
}

function scale(statement: Statement): Matrix {
  const [x, y, z] = statement.numbers(3);
  return fromAxes([x, 0, 0], [0, y, 0], [0, 0, z], [0, 0, 0]);
}

function rotate(statement: Statement): Matrix {
  const [degrees, x, y, z] = statement.numbers(4);
  if (degrees === 0) return identity;
  if (length([x, y, z]) === 0)
    throw new RaycostError("Rotate has no axis. The angle comes first, then x, y and z");
  return rotation(normalize([x, y, z]), degrees);
}

/** From the world to a camera that looks along its z, with y up and x to the right: a left-handed frame. */
function lookAt(statement: Statement): Matrix {
  const numbers = statement.numbers(9);
  const [eye, target, up] = [0, 1, 2].map((i) => vertexAt(numbers, i));
  const forward = normalize(subtract(target, eye));
  const right = normalize(cross(up, forward));
  const toCamera = invert(fromAxes(right, cross(forward, right), forward, eye));
  if (!toCamera)
    throw new RaycostError("LookAt has its eye at its target, or its up along the line of sight");
  // Inverting leaves the corner a rounding away from 1.
  return Array.from(toCamera).with(15, 1);
}

/** pbrt lists a matrix by columns, as we do, and divides points by their fourth coordinate. */
export function explicitMatrix(statement: Statement): Matrix {
  const matrix = statement.numbers(16);
  const w = matrix[15];
  const tilt = Math.abs(matrix[3]) + Math.abs(matrix[7]) + Math.abs(matrix[11]);
  if (tilt === 0 && w === 1) return matrix;
  if (tilt < 1e-12 * Math.abs(w))
    return Array.from(matrix, (value, i) => (i % 4 === 3 && i < 15 ? 0 : value / w));
  throw new RaycostError(
    `${statement.directive} is projective. The translation belongs in its last four numbers`,
  );
}
