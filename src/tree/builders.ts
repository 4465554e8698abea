/** The table of builders. Validation, defaults, sweep columns and command-line flags all follow from it. */
import { z } from "zod";
import type { Kernel } from "../runtime/kernel.js";
import type { SplitFunction } from "./split.js";

/** One way to divide a node, for a `cost` function to price. */
export interface SplitCandidate {
  /** 0, 1 or 2 for x, y or z. */
  axis: number;
  /** Where the plane crosses that axis. A BVH divides triangles by the centres of their boxes. */
  position: number;
  depth: number;
  /** Surface areas of the node and of its two children. */
  area: number;
  leftArea: number;
  rightArea: number;
  leftCount: number;
  rightCount: number;
}

/** The price of a split, on a scale where a leaf costs `intersectionCost` a triangle. Infinity forbids it. */
export type CostFunction = (candidate: SplitCandidate) => number;

export interface Builder {
  readonly description: string;
  readonly family: "bvh" | "kd";
  /** The most triangles that one flattened tree takes. */
  readonly maxTriangles: number;
  readonly options: z.ZodObject;
  /** Tells the kernel to use this builder. */
  select(kernel: Kernel, options: never): void;
}

function builder<Shape extends z.ZodRawShape>(
  entry: Omit<Builder, "options" | "select"> & {
    options: Shape;
    select(kernel: Kernel, options: z.output<z.ZodObject<Shape>>): void;
  },
): Builder {
  return { ...entry, options: z.strictObject(entry.options) };
}

const price = z.number().max(1e9);
const traversalCost = price
  .min(0)
  .describe("the price of visiting a node: higher makes fewer, larger leaves");
const intersectionCost = price
  .positive()
  .describe("the price of testing a triangle: higher makes a deeper tree");
const maxLeafSize = z
  .int()
  .min(1)
  .max(2 ** 24)
  .describe("a node with more triangles than this is split if it can be");
const bins = z.int().min(2).max(256).describe("bins on each axis: more find better splits, more slowly");
const duplicationBudget = z
  .number()
  .min(0)
  .max(1e6)
  .describe("references that splits may add, for each triangle");
const lazyRefinement = z
  .boolean()
  .default(false)
  .describe("refine each shape only when a ray enters its bounds");
const lazyDepth = z
  .union([z.int().min(0), z.literal("all")], 'Expected a whole number of levels, or "all"')
  .default("all")
  .describe("levels built up front: rays build the rest as they need it");

const bvh = {
  arity: z
    .literal([2, 4, 8])
    .default(2)
    .describe("children of a node: wider is faster, but tests more boxes"),
  optimize: z
    .boolean()
    .default(false)
    .describe("improve the tree by reinsertion, at several times the build time"),
  lazyRefinement,
};

const sah = {
  traversalCost: traversalCost.default(1),
  intersectionCost: intersectionCost.default(1),
  maxLeafSize: maxLeafSize.default(8),
};

const kd = {
  maxLeafSize: maxLeafSize.default(1),
  maxDepth: z
    .union([z.int().min(0).max(128), z.literal("auto")], 'Expected a whole number up to 128, or "auto"')
    .default("auto")
    .describe("the deepest level: auto is 8 + 1.3 log2 of the triangles"),
  duplicationBudget: duplicationBudget.default(1000),
  mailbox: z.boolean().default(false).describe("remember what each ray has tested, and never test it twice"),
  lazyDepth,
  lazyRefinement,
};
const emptyBonus = z.number().min(0).max(1).describe("the discount on a split that cuts off empty space");

const isFunction = (value: unknown): boolean => typeof value === "function";
const split = z.custom<SplitFunction>(isFunction, "Expected a function").optional();
const callback = {
  cost: z.custom<CostFunction>(isFunction, "Expected a function").optional(),
  label: z.string().optional().describe("a name for the callback, in tables and figures"),
};

const kernelDepth = (maxDepth: number | "auto"): number => (maxDepth === "auto" ? -1 : maxDepth);

