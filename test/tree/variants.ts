/** Every kind of tree. A builder joins the tests by being in the table of builders. */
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
