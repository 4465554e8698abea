/** Ways around a tree's nodes, which are listed depth first. */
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
