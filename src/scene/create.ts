import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import type { Geometry } from "../runtime/geometry.js";
import { once } from "../runtime/once.js";
import { parseOptions } from "../runtime/options.js";
import { type CameraInput, completeCamera } from "./camera.js";
import { countShape, GeometryConverter } from "./convert.js";
import { baker, checkSceneSize, type Part } from "./placement.js";
import { Scene } from "./scene.js";
import { checkShape, type InstanceShape, type PlainShape, type Shape } from "./shape.js";
import { compose, identity, isAffine, type Matrix, toMatrix } from "./transform.js";

export interface SceneDescription {
  readonly name?: string;
  readonly shapes: readonly Shape[];
  /** Named cameras. The first is the default. */
  readonly views?: Readonly<Record<string, CameraInput>>;
  /** Who made the scene, and on what terms. */
  readonly credit?: string;
}

const MAX_NESTING = 256;

const descriptionSchema = z.strictObject({
  name: z.string().optional(),
  shapes: z.custom(Array.isArray, "Expected an array of shapes"),
  views: z.record(z.string(), z.unknown()).optional(),
  credit: z.string().optional(),
});

/** Composes a scene from meshes, subdivision surfaces, heightfields and instances. It copies their arrays. */
export function createScene(description: SceneDescription): Scene {
  parseOptions(descriptionSchema, description, "createScene");
  return new Assembler(false).assemble(description);
}

/** A scene of loose triangles, nine floats each. It copies them. */
export function sceneFromTriangles(triangles: Float32Array | readonly number[]): Scene {
  return createScene({
    name: "triangles",
    shapes: [{ kind: "mesh", name: "triangles", positions: triangles }],
  });
}

/** As `createScene`, for loaders and generators: the scene takes over their typed arrays. */
export function assembleScene(description: SceneDescription): Scene {
  return new Assembler(true).assemble(description);
}

/** How much a list of shapes comes to, with its instances expanded. */
interface Size {
  triangles: number;
  parts: number;
}

/** Consecutive plain shapes of a prototype, which share a nested tree. */
interface Run {
  readonly geometries: Geometry[];
  /** The name that all of them have, if they agree. */
  name?: string;
}

/** Reduces shapes, nested to any depth, to the two levels that a scene has. */
class Assembler {
  private readonly parts: Part[] = [];
  private readonly sizes = new Map<readonly Shape[], Size>();
  private readonly converter: GeometryConverter;
  private readonly bakerOf = once(baker);
  private readonly prototypeOf = once((shapes: readonly Shape[]) => this.toPrototype(shapes));

  /** Shapes are `trusted` when our own code made them: their keys are right, and their arrays are ours. */
  constructor(private readonly trusted: boolean) {
    this.converter = new GeometryConverter(trusted);
  }

  assemble({ name = "scene", shapes, views = {}, credit }: SceneDescription): Scene {
    const { triangles, parts } = this.measure(shapes, 0);
    checkSceneSize(triangles, parts);

    const unnamedPrototypes = new Map<readonly Shape[], string>();
    shapes.forEach((shape, index) => {
      const label = labelOf(shape, index);
      if (shape.kind === "instance") {
        if (!unnamedPrototypes.has(shape.shapes)) unnamedPrototypes.set(shape.shapes, `instance ${index}`);
        this.addInstance(shape, undefined, shape.name, unnamedPrototypes.get(shape.shapes) ?? label);
      } else if (countShape(shape, label) > 0) {
        this.parts.push({ name: label, geometries: [this.toGeometry(shape, label)] });
      }
    });
    const cameras = Object.entries(views).map(([view, given]) => [
      view,
      completeCamera(given, `view "${view}"`),
    ]);
    return new Scene({ name, credit, parts: this.parts, views: Object.fromEntries(cameras) });
  }

  /** Counts without expanding, so that a scene past the limits is refused before it takes memory. */
  private measure(shapes: readonly Shape[], depth: number): Size {
    const known = this.sizes.get(shapes);
    if (known) return known;
    if (depth > MAX_NESTING) {
      throw new RaycostError(`An instance contains itself, or instances nest over ${MAX_NESTING} deep.`);
    }
    const size = { triangles: 0, parts: 0 };
    let inRun = false;
    for (const [index, shape] of shapes.entries()) {
      if (!this.trusted) checkShape(shape);
      if (shape.kind === "instance") {
        const inner = this.measure(shape.shapes, depth + 1);
        size.triangles += inner.triangles;
        size.parts += inner.parts;
        inRun = false;
        continue;
      }
      const triangles = countShape(shape, labelOf(shape, index));
      if (triangles === 0) continue;
      size.triangles += triangles;
      if (depth === 0 || !inRun) size.parts++;
      inRun = true;
    }
    this.sizes.set(shapes, size);
    return size;
  }

  /** The outermost name that was given wins. */
  private addInstance(
    shape: InstanceShape,
    outer: Matrix | undefined,
    name: string | undefined,
    label: string,
  ): void {
    const own = matrixOf(shape, name ?? label) ?? identity;
    const transform = outer ? compose(outer, own) : own;
    for (const member of this.prototypeOf(shape.shapes)) {
      if ("kind" in member) this.addInstance(member, transform, name ?? member.name, label);
      else this.parts.push({ name: name ?? member.name ?? label, geometries: member.geometries, transform });
    }
  }

  private toPrototype(shapes: readonly Shape[]): (Run | InstanceShape)[] {
    const members: (Run | InstanceShape)[] = [];
    let run: Run | undefined;
    shapes.forEach((shape, index) => {
      const label = labelOf(shape, index);
      if (shape.kind === "instance") {
        if (this.measure(shape.shapes, 1).triangles > 0) members.push(shape);
        run = undefined;
      } else if (countShape(shape, label) > 0) {
        if (!run) {
          run = { geometries: [], name: shape.name };
          members.push(run);
        }
        if (run.name !== shape.name) run.name = undefined;
        run.geometries.push(this.toGeometry(shape, label));
      }
    });
    return members;
  }

  private toGeometry(shape: PlainShape, label: string): Geometry {
    const geometry = this.converter.convert(shape, label);
    const matrix = matrixOf(shape, label);
    return matrix ? this.bakerOf(matrix)(geometry) : geometry;
  }
}

function labelOf(shape: Shape, index: number): string {
  return shape.name ?? `${shape.kind} ${index}`;
}

function matrixOf({ transform }: Shape, label: string): Matrix | undefined {
  const matrix = transform && toMatrix(transform);
  if (!matrix || isAffine(matrix)) return matrix;
  throw new RaycostError(
    `Shape "${label}" has a bad transform: ${Array.from(matrix).slice(0, 20).join(" ")}. ` +
      "It needs 16 finite numbers by columns, with the translation in the last column and a last row of 0 0 0 1.",
  );
}
