/** Reads a tree out of the kernel as plain arrays. */
import type { Listeners } from "../runtime/kernel.js";
import type { Workspace } from "../runtime/workspace.js";

/** What `kind` counts. A shape leaf holds the roots of nested trees, and an instance holds one. */
export const nodeKinds = ["interior", "leaf", "shape leaf", "pending", "unrefined", "instance"] as const;
export type NodeKind = (typeof nodeKinds)[number];

/**
 * A tree's nodes in depth-first order, from the root at 0. With lazy refinement the nested trees follow,
 * each once, and the boxes below an instance are in its prototype's space.
 */
export interface TreeNodes {
  count: number;
  /** An index into `nodeKinds`. */
  kind: Uint8Array;
  /** -1 for the root, and for the root of a nested tree. */
  parent: Int32Array;
  /** Counted from the root of the tree that the node is in. */
  depth: Int32Array;
  /** The children of an interior node, or the references of any other. */
  size: Int32Array;
  /** Six floats a node: the lowest corner of its box or cell, then the highest. */
  bounds: Float32Array;
  /** The plane of a kd-tree's interior node. Elsewhere -1 and NaN. */
  axis: Int8Array;
  split: Float32Array;
  /** Node n holds `items` from `firstItem[n]` up to `firstItem[n + 1]`. A pending node shows none. */
  firstItem: Uint32Array;
  /** Triangles (within an instance, counted from its first), or the nodes at which nested trees start. */
  items: Uint32Array;
  /** For each instance's node: its object-to-world matrix, by columns, and its first triangle. */
  instances: Map<number, { transform: Float64Array; firstTriangle: number }>;
  /** What the steps of a ray call each node. Keys depend on where nodes lie in memory. */
  key: Uint32Array;
}

/** To `save`, the kernel also tells what pending nodes hold, and gives items as the numbers of pieces. */
export function survey(workspace: Workspace, listeners: Partial<Listeners>, save = false): void {
  const stopListening = workspace.listen(listeners);
  try {
    workspace.kernel.survey(true, save);
  } finally {
    stopListening();
  }
}

function blankNodes(workspace: Workspace): TreeNodes {
  let count = 0;
  let items = 0;
  survey(workspace, { onNode: () => count++, onReference: () => items++ });
  return {
    count,
    kind: new Uint8Array(count),
    parent: new Int32Array(count),
    depth: new Int32Array(count),
    size: new Int32Array(count),
    bounds: new Float32Array(6 * count),
    axis: new Int8Array(count),
    split: new Float32Array(count),
    firstItem: new Uint32Array(count + 1).fill(items),
    items: new Uint32Array(items),
    instances: new Map(),
    key: new Uint32Array(count),
  };
}

export function readNodes(workspace: Workspace): TreeNodes {
  const nodes = blankNodes(workspace);
  const { bounds } = nodes;
  const path: number[] = [];
  const roots = new Map<number, number>();
  let node = -1;
  let item = 0;
  survey(workspace, {
    onNode(kind, key, depth, size, axis, split) {
      path[depth] = ++node;
      if (depth === 0) roots.set(key >>> 0, node);
      nodes.kind[node] = kind;
      nodes.key[node] = key;
      nodes.parent[node] = depth > 0 ? path[depth - 1] : -1;
      nodes.depth[node] = depth;
      nodes.size[node] = size;
      nodes.axis[node] = axis;
      nodes.split[node] = split;
      nodes.firstItem[node] = item;
    },
    onBounds(...corners) {
      for (let index = 0; index < 6; index++) bounds[6 * node + index] = corners[index];
    },
    onReference(value) {
      nodes.items[item++] = value;
    },
    onInstance(matrix, firstTriangle) {
      nodes.instances.set(node, {
        transform: workspace.view(Float64Array, matrix, 16).slice(),
        firstTriangle,
      });
    },
  });
  if (roots.size > 1) linkNestedTrees(nodes, roots);
  return nodes;
}

/** The kernel names a nested tree by the key of its root. */
function linkNestedTrees({ count, kind, firstItem, items }: TreeNodes, roots: Map<number, number>): void {
  for (let node = 0; node < count; node++) {
    if (nodeKinds[kind[node]] === "leaf") continue;
    for (let item = firstItem[node]; item < firstItem[node + 1]; item++)
      items[item] = roots.get(items[item]) ?? 0;
  }
}
