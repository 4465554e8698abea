/** The three axes of a sweep's grid: scenes, trees and views. Each option goes only to those that take it. */
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { parseOptions } from "../runtime/options.js";
import { builtinScenes } from "../scene/builtin/index.js";
import { sceneParameterNames } from "../scene/load.js";
import type { Scene } from "../scene/scene.js";
import { checkRayCount } from "../trace/batches.js";
import { DEFAULT_BOUNCES, type RayKind, rayKinds, rayOptions, usualQuery } from "../trace/ray-sets.js";
import { isRaySet } from "../trace/trace.js";
import { builders } from "../tree/builders.js";
import { isLazy, replacedBySplit, resolveTreeOptions, type TreeOptions } from "../tree/options.js";
import { builderOptionNames, callbackOptions, sceneParameterColumns } from "./roles.js";
import type { Subject, TreeChoice, View } from "./run.js";
import type { ParsedSpec } from "./spec.js";

const MAX_RUNS = 100_000;

const DEFAULT_SIDE = rayOptions.width.parse(undefined);
const DEFAULT_RAY_SEED = rayOptions.seed.parse(undefined);

/** The kinds of ray that take each option. Rays that the user made take none. */
const rayOptionTakers: Record<string, readonly RayKind[]> = {
  camera: rayKinds,
  size: rayKinds,
  width: rayKinds,
  height: rayKinds,
  raySeed: rayKinds.filter((kind) => kind !== "primary"),
  radius: ["ao"],
  bounces: ["path"],
};

/**
 * A point on an axis. Its key leaves out options that are at their defaults, so that a run keeps its
 * identity when a later version adds an option.
 */
export interface Choice<Value> {
  key: string;
  value: Value;
}

/** Gives each scene, or set of rays, that the user made a name of its own. */
export type Namer = (thing: object, wanted: string) => string;

type Options = Record<string, unknown>;

export function subjectsOf(spec: ParsedSpec, nameOf: Namer): Choice<Subject>[] {
  const takenBy = (source: string | Scene): string[] =>
    typeof source === "string" ? sceneParameterNames(source) : [];
  refuseUntaken(spec, sceneParameterColumns(), spec.scene.flatMap(takenBy), "scene");

  return spec.scene.flatMap((source) => {
    const name = typeof source === "string" ? source : nameOf(source, source.name);
    const isBuiltin = typeof source === "string" && Object.hasOwn(builtinScenes, source);
    const resolve = (given: Options): Options =>
      isBuiltin ? parseOptions(builtinScenes[source].parameters, given, source) : given;
    const defaults = { skipUnsupported: false, ...resolve({}) };
    return combinations({ ...pick(spec.options, takenBy(source)), rotation: spec.rotation }).map(
      ({ rotation, ...given }) => {
        const parameters = resolve(given);
        const key = JSON.stringify([name, changes(parameters, defaults), rotation]);
        const loadedWith = typeof source === "string" ? undefined : source.origin?.parameters;
        return { key, value: { name, source, parameters: loadedWith ?? parameters, rotation } as Subject };
      },
    );
  });
}

export function treesOf(spec: ParsedSpec): Choice<TreeChoice>[] {
  const labels = labelCallbacks(spec);
  const kinds = spec.builder.flatMap((builder) => {
    const { shape } = builders[builder].options;
    // A split function counts as a builder of its own, which takes fewer options.
    return (("split" in shape && spec.options.split) || [undefined]).map((split) => {
      const taken = Object.keys(shape).filter((name) => !(split && replacedBySplit.includes(name)));
      return { builder, split, taken };
    });
  });
  const takenByAny = kinds.flatMap(({ taken }) => taken);
  refuseUntaken(spec, builderOptionNames(), takenByAny, "builder");

  return kinds.flatMap(({ builder, split, taken }) => {
    const axes = pick({ ...spec.options, split: [split] }, taken);
    for (const [name, values] of Object.entries(axes)) {
      const schema = z.object({ [name]: builders[builder].options.shape[name] });
      for (const value of values) parseOptions(schema, { [name]: value }, builder);
    }
    const defaults = resolveTreeOptions({ builder, split } as TreeOptions);
    return combinations({ ...axes, threads: spec.threads ?? [undefined] }).map(({ threads, ...given }) => {
      const label = labels.get(given.cost ?? split);
      const options = { ...defaults, ...given, ...(label && { label }) } as TreeOptions;
      const key = JSON.stringify([builder, changes(options, defaults), threads]);
      return { key, value: { options, lazy: isLazy(options), threads } as TreeChoice };
    });
  });
}

