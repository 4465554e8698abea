import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { parseOptions } from "../runtime/options.js";
import { type WorkOptions, workOptions } from "../runtime/pool.js";
import type { Scene } from "../scene/scene.js";
import { numberList } from "../scene/shape.js";
import { arrange, type TreeArrays } from "./arrays.js";
import { assembleTree, type FlatNodes, INTERIOR, LEAF } from "./assemble.js";
import { makeTree, requireScene } from "./build.js";
import type { Tree } from "./tree.js";

export interface ImportOptions extends WorkOptions {
  /** A name for the tree. "imported" by default. */
  label?: string;
}

/** What `tree.nodes()` has besides is allowed, and a misspelt name is not. */
const unread = z.unknown().optional();
const arraysSchema = z.strictObject({
  parent: numberList,
  firstItem: numberList,
  size: numberList,
  items: numberList,
  bounds: numberList.optional(),
  axis: numberList.optional(),
  split: numberList.optional(),
  kind: numberList.optional(),
  ...{ count: unread, depth: unread, instances: unread, key: unread },
});
const optionsSchema = z.strictObject({ label: z.string().default("imported"), ...workOptions });

/**
 * Makes an ordinary tree from another program's. The arrays must form a tree, but it may be a wrong one:
 * `validateTree` and `checkTree` say whether it is.
 */
export async function importTree(
  scene: Scene,
  given: TreeArrays,
  options: ImportOptions = {},
): Promise<Tree> {
  requireScene(scene, "importTree");
  const { label, ...work } = parseOptions(optionsSchema, options, "importTree");
  const { kind = [], ...arrays } = parseOptions(arraysSchema, given, "importTree arrays");
  if (Array.prototype.some.call(kind, (each) => each !== INTERIOR && each !== LEAF)) {
    throw new RaycostError("importTree takes a finished tree over triangles, not a lazy or a nested one.");
  }

  const isKd = arrays.axis ? Array.prototype.some.call(arrays.axis, (axis) => axis >= 0) : !!arrays.split;
  const nodes = arrange(scene, arrays, isKd ? "kd" : "bvh");
  const arity = [2, 4, 8].find((each) => each >= mostChildren(nodes));
  const shape = isKd ? ({ builder: "kd" } as const) : ({ builder: "binned", arity } as const);
  return makeTree(scene, { ...shape, label, imported: true }, work, (workspace, crew) =>
    assembleTree(workspace, nodes, crew, false),
  );
}

function mostChildren({ kind, size }: FlatNodes): number {
  return size.reduce(
    (most, children, node) => (kind[node] === INTERIOR ? Math.max(most, children) : most),
    0,
  );
}
