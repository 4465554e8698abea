/** Every kind of tree. A builder joins the tests by being in the table of builders. */
import fc from "fast-check";
import { type BuilderName, builders, type TreeOptions } from "../../src/tree/index.js";

export interface Variant {
  name: string;
  options: TreeOptions;
}

/** Each is tried with every builder that takes all of its options. */
const settings: TreeOptions[] = [
  {},
  { arity: 4 },
  { arity: 8 },
  { optimize: true },
  { optimize: true, arity: 4, maxLeafSize: 1 },
  { mailbox: true },
  { lazyDepth: 0 },
  { lazyDepth: 3, mailbox: true },
  { lazyRefinement: true },
  { lazyRefinement: true, arity: 4 },
  { lazyRefinement: true, arity: 8, optimize: true },
  { lazyRefinement: true, lazyDepth: 0 },
  { lazyRefinement: true, lazyDepth: 2, mailbox: true },
];

export function takes(builder: BuilderName, option: string): boolean {
  return option in builders[builder].options.shape;
}

export function variant(options: TreeOptions): Variant {
  const { builder, ...rest } = options;
  return { name: [builder, ...Object.entries(rest).map((entry) => entry.join("="))].join(" "), options };
}

export const builderNames = Object.keys(builders) as BuilderName[];

/** All but brute force, which is what they are held against. */
export const variants: Variant[] = builderNames
  .filter((builder) => builder !== "none")
  .flatMap((builder) =>
    settings
      .filter((setting) => Object.keys(setting).every((option) => takes(builder, option)))
      .map((setting) => variant({ builder, ...setting })),
  );

/** Each builder with its defaults. */
export const plainVariants = variants.filter(({ options }) => Object.keys(options).length === 1);

export const eagerVariants = variants.filter(
  ({ options }) => options.lazyDepth === undefined && !options.lazyRefinement,
);

/** Those that flatten the scene first, with lazy nodes or without. */
export const flatVariants = variants.filter(({ options }) => !options.lazyRefinement);

export const refiningVariants = variants.filter(({ options }) => options.lazyRefinement);

/** Values at the ends of each option's range, and a few between. */
const values: Record<string, unknown[]> = {
  arity: [4, 8],
  optimize: [true],
  maxLeafSize: [1, 2, 7, 100],
  bins: [2, 3, 256],
  alpha: [0, 1e-3, 1],
  duplicationBudget: [0, 1, 50],
  searchRadius: [1, 256],
  emptyBonus: [0, 1],
  maxDepth: [0, 3, 20],
  mailbox: [true],
  lazyDepth: [0, 2],
  lazyRefinement: [true],
  traversalCost: [0, 0.1, 100],
  intersectionCost: [0.01, 1e9],
};

/** Any builder, with any of its options changed. */
export const anyVariant: fc.Arbitrary<Variant> = fc.constantFrom(...builderNames).chain((builder) => {
  const taken = Object.entries(values).filter(([option]) => takes(builder, option));
  const fields = taken.map(([option, choices]) => [
    option,
    fc.option(fc.constantFrom(...choices), { freq: 2 }),
  ]);
  return fc.record<Record<string, unknown>>(Object.fromEntries(fields)).map((drawn) => {
    const clashes = (option: string) =>
      typeof drawn.lazyDepth === "number" && ["arity", "optimize"].includes(option);
    const kept = Object.entries(drawn).filter(([option, value]) => value !== null && !clashes(option));
    return variant({ builder, ...Object.fromEntries(kept) });
  });
});
