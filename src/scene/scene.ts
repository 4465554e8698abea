import { isRegExp } from "node:util/types";
import { RaycostError } from "../runtime/errors.js";
import { MAX_FLAT_TRIANGLES } from "../runtime/geometry.js";
import { grouped } from "../runtime/messages.js";
import { once } from "../runtime/once.js";
import { parseOptions, unknownName } from "../runtime/options.js";
import { type Bounds, boundsOf, isFiniteBounds } from "./bounds.js";
import { type Camera, type CameraChoice, checkCamera, completeCamera, transformCamera } from "./camera.js";
import { flatten, locate, meshTriangle, toMesh, type TriangleSource } from "./flatten.js";
import { frameScene, frameWithUp } from "./framing/frame.js";
import { hashPlacements } from "./hash.js";
import { type NamedPlacement, type Part, place, transformParts } from "./placement.js";
import {
  isSingular,
  type Rotation,
  toMatrix,
  type TransformParts,
  transformPartsSchema,
  transformVertices,
} from "./transform.js";
import type { Vector } from "./vector.js";

/** All the triangles that share a name. */
export interface SceneObject {
  readonly name: string;
  readonly triangleCount: number;
}

/** What `loadScene` was given, with a built-in scene's defaults filled in. */
export interface SceneOrigin {
  readonly source: string;
  readonly parameters: Readonly<Record<string, unknown>>;
}

interface SceneContents {
  readonly name: string;
  readonly credit?: string;
  readonly parts: readonly Part[];
  readonly views: Readonly<Record<string, Camera>>;
  /** The automatic camera of the scene that this one is made from, so that both give the same picture. */
  readonly automaticCamera?: Camera;
}

/** By shape, since `import` and `require` each have a class of their own. */
export function isScene(value: unknown): value is Scene {
  return Array.isArray((value as Partial<Scene> | null)?.placements);
}

/** Named geometry and cameras. A scene never changes: its methods return new scenes that share its memory. */
export class Scene {
  readonly name: string;
  readonly credit?: string;
  /** In triangle order. None is empty. */
  readonly placements: readonly NamedPlacement[];
  /** After refinement and instancing. */
  readonly triangleCount: number;
  readonly views: Readonly<Record<string, Camera>>;
  /** How to load the scene again. Only one that comes straight from `loadScene` has it. */
  readonly origin?: SceneOrigin;

  private readonly box: Bounds;
  private readonly meshOf = once(toMesh);
  private automaticCamera?: Camera;
  private readonly camerasByUp = new Map<string, Camera>();
  private knownObjects?: readonly SceneObject[];
  private knownHash?: string;

  /** Scenes come from `loadScene`, `createScene` and `sceneFromTriangles`. */
  constructor({ name, credit, parts, views, automaticCamera }: SceneContents) {
    this.name = name;
    this.credit = credit;
    this.placements = Object.freeze(place(parts));
    this.triangleCount = this.placements.reduce((sum, placement) => sum + placement.triangleCount, 0);
    this.views = Object.freeze(views);
    this.automaticCamera = automaticCamera;
    this.box = boundsOf(this.placements);
    if (!isFiniteBounds(this.box)) {
      const culprit = this.placements.find((placement) => !isFiniteBounds(boundsOf([placement])));
      throw new RaycostError(
        `Shape "${culprit?.name}" is not finite once transformed: floats end at 3.4e38.`,
      );
    }
  }

  /** One entry for each distinct name, in order of first appearance. */
  get objects(): readonly SceneObject[] {
    if (!this.knownObjects) {
      const counts = new Map<string, number>();
      for (const { name, triangleCount } of this.placements)
        counts.set(name, (counts.get(name) ?? 0) + triangleCount);
      this.knownObjects = Object.freeze(
        Array.from(counts, ([name, triangleCount]) => ({ name, triangleCount })),
      );
    }
    return this.knownObjects;
  }

  /** A fresh copy of every triangle, nine floats each, in world space and input order. */
  triangles(): Float32Array {
    if (this.triangleCount > MAX_FLAT_TRIANGLES) {
      const [count, limit] = [this.triangleCount, MAX_FLAT_TRIANGLES].map(grouped);
      throw new RaycostError(
        `"${this.name}" has ${count} triangles, and one array holds at most ${limit}. ` +
          "Read them one by one with scene.triangle(index), or build with lazyRefinement.",
      );
    }
    const triangles = new Float32Array(9 * this.triangleCount);
    this.writeTriangles(triangles);
    return triangles;
  }

  /** Writes what `triangles()` returns into the start of `target`. */
  writeTriangles(target: Float32Array): void {
    if (target.length < 9 * this.triangleCount) {
      throw new RaycostError(`The triangles need ${9 * this.triangleCount} floats, not ${target.length}.`);
    }
    flatten(this.placements, target);
  }