export type BuilderName =
  "none" | "median" | "binned" | "full-sweep" | "sbvh" | "lbvh" | "ploc" | "kd" | "kd-exact";

export const builders: Readonly<Record<BuilderName, Builder>> = {
  none: builder({
    description: "Brute force: every ray tests every triangle",
    family: "bvh",
    maxTriangles: 20e6,
    options: {},
    select: (kernel) => kernel.useBruteForce(),
  }),
  median: builder({
    description: "Sorts along the longest axis, and halves",
    family: "bvh",
    maxTriangles: 20e6,
    options: { ...bvh, maxLeafSize: maxLeafSize.default(4) },
    select: (kernel) => kernel.useMedian(),
  }),
  binned: builder({
    description: "The surface area heuristic, tried between bins (Wald 2007)",
    family: "bvh",
    maxTriangles: 20e6,
    options: { ...bvh, ...sah, bins: bins.default(32), lazyDepth, split, ...callback },
    select: (kernel, options) => kernel.useBinned(options.bins),
  }),
  "full-sweep": builder({
    description: "The surface area heuristic, tried between all neighbours (MacDonald and Booth 1990)",
    family: "bvh",
    maxTriangles: 20e6,
    options: { ...bvh, ...sah },
    select: (kernel) => kernel.useFullSweep(),
  }),
  sbvh: builder({
    description: "Object splits, and spatial splits that cut triangles (Stich, Friedrich and Dietrich 2009)",
    family: "bvh",
    maxTriangles: 16e6,
    options: {
      ...bvh,
      ...sah,
      bins: bins.default(32),
      alpha: z
        .number()
        .min(0)
        .max(1)
        .default(1e-5)
        .describe("overlap, over the root's area, above which a spatial split is tried"),
      duplicationBudget: duplicationBudget.default(0.3),
    },
    select: (kernel, options) => kernel.useSbvh(options.bins, options.alpha, options.duplicationBudget),
  }),
  lbvh: builder({
    description: "Splits a Morton order where its highest bit changes (Lauterbach et al. 2009)",
    family: "bvh",
    maxTriangles: 20e6,
    options: { ...bvh, maxLeafSize: maxLeafSize.default(4) },
    select: (kernel) => kernel.useLbvh(),
  }),
  ploc: builder({
    description: "Merges nearest neighbours along a Morton order (Meister and Bittner 2018)",
    family: "bvh",
    maxTriangles: 14e6,
    options: {
      ...bvh,
      ...sah,
      searchRadius: z
        .int()
        .min(1)
        .max(256)
        .default(16)
        .describe("neighbours searched on each side: more is slower"),
    },
    select: (kernel, options) => kernel.usePloc(options.searchRadius),
  }),
  kd: builder({
    description: "A kd-tree by pbrt's rules",
    family: "kd",
    maxTriangles: 16e6,
    options: {
      traversalCost: traversalCost.default(1),
      intersectionCost: intersectionCost.default(80),
      emptyBonus: emptyBonus.default(0.5),
      ...kd,
      ...callback,
    },
    select: (kernel, { emptyBonus, maxDepth, duplicationBudget, mailbox }) =>
      kernel.useKd(emptyBonus, kernelDepth(maxDepth), duplicationBudget, mailbox),
  }),
  "kd-exact": builder({
    description:
      "A kd-tree over clipped triangles, with the best plane of all three axes (Wald and Havran 2006)",
    family: "kd",
    maxTriangles: 16e6,
    options: {
      traversalCost: traversalCost.default(15),
      intersectionCost: intersectionCost.default(20),
      emptyBonus: emptyBonus.default(0.2),
      ...kd,
    },
    select: (kernel, { emptyBonus, maxDepth, duplicationBudget, mailbox }) =>
      kernel.useKdExact(emptyBonus, kernelDepth(maxDepth), duplicationBudget, mailbox),
  }),
};
