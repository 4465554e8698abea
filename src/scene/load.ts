import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, extname } from "node:path";
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { interruptible } from "../runtime/interrupt.js";
import { parseOptions } from "../runtime/options.js";
import type { Bounds } from "./bounds.js";
import { builtinScenes } from "./builtin/index.js";
import { type Camera, completeCamera } from "./camera.js";
import { catalogue, sceneInfo } from "./catalogue.js";
import { assembleScene, type SceneDescription } from "./create.js";
import { fileError, sizeOf } from "./formats/input.js";
import { readObj } from "./formats/obj.js";
import { readPbrt } from "./formats/pbrt/read.js";
import { readPly } from "./formats/ply/read.js";
import { readStl } from "./formats/stl.js";
import { Scene } from "./scene.js";

export interface LoadOptions {
  /** For a built-in scene: about how many triangles it has. */
  triangles?: number;
  /** For a built-in scene: what its random choices start from. */
  seed?: number;
  /** For a file: leave out geometry that raycost cannot represent, rather than refuse the file. */
  skipUnsupported?: boolean;
}

const fileOptions = z.strictObject({ skipUnsupported: z.boolean().default(false) });
type FileOptions = z.output<typeof fileOptions>;
type Reader = (path: string, options: FileOptions) => Promise<SceneDescription>;

const readGltf: Reader = async (path) => (await import("./formats/gltf/read.js")).readGltf(path);
const readers = new Map<string, Reader>([
  [".obj", readObj],
  [".ply", readPly],
  [".stl", readStl],
  [".gltf", readGltf],
  [".glb", readGltf],
  [".pbrt", readPbrt],
]);

/** Loads a scene of the catalogue by its name, or a file by its path. It never downloads anything. */
export async function loadScene(nameOrPath: string, options: LoadOptions = {}): Promise<Scene> {
  if (typeof nameOrPath !== "string") {
    throw new RaycostError(`loadScene takes a scene's name or a file's path, not ${String(nameOrPath)}.`);
  }
  const builtin = Object.hasOwn(builtinScenes, nameOrPath) ? builtinScenes[nameOrPath] : undefined;
  const parameters = builtin ? parseOptions(builtin.parameters, options, nameOrPath) : { ...options };
  const scene = await (builtin ? builtin.build(parameters) : loadStored(nameOrPath, options));
  return Object.assign(scene, { origin: { source: nameOrPath, parameters } });
}

async function loadStored(nameOrPath: string, options: LoadOptions): Promise<Scene> {
  const { published } = catalogue();
  const parsed = parseOptions(fileOptions, options, "scene file");
  if (Object.hasOwn(published, nameOrPath)) return loadPublished(nameOrPath, parsed);
  // A bare word that is no file is taken for a file without its extension, or for a misspelt name.
  if (/^[^./\\]*$/.test(nameOrPath) && !existsSync(nameOrPath)) {
    const files = [...readers.keys()].map((extension) => nameOrPath + extension).filter(existsSync);
    if (files.length > 0)
      throw new RaycostError(`Unknown scene "${nameOrPath}". Did you mean "${files.join('" or "')}"?`);
    sceneInfo(nameOrPath);
  }
  return loadFile(nameOrPath.replace(/^~(?=[/\\])/, homedir), parsed);
}

/** The options that `loadScene` takes for this scene. */
export function sceneParameterNames(nameOrPath: string): string[] {
  const isBuiltin = Object.hasOwn(builtinScenes, nameOrPath);
  return Object.keys((isBuiltin ? builtinScenes[nameOrPath].parameters : fileOptions).shape);
}

async function loadFile(path: string, options: FileOptions): Promise<Scene> {
  const fileName = basename(path).replace(/\.gz$/i, "");
  const extension = extname(fileName);
  const read = readers.get(extension.toLowerCase());
  if ((await sizeOf(path)) === 0) throw fileError(path, "", "the file is empty, so it has no triangles");
  if (!read) {
    const known = [...readers.keys()].join(", ");
    throw fileError(
      path,
      "",
      `the format is not known by this extension. These are: ${known}, each also with .gz`,
    );
  }

  const { shapes, views } = await interruptible(() => read(path, options));
  const name = basename(fileName, extension);
  const named = shapes.length === 1 ? [{ ...shapes[0], name: shapes[0].name ?? name }] : shapes;
  let scene: Scene;
  try {
    scene = assembleScene({ name, shapes: named, views });
  } catch (error) {
    throw error instanceof RaycostError ? fileError(path, "", error.message) : error;
  }
  if (scene.triangleCount > 0) return scene;
  throw fileError(path, "", "the file has no triangles. It may hold only points or lines, or be truncated");
}

async function loadPublished(name: string, options: FileOptions): Promise<Scene> {
  const { path, note, credit, terms } = sceneInfo(name);
  if (!path) throw new RaycostError(`The scene "${name}" is not on this machine. ${note}`);

  const scene = await loadFile(path, options);
  const views = { ...scene.views };
  for (const [view, camera] of Object.entries(catalogue().published[name].views)) {
    views[view] = placeInBounds(camera, scene.bounds());
  }
  return new Scene({
    name,
    credit: `${credit}. ${terms}. ${note ?? ""}`.trim(),
    parts: scene.placements,
    views,
  });
}

function placeInBounds(camera: Camera, { min, max }: Bounds): Camera {
  const place = (fractions: readonly number[]): number[] =>
    fractions.map((fraction, axis) => min[axis] + fraction * (max[axis] - min[axis]));
  return completeCamera({ ...camera, eye: place(camera.eye), target: place(camera.target) });
}
