import { group } from "d3-array";
import { RaycostError } from "../runtime/errors.js";
import { resolveTreeOptions } from "../tree/options.js";
import { type Choice, type Namer, refusePastLimit, subjectsOf, treesOf, viewsOf } from "./grid.js";
import { shortHash } from "./hash.js";
import { thisLibrary } from "./library.js";
import { FORMAT_VERSION, type Provenance, thisMachine } from "./provenance.js";
import type { Run } from "./run.js";
import { describeSpec, parseSpec, type SweepSpec } from "./spec.js";

/** The runs that this process is to make, and the provenance of their table. */
export interface Plan {
  runs: Run[];
  provenance: Provenance;
}

/** Checks a spec and lays out its runs. No scene is loaded. `shard` is "I/N". */
export function planSweep(spec: SweepSpec | readonly SweepSpec[], shard?: string): Plan {
  const all = expand([spec].flat());
  const part = shard === undefined ? undefined : parseShard(shard);
  // Dealing out whole batches keeps each tree on one machine.
  const runs = part
    ? batchesOf(all)
        .filter((_, at) => at % part.count === part.index - 1)
        .flat()
    : all;
  const distinct = (seeds: unknown[]): number[] =>
    [...new Set(seeds)].filter((seed) => typeof seed === "number");
  const provenance: Provenance = {
    formatVersion: FORMAT_VERSION,
    spec: describeSpec(spec),
    experiment: shortHash(JSON.stringify(all.map(({ id, metrics, repeats }) => [id, metrics, repeats]))),
    runs: all.length,
    shard: part && { ...part, runs: runs.length },
    seeds: {
      scenes: distinct(all.map(({ subject }) => subject.parameters.seed)),
      rays: distinct(all.map(({ view }) => view.raySeed)),
    },
    scenes: [],
    library: thisLibrary(),
    machines: [thisMachine()],
    created: new Date().toISOString(),
  };
  return { runs, provenance };
}

/** Groups the runs that can use one tree. A lazy tree changes as it is traced, so it serves only one. */
export function batchesOf(runs: readonly Run[]): Run[][] {
  const keyOf = ({ id, subject, tree, metrics, repeats }: Run): string =>
    tree.lazy ? id : JSON.stringify([subjectKey(subject), tree, metrics, repeats]);
  return [...group(runs, keyOf).values()];
}

export function subjectKey({ name, parameters, rotation }: Run["subject"]): string {
  return JSON.stringify([name, parameters, rotation]);
}

function expand(specs: SweepSpec[]): Run[] {
  const parsed = specs.map(parseSpec);
  const nameOf = namer(parsed.flatMap(({ scene }) => scene.filter((source) => typeof source === "string")));
  const runs = new Map<string, Run>();
  const callbacks = new Map<string, unknown>();
  for (const spec of parsed) {
    const [subjects, trees, views] = [subjectsOf(spec, nameOf), treesOf(spec), viewsOf(spec, nameOf)];
    refusePastLimit(runs.size + subjects.length * trees.length * views.length);
    refuseIfNoneBuilds(trees);

    for (const subject of subjects) {
      for (const tree of trees) {
        claimLabel(callbacks, subject.key + tree.key, tree.value);
        for (const view of views) {
          const id = shortHash(subject.key, tree.key, view.key);
          const parts = { subject: subject.value, tree: tree.value, view: view.value };
          const run = runs.get(id) ?? { id, order: runs.size, ...parts, metrics: [], repeats: 0 };
          // A run that several specs ask for measures all that any of them wants.
          run.metrics = [...new Set([...run.metrics, ...spec.metrics])].sort();
          run.repeats = Math.max(run.repeats, spec.repeats);
          runs.set(id, run);
        }
      }
    }
  }
  if (runs.size === 0) throw new RaycostError("A sweep needs at least one spec.");
  return [...runs.values()];
}

/** A callback is known only by its label, so two with one label would be taken for the same tree. */
function claimLabel(callbacks: Map<string, unknown>, treeKey: string, { options }: Run["tree"]): void {
  const callback = options.cost ?? options.split;
  if (!callback) return;
  if ((callbacks.get(treeKey) ?? callback) !== callback) {
    throw new RaycostError(
      `Two callbacks in this sweep have the label "${options.label}". Give each a "label" of its own.`,
    );
  }
  callbacks.set(treeKey, callback);
}

/** Options that cannot go together make an error row. If that is true of every tree, the spec is wrong. */
function refuseIfNoneBuilds(trees: Choice<Run["tree"]>[]): void {
  let firstError: unknown;
  for (const { value } of trees) {
    try {
      resolveTreeOptions(value.options);
      return;
    } catch (error) {
      firstError ??= error;
    }
  }
  throw firstError;
}

function namer(reserved: string[]): Namer {
  const taken = new Set(reserved);
  const names = new Map<object, string>();
  return (thing, wanted) => {
    let name = names.get(thing);
    if (name !== undefined) return name;
    name = wanted;
    for (let count = 2; taken.has(name); count++) name = `${wanted} (${count})`;
    taken.add(name);
    names.set(thing, name);
    return name;
  };
}

function parseShard(shard: string): { index: number; count: number } {
  const [index, count] = /^(\d{1,6})\/(\d{1,6})$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new RaycostError(`Bad shard "${shard}". Expected I/N, with I from 1 to N, such as 2/3.`);
}
