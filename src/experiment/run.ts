import { availableParallelism } from "node:os";
import { type MetricName, metricNames } from "../quality/metrics.js";
import { workOptions } from "../runtime/pool.js";
import type { CameraChoice } from "../scene/camera.js";
import type { Scene } from "../scene/scene.js";
import type { RayKind, RaySet } from "../trace/ray-sets.js";
import type { Query } from "../trace/result.js";
import type { TreeOptions } from "../tree/options.js";
import type { Cells } from "./columns.js";
import { builderOptionNames, callbackOptions, sceneParameterColumns, settingCell } from "./roles.js";

/** A scene as a run sees it. */
export interface Subject {
  /** Unique within a sweep. */
  name: string;
  source: string | Scene;
  parameters: Record<string, unknown>;
  rotation: { x: number; y: number; z: number };
}

/** The rays of a run. Rays that the user made have no camera, size or seed to choose. */
export interface View {
  /** The kind of ray, or a name for the user's own that is unique within a sweep. */
  name: string;
  rays: RayKind | RaySet | Float32Array;
  camera?: CameraChoice;
  width?: number;
  height?: number;
  raySeed?: number;
  radius?: number;
  bounces?: number;
  query: Query;
  earlyExit: boolean;
}

/** One row of a sweep, before it is measured. Runs that share a scene, a tree or a view share that object. */
export interface Run {
  id: string;
  order: number;
  subject: Subject;
  tree: TreeChoice;
  view: View;
  metrics: MetricName[];
  repeats: number;
}

export interface TreeChoice {
  options: TreeOptions;
  lazy: boolean;
  threads?: number;
}

/** The `camera` of a row whose sweep named none, unless its scene has a view to name. */
const DEFAULT_CAMERA = "(default)";

/** The cells of a row that are known before it runs. */
export function settingsOf({ id, order, subject, tree, view, repeats }: Run): Cells {
  const options = Object.entries(tree.options).filter(([name]) => !callbackOptions.includes(name));
  const settings = [...Object.entries(subject.parameters), ...options];
  const turns = Object.entries(subject.rotation).filter(([, degrees]) => degrees !== 0);
  const camera = typeof view.camera === "object" ? JSON.stringify(view.camera) : view.camera;
  return {
    scene: subject.name,
    label: null,
    ...Object.fromEntries(settings.map(([name, value]) => [name, settingCell(name, value)])),
    rotation: turns.map(([axis, degrees]) => `${axis}=${degrees}`).join(" ") || "upright",
    rotationX: subject.rotation.x,
    rotationY: subject.rotation.y,
    rotationZ: subject.rotation.z,
    lazy: tree.lazy,
    camera: typeof view.rays === "string" ? (camera ?? DEFAULT_CAMERA) : null,
    width: view.width ?? null,
    height: view.height ?? null,
    rays: view.name,
    raySeed: view.raySeed ?? null,
    radius: view.radius ?? null,
    bounces: view.bounces ?? null,
    query: view.query,
    earlyExit: view.earlyExit,
    threads: tree.threads ?? workOptions.threads.parse(undefined),
    error: null,
    repeats,
    callback: callbackOptions.filter((name) => name in tree.options).join(" ") || null,
    source: typeof subject.source === "string" ? subject.source : (subject.source.origin?.source ?? null),
    sceneHash: null,
    rayHash: null,
    run: id,
    order,
  };
}

export function metricsOf(row: Cells): MetricName[] {
  return metricNames.filter((name) => Number.isFinite(row[name])).sort();
}

/** The inverse of `settingsOf`. `source` stands in for the row's scene. */
export function runOf(row: Cells, source: string | Scene): Run {
  const present = (names: string[]): Cells =>
    Object.fromEntries(names.filter((name) => (row[name] ?? null) !== null).map((name) => [name, row[name]]));
  const camera = String(row.camera);
  const isNamed = !/^\{"(eye|up|fov)":/.test(camera);
  return {
    id: String(row.run),
    order: Number(row.order),
    subject: {
      name: String(row.scene),
      source,
      parameters: present(sceneParameterColumns()),
      rotation: { x: Number(row.rotationX), y: Number(row.rotationY), z: Number(row.rotationZ) },
    },
    tree: {
      options: present(["builder", "label", ...builderOptionNames()]),
      lazy: Boolean(row.lazy),
      threads: Math.min(Number(row.threads), availableParallelism()),
    },
    view: {
      ...present(["width", "height", "raySeed", "radius", "bounces"]),
      query: row.query as Query,
      earlyExit: Boolean(row.earlyExit),
      name: String(row.rays),
      rays: row.rays as RayKind,
      camera: camera === DEFAULT_CAMERA ? undefined : isNamed ? camera : JSON.parse(camera),
    },
    metrics: metricsOf(row),
    repeats: Number(row.repeats),
  };
}
