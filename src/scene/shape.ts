import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { parseOptions, unknownName } from "../runtime/options.js";
import { type Transform, transformPartsSchema } from "./transform.js";

interface ShapeBase {
  /** Shapes with one name are one object. */
  readonly name?: string;
  /** 16 numbers by columns, or `{ scale, rotate, translate }`. */
  readonly transform?: Transform;
}

/** Triangles. Without `indices`, every three vertices are a triangle. */
export interface MeshShape extends ShapeBase {
  readonly kind: "mesh";
  readonly positions: ArrayLike<number>;
  readonly indices?: ArrayLike<number>;
}

/** A Loop subdivision surface. Each level makes four triangles of one. */
export interface SubdivisionShape extends ShapeBase {
  readonly kind: "subdivision";
  readonly positions: ArrayLike<number>;
  readonly indices: ArrayLike<number>;
  readonly levels: number;
}

/** Heights in z, row by row, over the unit square in x and y. */
export interface HeightfieldShape extends ShapeBase {
  readonly kind: "heightfield";
  readonly heights: ArrayLike<number>;
  readonly columns: number;
  readonly rows: number;
}

/** Other shapes, placed by `transform`. Instances with the same `shapes` array share memory and one nested tree. */
export interface InstanceShape extends ShapeBase {
  readonly kind: "instance";
  readonly shapes: readonly Shape[];
}

export type PlainShape = MeshShape | SubdivisionShape | HeightfieldShape;
export type Shape = PlainShape | InstanceShape;

function isNumberList(value: unknown): value is ArrayLike<number> {
  if (Array.isArray(value)) return value.findIndex((each) => typeof each !== "number") < 0;
  return ArrayBuffer.isView(value) && "length" in value && typeof Reflect.get(value, 0) !== "bigint";
}

export const numberList: z.ZodType<ArrayLike<number>> = z.custom<ArrayLike<number>>(
  isNumberList,
  "Expected a flat array of numbers",
);

const common = { kind: z.string(), name: z.string().optional(), transform: z.unknown().optional() };
const schemas = {
  mesh: z.strictObject({ ...common, positions: numberList, indices: numberList.optional() }),
  subdivision: z.strictObject({ ...common, positions: numberList, indices: numberList, levels: z.number() }),
  heightfield: z.strictObject({ ...common, heights: numberList, columns: z.number(), rows: z.number() }),
  instance: z.strictObject({ ...common, shapes: z.custom(Array.isArray, "Expected an array of shapes") }),
};

/** Checks the keys and types of a shape that a user typed. Its numbers are checked when it is placed. */
export function checkShape(shape: Shape): void {
  if (typeof shape !== "object" || shape === null) {
    throw new RaycostError(`A shape is an object such as { kind: "mesh", positions }, not ${String(shape)}.`);
  }
  if (!Object.hasOwn(schemas, shape.kind)) {
    throw unknownName("kind of shape", String(shape.kind), Object.keys(schemas));
  }
  parseOptions(schemas[shape.kind], shape, shape.kind);
  if (shape.transform !== undefined && !isNumberList(shape.transform)) {
    parseOptions(transformPartsSchema, shape.transform, "transform");
  }
}
