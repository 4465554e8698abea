import { RaycostError } from "../../../runtime/errors.js";
import { grouped } from "../../../runtime/messages.js";
import { countShape } from "../../convert.js";
import { checkSceneSize } from "../../placement.js";
import type { PlainShape, Shape } from "../../shape.js";
import { identity, type Matrix } from "../../transform.js";
import { MAX_FILE_ELEMENTS } from "../mesh-builder.js";
import type { Statement } from "./statement.js";

/** The shapes of a pbrt scene, and the objects that its instances refer to. */
export class World {
  readonly shapes: Shape[] = [];
  /** Objects that were used but not yet defined, with their first use. pbrt-v4 lets the definition follow. */
  readonly undefinedObjects: Map<string, Statement> = new Map();

  private readonly objects = new Map<string, Shape[]>();
  private readonly nameCounts = new Map<string, number>();
  private openObject?: Shape[];
  private shapeCount = 0;
  private storedTriangles = 0;

  add(shape: PlainShape, name: string, transform: Matrix): void {
    this.storedTriangles += countShape(shape.kind === "subdivision" ? { ...shape, levels: 0 } : shape, name);
    if (this.storedTriangles > MAX_FILE_ELEMENTS) {
      throw new RaycostError(`the scene passes the limit of ${grouped(MAX_FILE_ELEMENTS)} triangles`);
    }
    this.push({ ...shape, name, transform: transform === identity ? undefined : transform });
  }

  addInstance(statement: Statement, transform: Matrix): void {
    if (this.openObject)
      throw new RaycostError("ObjectInstance is inside an object. Is an ObjectEnd missing?");
    const name = statement.name();
    let shapes = this.objects.get(name);
    if (!shapes) {
      shapes = [];
      this.objects.set(name, shapes);
      this.undefinedObjects.set(name, statement);
    }
    this.push({ kind: "instance", name, shapes, transform });
  }

  /** An object that is defined again replaces the old one for later instances, as in pbrt up to v3. */
  beginObject(name: string): void {
    if (this.openObject) throw new RaycostError("ObjectBegin is inside an object. Is an ObjectEnd missing?");
    if (!this.undefinedObjects.delete(name)) this.objects.set(name, []);
    this.openObject = this.objects.get(name);
  }

  endObject(): void {
    if (!this.openObject) throw new RaycostError("ObjectEnd has no ObjectBegin");
    this.openObject = undefined;
  }

  /** "sphere" the first time, then "sphere 2" and so on. */
  numbered(name: string): string {
    const count = (this.nameCounts.get(name) ?? 0) + 1;
    this.nameCounts.set(name, count);
    return count === 1 ? name : `${name} ${count}`;
  }

  private push(shape: Shape): void {
    checkSceneSize(0, ++this.shapeCount);
    (this.openObject ?? this.shapes).push(shape);
  }
}
