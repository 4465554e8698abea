import { existsSync, statSync } from "node:fs";
import { basename, delimiter, join, resolve } from "node:path";
import type envPaths from "env-paths";
import { unknownName } from "../runtime/options.js";
import { packageFile, requireModule } from "../runtime/package.js";
import type { Camera } from "./camera.js";

interface Entry {
  readonly summary: string;
  readonly credit?: string;
  readonly terms?: string;
}

interface BuiltinEntry extends Entry {
  /** The names of the views that the scene's generator places. */
  readonly views: readonly string[];
  /** An npm package that the scene is read from. */
  readonly package?: string;
}

/** A scene that can be downloaded. */
export interface Downloadable {
  /** Where the scene lies in the cache, and under RAYCOST_SCENES. */
  readonly folder: string;
  readonly file: string;
  /** The address that each download's name is appended to. */
  readonly source: string;
  /** Each download, with its SHA-256 where it is known. A zip archive holds `file`. */
  readonly downloads: Readonly<Record<string, string | null>>;
}

/** A scene that is published in another form, with how to make the file from that. */
interface Converted extends Pick<Downloadable, "folder" | "file"> {
  readonly origin: string;
}

type PublishedEntry = Entry &
  (Downloadable | Converted) & {
    /** A partial copy, known by a name or a size of its own, and what it lacks. */
    readonly partial?: { readonly file?: string; readonly bytes?: number; readonly note: string };
    /** Eyes and targets are fractions of the scene's bounds, so that they suit a copy at any scale. */
    readonly views: Readonly<Record<string, Camera>>;
  };

interface Catalogue {
  readonly builtin: Readonly<Record<string, BuiltinEntry>>;
  readonly published: Readonly<Record<string, PublishedEntry>>;
}

/** A scene of the catalogue, and whether this machine has it. */
export interface SceneInfo {
  readonly name: string;
  readonly kind: "built-in" | "published";
  readonly summary: string;
  readonly credit?: string;
  readonly terms?: string;
  /** Whether `loadScene` can load it now. */
  readonly present: boolean;
  /** The file of a published scene that is present. */
  readonly path?: string;
  /** How to get a scene that is missing, or what a partial copy lacks. */
  readonly note?: string;
}

export function catalogue(): Catalogue {
  return requireModule(packageFile("data/scenes.json"));
}

/** Every scene that `loadScene` knows by name. Nothing is loaded or downloaded. */
export function listScenes(): SceneInfo[] {
  const { builtin, published } = catalogue();
  return [
    ...Object.entries(builtin).map(([name, entry]) => describeBuiltin(name, entry)),
    ...Object.entries(published).map(([name, entry]) => describePublished(name, entry)),
  ];
}

/** Whether the scene of this name is on this machine. A name that the catalogue lacks is an error. */
export function hasScene(name: string): boolean {
  return sceneInfo(name).present;
}

export function sceneInfo(name: string): SceneInfo {
  const scenes = listScenes();
  const info = scenes.find((scene) => scene.name === name);
  if (info) return info;
  throw unknownName(
    "scene",
    name,
    scenes.map((scene) => scene.name),
  );
}

/** Where downloads are kept: RAYCOST_CACHE, or the system's usual place. */
export function cacheFolder(): string {
  const pathsOf: typeof envPaths = requireModule("env-paths").default;
  return resolve(process.env.RAYCOST_CACHE || pathsOf("raycost", { suffix: "" }).cache);
}

function describeBuiltin(name: string, { summary, credit, terms, package: needs }: BuiltinEntry): SceneInfo {
  const installed = (folder: string): boolean => existsSync(join(folder, needs ?? ""));
  const present = !needs || (requireModule.resolve.paths(needs) ?? []).some(installed);
  const note = present ? undefined : `Run "npm install --ignore-scripts ${needs}" to get it.`;
  return { name, kind: "built-in", summary, credit, terms, present, note };
}

function describePublished(name: string, entry: PublishedEntry): SceneInfo {
  const { summary, credit, terms, folder, file, partial } = entry;
  const about = { name, kind: "published", summary, credit, terms } as const;
  const roots = [...(process.env.RAYCOST_SCENES?.split(delimiter).filter(Boolean) ?? []), cacheFolder()];
  const files = [file, partial?.file ?? file];
  const path = files.flatMap((each) => roots.map((root) => resolve(root, folder, each))).find(existsSync);
  if (path) {
    const isPartial =
      basename(path) === files[1] && (partial?.bytes === undefined || partial.bytes === statSync(path).size);
    return { ...about, present: true, path, note: isPartial ? partial?.note : undefined };
  }
  const remedy = "origin" in entry ? `${entry.origin}, and` : `Run "npx raycost fetch ${name}", or`;
  const note = `${remedy} set RAYCOST_SCENES to a folder that holds ${folder}/${file}.`;
  return { ...about, present: false, note };
}