  /** The nine floats of one triangle, found without flattening the scene. */
  triangle(index: number): Float32Array {
    const { placement, geometry, offset } = this.sourceOf(index);
    const vertices = meshTriangle(geometry.kind === "mesh" ? geometry : this.meshOf(geometry), offset);
    return placement.transform ? transformVertices(placement.transform, vertices, vertices) : vertices;
  }

  /** The name of the object that a triangle belongs to. */
  objectOf(triangle: number): string {
    return this.sourceOf(triangle).placement.name;
  }

  /** A box around every triangle. It is loose around subdivision surfaces and rotated instances. */
  bounds(): Bounds {
    return { min: [...this.box.min], max: [...this.box.max] };
  }

  /** SHA-256 of the geometry and its placement. Names and views do not count. */
  hash(): string {
    this.knownHash ??= hashPlacements(this.placements);
    return this.knownHash;
  }

  /** A complete camera: the named view, the one given, or by default the first view or an automatic one. */
  camera(view?: CameraChoice): Camera {
    const names = Object.keys(this.views);
    if (typeof view === "string") {
      if (names.includes(view)) return this.views[view];
      if (names.length > 0) throw unknownName("view", view, names);
      throw new RaycostError(
        `Unknown view "${view}": "${this.name}" has none. Give { eye, target }, or no camera.`,
      );
    }
    if (view !== undefined) {
      const given = checkCamera(view);
      if ("eye" in given) return given;
      const placed = given.up ? this.cameraWithUp(given.up) : this.camera();
      return completeCamera({ ...placed, fov: given.fov ?? placed.fov });
    }
    if (names.length > 0) return this.views[names[0]];
    this.automaticCamera ??= frameScene(this.placements, this.triangleCount, this.box);
    return this.automaticCamera;
  }

  /** Turns the scene and its views about the origin: `{ y: 45, z: 30 }` is 45 degrees about y, then 30 about z. */
  rotate(degrees: Rotation): Scene {
    return this.transformed("rotate", degrees);
  }

  /** Scales the scene and its views about the origin, by one factor or by one for each axis. */
  scale(factor: number | readonly number[]): Scene {
    return this.transformed("scale", factor);
  }

  translate(offset: readonly number[]): Scene {
    return this.transformed("translate", offset);
  }

  /** This scene's triangles, then those of the others. Of views with one name, the first is kept. */
  merge(...others: Scene[]): Scene {
    if (!others.every(isScene))
      throw new RaycostError("merge takes scenes, as in a.merge(b, c). Is an await missing?");
    const scenes = [this, ...others];
    const views = new Map<string, Camera>();
    for (const [name, camera] of scenes.flatMap((scene) => Object.entries(scene.views))) {
      if (!views.has(name)) views.set(name, camera);
    }
    return new Scene({
      name: [...new Set(scenes.map((scene) => scene.name))].join(" + "),
      credit: [...new Set(scenes.flatMap((scene) => scene.credit ?? []))].join("; ") || undefined,
      parts: scenes.flatMap((scene) => scene.placements),
      views: Object.fromEntries(views),
    });
  }

  /** The scene less the objects named or matched, seen through the same cameras. Later triangles are renumbered. */
  without(...names: (string | RegExp)[]): Scene {
    const known = new Set(this.objects.map((object) => object.name));
    const matching = (name: string | RegExp): string[] => {
      const found = isRegExp(name) ? [...known].filter((each) => each.search(name) >= 0) : [name];
      if (!known.has(found[0])) throw unknownName("object", String(name), [...known]);
      return found;
    };
    const removed = new Set(names.flatMap(matching));
    const parts = this.placements.filter((placement) => !removed.has(placement.name));
    return this.derive(parts, (camera) => camera);
  }

  private cameraWithUp(up: Vector): Camera {
    const camera = this.camerasByUp.get(String(up)) ?? frameWithUp(this.placements, this.triangleCount, up);
    this.camerasByUp.set(String(up), camera);
    return camera;
  }

  private transformed<Key extends keyof TransformParts>(key: Key, value: TransformParts[Key]): Scene {
    const matrix = toMatrix(parseOptions(transformPartsSchema, { [key]: value ?? null }, "transform"));
    // No camera can follow a scene that is pressed flat.
    const follow = (camera: Camera): Camera =>
      isSingular(matrix) ? camera : transformCamera(matrix, camera);
    return this.derive(transformParts(matrix, this.placements), follow);
  }

  private derive(parts: readonly Part[], follow: (camera: Camera) => Camera): Scene {
    const views = Object.fromEntries(
      Object.entries(this.views).map(([name, camera]) => [name, follow(camera)]),
    );
    return new Scene({
      name: this.name,
      credit: this.credit,
      parts,
      views,
      automaticCamera: follow(this.camera()),
    });
  }

  private sourceOf(triangle: number): TriangleSource<NamedPlacement> {
    if (!Number.isInteger(triangle) || triangle < 0 || triangle >= this.triangleCount) {
      throw new RaycostError(
        `There is no triangle ${triangle}: "${this.name}" has ${this.triangleCount}, from 0.`,
      );
    }
    return locate(this.placements, triangle);
  }
}
