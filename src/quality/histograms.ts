import { requireTree, type Tree } from "../tree/tree.js";
import { kindOf } from "./walk.js";

/** Rows to plot or to show as tables, in rising order. A value that no leaf has gets no row. */
export interface Histograms {
  /** Depth counts from the root of the tree that the leaf is in, which may be a nested one. */
  depth: { depth: number; leaves: number }[];
  leafSize: { size: number; leaves: number }[];
}

/** How deep and how full the leaves are, of those that are built so far. */
export async function histograms(tree: Tree): Promise<Histograms> {
  requireTree(tree, "histograms");
  const nodes = await tree.nodes();
  const tally = (values: Int32Array): [number, number][] => {
    const leaves = new Map<number, number>();
    values.forEach((value, node) => {
      if (kindOf(nodes, node).endsWith("leaf")) leaves.set(value, (leaves.get(value) ?? 0) + 1);
    });
    return [...leaves].sort(([a], [b]) => a - b);
  };
  return {
    depth: tally(nodes.depth).map(([depth, leaves]) => ({ depth, leaves })),
    leafSize: tally(nodes.size).map(([size, leaves]) => ({ size, leaves })),
  };
}
