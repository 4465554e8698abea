/** Ways around a tree's nodes, which are listed depth first. */
import { extent } from "d3-array";
import { type NodeKind, nodeKinds, type TreeNodes } from "../tree/nodes.js";

export function kindOf(nodes: TreeNodes, node: number): NodeKind {
  return nodeKinds[nodes.kind[node]];
}

export function itemsOf({ items, firstItem }: TreeNodes, node: number): Uint32Array {
  return items.subarray(firstItem[node], firstItem[node + 1]);
}

/** For each node, the first one after its subtree. That is its next sibling, if it has one. */
export function subtreeEnds({ count, parent }: TreeNodes): Int32Array {
  const ends = new Int32Array(count);
  for (let node = count - 1; node >= 0; node--) {
    ends[node] ||= node + 1;
    if (parent[node] >= 0) ends[parent[node]] ||= ends[node];
  }
  return ends;
}

export function boxOf({ bounds }: TreeNodes, node: number): Float32Array {
  return bounds.subarray(6 * node, 6 * node + 6);
}

/** The leaves that hold item i are in `holders`, in order, from `first[i - lowest]` up to a `nodes.count`. */
export interface Holders {
  lowest: number;
  first: Uint32Array;
  holders: Uint32Array;
}

/** Turns the lists of the nodes from `start` up to `end` inside out, by a counting sort. */
export function holdersOf(nodes: TreeNodes, start: number, end: number, range?: [number, number]): Holders {
  const { firstItem, items } = nodes;
  const held = items.subarray(firstItem[start], firstItem[end]);
  const [lowest = 0, highest = -1] = range ?? extent(held);
  const first = new Uint32Array(highest + 1 - lowest);
  for (let at = 0; at < held.length; at++) first[held[at] - lowest]++;
  for (let at = 1; at < first.length; at++) first[at] += first[at - 1] + 1;
  const holders = new Uint32Array(held.length + first.length).fill(nodes.count);
  for (let node = end - 1; node >= start; node--) {
    for (let at = firstItem[node]; at < firstItem[node + 1]; at++)
      holders[--first[items[at] - lowest]] = node;
  }
  return { lowest, first, holders };
}