export function viewsOf(spec: ParsedSpec, nameOf: Namer): Choice<View>[] {
  const kinds = spec.rays.filter((rays) => typeof rays === "string");
  for (const [name, takers] of Object.entries(rayOptionTakers)) {
    if (!spec[name as keyof ParsedSpec] || kinds.some((kind) => takers.includes(kind))) continue;
    throw new RaycostError(`No rays in this sweep take "${name}". It is for: ${takers.join(", ")}.`);
  }
  const sides = { width: spec.width ?? [DEFAULT_SIDE], height: spec.height ?? [DEFAULT_SIDE] };
  const axes = {
    camera: spec.camera ?? [undefined],
    size: spec.size ?? combinations(sides),
    raySeed: spec.raySeed ?? [DEFAULT_RAY_SEED],
    radius: spec.radius ?? [undefined],
    bounces: spec.bounces ?? [DEFAULT_BOUNCES],
  };
  for (const { width, height } of axes.size) checkRayCount(Number(width) * Number(height));

  return spec.rays.flatMap((rays) => {
    const isKind = typeof rays === "string";
    const name = isKind ? rays : nameOf(rays, isRaySet(rays) ? `custom ${rays.kind}` : "custom");
    const taken = Object.keys(axes).filter((option) => isKind && rayOptionTakers[option].includes(rays));
    const query = spec.query ?? [isKind ? usualQuery(rays) : isRaySet(rays) ? rays.query : "closest"];
    return combinations({ ...pick(axes, taken), query, earlyExit: spec.earlyExit }).map(
      ({ size, ...rest }) => {
        const view = { name, ...rest, ...(size as Options) };
        return { key: JSON.stringify(changes(view, { earlyExit: true })), value: { ...view, rays } as View };
      },
    );
  });
}

/** Every way to take one value from each axis, the last axis changing fastest. Undefined leaves a key out. */
function combinations(axes: Record<string, readonly unknown[] | undefined>): Options[] {
  let all: Options[] = [{}];
  for (const [name, values = []] of Object.entries(axes)) {
    refusePastLimit(all.length * values.length);
    all = all.flatMap((rest) =>
      values.map((value) => (value === undefined ? rest : { ...rest, [name]: value })),
    );
  }
  return all;
}

export function refusePastLimit(runs: number): void {
  if (runs > MAX_RUNS) {
    throw new RaycostError(`This sweep has ${runs} runs or more, and the limit is ${MAX_RUNS}. Split it.`);
  }
}

function pick(options: ParsedSpec["options"], names: string[]): ParsedSpec["options"] {
  return Object.fromEntries(names.filter((name) => name in options).map((name) => [name, options[name]]));
}

function changes(options: object, defaults: object): [string, unknown][] {
  return Object.entries(options)
    .filter(([name, value]) => value !== (defaults as Options)[name])
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

function refuseUntaken(spec: ParsedSpec, names: string[], taken: string[], taker: string): void {
  const untaken = names.find((name) => name in spec.options && !taken.includes(name));
  if (!untaken) return;
  const valid = taken.length > 0 ? ` They take: ${[...new Set(taken)].join(", ")}.` : "";
  const hint = untaken === "seed" ? ' The seed of the rays is "raySeed".' : "";
  throw new RaycostError(`No ${taker} in this sweep takes "${untaken}".${valid}${hint}`);
}

function labelCallbacks({ options, label }: ParsedSpec): Map<unknown, string> {
  const given = callbackOptions.flatMap((name) => options[name] ?? []);
  const callbacks = [...new Set(given.filter((value) => typeof value === "function"))];
  const labels = label ?? callbacks.map(({ name }) => name);
  if (labels.length !== callbacks.length || labels.includes("") || new Set(labels).size < labels.length) {
    throw new RaycostError(
      `"label" needs a different name for each cost or split callback, and this sweep has ${callbacks.length}. The built-in heuristic takes none.`,
    );
  }
  return new Map(callbacks.map((callback, at) => [callback, labels[at]]));
}
