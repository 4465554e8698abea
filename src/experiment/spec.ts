import { isFloat32Array } from "node:util/types";
import { z } from "zod";
import { type MetricName, metricNames } from "../quality/metrics.js";
import { RaycostError } from "../runtime/errors.js";
import { parseOptions } from "../runtime/options.js";
import { workOptions } from "../runtime/pool.js";
import { type CameraChoice, checkCamera } from "../scene/camera.js";
import { isScene, type Scene } from "../scene/scene.js";
import { traceOptions } from "../trace/batches.js";
import { type RayKind, type RaySet, rayKinds, rayOptions } from "../trace/ray-sets.js";
import { isRaySet } from "../trace/trace.js";
import { type BuilderName, builders } from "../tree/builders.js";
import type { TreeOptions } from "../tree/options.js";
import { builderOptionNames, sceneParameterColumns } from "./roles.js";

/** One value, or a list of values to sweep over. */
export type Axis<Value> = Value | readonly Value[];

/** A name that is checked when the sweep starts. A list of names in a cell has the type `string[]`. */
type Name<Known extends string> = Known | (string & Record<never, never>);

export interface SceneParameters {
  /** About how many triangles a built-in scene has. */
  triangles?: number;
  /** The seed of a built-in scene. Rays have `raySeed`. */
  seed?: number;
  skipUnsupported?: boolean;
}

export type BuilderOptions = Omit<TreeOptions, "builder" | "label" | "threads" | "signal">;

type Widened<Value> = Value extends number ? number : Value extends string ? Name<Value> : Value;
type Axes<Options> = { [Key in keyof Options]?: Axis<Widened<Options[Key]>> };

/** Degrees about x, then y, then z. */
export interface SweepRotation {
  x?: number;
  y?: number;
  z?: number;
}

/** An experiment. An array is an axis, and anything else is fixed. Each option goes to those that take it. */
export interface SweepSpec extends Axes<SceneParameters>, Axes<BuilderOptions> {
  /** A catalogue name, a file or a scene. */
  scene: Axis<string | Scene>;
  /** Turns the scene together with its cameras. `{}` is upright. */
  rotation?: Axis<SweepRotation>;
  builder?: Axis<Name<BuilderName>>;
  /** Names each `cost` or `split` callback, in order. By default a callback goes by its function's name. */
  label?: Axis<string>;
  /** The name of one of the scene's views, or a camera. */
  camera?: Axis<CameraChoice>;
  /** The side of a square picture, or both sides: for an axis on which they change together. */
  size?: Axis<number | { width: number; height: number }>;
  width?: Axis<number>;
  height?: Axis<number>;
  /** A kind of ray, or rays of your own. */
  rays?: Axis<Name<RayKind> | RaySet | Float32Array>;
  raySeed?: Axis<number>;
  /** The length of `ao` rays. */
  radius?: Axis<number>;
  /** The most bounces of a `path`. */
  bounces?: Axis<number>;
  query?: Axis<Name<"closest" | "any">>;
  earlyExit?: Axis<boolean>;
  threads?: Axis<number>;
  /** Quality metrics to add as columns. This list is not an axis. */
  metrics?: Axis<Name<MetricName>>;
  /** Timed repeats after a warm-up; 3 by default. With 0 everything runs once, and there are no times. */
  repeats?: number;
}

const side = rayOptions.width.unwrap();
const angle = z.number().default(0);

function axis<Value extends z.ZodType>(value: Value): z.ZodType<z.output<Value>[]> {
  const list = z.array(value).min(1, "An axis needs at least one value");
  return z.preprocess((given) => (Array.isArray(given) ? given : [given]), list);
}

export const sceneSchema: z.ZodType<Scene> = z.custom<Scene>(isScene, "Expected a scene");
const rayNames = z.enum(rayKinds);

/** The keys that a sweep checks itself. Scenes and builders check their own. */
const ownKeys = {
  scene: axis(
    z.custom<string | Scene>(
      (value) => (typeof value === "string" && value !== "") || isScene(value),
      "Expected a catalogue name, a path or a scene",
    ),
  ),
  rotation: axis(
    z.strictObject({ x: angle, y: angle, z: angle }, "Expected degrees as { x, y, z }, or {} for upright"),
  ).prefault({}),
  builder: axis(z.enum(Object.keys(builders) as BuilderName[])).prefault("binned"),
  label: axis(z.string().min(1)).optional(),
  camera: axis(z.custom<CameraChoice>().transform(checkView)).optional(),
  size: axis(
    z.union([
      side.transform((length) => ({ width: length, height: length })),
      z.strictObject({ width: side, height: side }),
    ]),
  ).optional(),
  width: axis(side).optional(),
  height: axis(side).optional(),
  rays: axis(z.unknown().transform(checkRays)).prefault("primary"),
  raySeed: axis(rayOptions.seed).optional(),
  radius: axis(rayOptions.radius).optional(),
  bounces: axis(rayOptions.bounces.unwrap()).optional(),
  query: axis(traceOptions.query).optional(),
  earlyExit: axis(z.boolean()).prefault(true),
  threads: axis(workOptions.threads).optional(),
  metrics: z.preprocess((given) => [given ?? []].flat(), z.array(z.enum(metricNames))),
  repeats: z.int().min(0).max(1000).default(3),
};

/** A spec in which every axis is a list. `options` holds those for scenes and for builders. */
export type ParsedSpec = z.output<z.ZodObject<typeof ownKeys>> & { options: Record<string, unknown[]> };

export function parseSpec(spec: SweepSpec): ParsedSpec {
  for (const key of ["out", "shard", "signal"]) {
    if (key in Object(spec))
      throw new RaycostError(`"${key}" goes beside the spec: sweep(spec, { ${key} }).`);
  }
  const optionNames = [...sceneParameterColumns(), ...builderOptionNames()];
  const optionKeys = Object.fromEntries(optionNames.map((name) => [name, axis(z.unknown()).optional()]));
  const parsed = parseOptions(z.strictObject({ ...optionKeys, ...ownKeys }), spec, "sweep");
  if (parsed.size && (parsed.width || parsed.height)) {
    throw new RaycostError('A sweep takes "size", or "width" and "height", but not both.');
  }
  const given = optionNames.map((name) => [name, (parsed as Record<string, unknown>)[name]]);
  return { ...parsed, options: Object.fromEntries(given.filter(([, values]) => values)) };
}

function checkView(camera: CameraChoice): CameraChoice {
  return typeof camera === "string" ? camera : checkCamera(camera);
}

function checkRays(rays: unknown): z.output<typeof rayNames> | RaySet | Float32Array {
  if (isFloat32Array(rays) || isRaySet(rays)) return rays;
  return parseOptions(z.object({ rays: rayNames }), { rays }, "sweep").rays;
}

/** A spec as JSON, with a description in place of each thing that JSON cannot hold. */
export function describeSpec(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(describeSpec);
  if (typeof value === "function") return { callback: value.name };
  if (isFloat32Array(value)) return { floats: value.length };
  if (isScene(value)) return { name: value.name, hash: value.hash() };
  if (typeof value !== "object" || value === null) return value;
  if (isRaySet(value) && "kind" in value) return { raySet: value.kind };
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, describeSpec(each)]));
}
