import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { parseOptions, unknownName } from "../runtime/options.js";
import type { WorkOptions } from "../runtime/pool.js";
import { type BuilderName, builders, type CostFunction } from "./builders.js";
import type { SplitFunction } from "./split.js";

/** Each builder takes some of these. `docs/builders.md` says which, and gives their defaults. */
export interface TreeOptions extends WorkOptions {
  builder?: BuilderName;
  /** 2, 4 or 8. */
  arity?: number;
  traversalCost?: number;
  intersectionCost?: number;
  maxLeafSize?: number;
  bins?: number;
  alpha?: number;
  duplicationBudget?: number;
  searchRadius?: number;
  emptyBonus?: number;
  maxDepth?: number | "auto";
  mailbox?: boolean;
  optimize?: boolean;
  lazyDepth?: number | "all";
  lazyRefinement?: boolean;
  cost?: CostFunction;
  split?: SplitFunction;
  label?: string;
}

/** All the options that a tree's builder takes, with their defaults filled in. */
export type ResolvedTreeOptions = Omit<TreeOptions, keyof WorkOptions> & {
  builder: BuilderName;
  /** The nodes came from outside, so these options would not build them. `builder` gives only the family. */
  imported?: true;
};

const builderNames = Object.keys(builders) as BuilderName[];
const choice = z.looseObject({ builder: z.enum(builderNames).default("binned") });

/** Checks the options, and leaves out those that do not affect the tree. */
export function resolveTreeOptions(given: TreeOptions = {}): ResolvedTreeOptions {
  const { builder, ...rest } = parseOptions(choice, given, "buildTree");
  const entries = Object.entries(rest).filter(
    ([name, value]) => value !== undefined && name !== "threads" && name !== "signal",
  );
  for (const [name] of entries) checkTaken(builder, name);
  const options: ResolvedTreeOptions = {
    builder,
    ...parseOptions(builders[builder].options, Object.fromEntries(entries), builder),
  };
  checkTogether(options);
  if (options.split) {
    refuseReplaced(options, replacedBySplit, 'a "split" function, which chooses every split and leaf');
    const kept = Object.entries(options).filter(([name]) => !replacedBySplit.includes(name));
    return Object.fromEntries(kept) as ResolvedTreeOptions;
  }
  if (options.cost) refuseReplaced(options, replacedByCost, 'a "cost" function, which prices every split');
  return options;
}

/** A `split` function decides all that these options would, so they may be given only at their defaults. */
export const replacedBySplit: readonly string[] = [
  "cost",
  "bins",
  "traversalCost",
  "intersectionCost",
  "maxLeafSize",
];
const replacedByCost: readonly string[] = ["traversalCost", "emptyBonus"];

function refuseReplaced(options: ResolvedTreeOptions, replaced: readonly string[], by: string): void {
  const defaults = builders[options.builder].options.parse({});
  for (const [name, value] of Object.entries(options)) {
    if (replaced.includes(name) && value !== defaults[name])
      throw new RaycostError(`"${name}" does not go with ${by}.`);
  }
}

export function isLazy({ lazyDepth, lazyRefinement }: TreeOptions): boolean {
  return typeof lazyDepth === "number" || lazyRefinement === true;
}

function checkTaken(builder: BuilderName, name: string): void {
  const valid = Object.keys(builders[builder].options.shape);
  if (valid.includes(name)) return;
  const takers = builderNames.filter((other) => Object.hasOwn(builders[other].options.shape, name));
  if (takers.length > 0)
    throw new RaycostError(
      `There is no ${builder} option "${name}". "${name}" is for: ${takers.join(", ")}.`,
    );
  throw unknownName(`${builder} option`, name, [...valid, "builder", "threads", "signal"]);
}

function checkTogether(options: TreeOptions): void {
  const { lazyDepth, arity = 2, optimize, cost, split } = options;
  if (typeof lazyDepth === "number" && (arity > 2 || optimize)) {
    const other = optimize ? '"optimize"' : `"arity" ${arity}`;
    throw new RaycostError(`"lazyDepth" does not go with ${other}, which rearranges a finished tree.`);
  }
  if ((cost || split) && isLazy(options)) {
    throw new RaycostError(
      `A tree with a "${cost ? "cost" : "split"}" function cannot be lazy: leave out "lazyDepth" and "lazyRefinement".`,
    );
  }
}
