/** Gives the kernel nodes that were arranged outside it. */
import type { Crew, Workspace } from "../runtime/workspace.js";
import { nodeKinds, type TreeNodes } from "./nodes.js";

/** Interior nodes and leaves in depth-first order, with the leaves' triangles in that order too. */
export type FlatNodes = Pick<TreeNodes, "count" | "kind" | "size" | "bounds" | "axis" | "split" | "items">;

export const INTERIOR: number = nodeKinds.indexOf("interior");
export const LEAF: number = nodeKinds.indexOf("leaf");

/** The words of `Given` in `kernel/assemble.ts`. */
const NODE_WORDS = 12;

/** Room for `count` nodes and `references` triangles. */
export function blankFlatNodes(count: number, references: number): FlatNodes {
  return {
    count,
    kind: new Uint8Array(count),
    size: new Int32Array(count),
    bounds: new Float32Array(6 * count),
    axis: new Int8Array(count),
    split: new Float32Array(count),
    items: new Uint32Array(references),
  };
}

/**
 * The kernel trusts the nodes, so check them first: a tree of the options' family and arity, under
 * `MAX_DEPTH` levels, with triangles that the scene has and, in a BVH, no empty leaf. A `draft` is a
 * binary BVH, which is then optimized and widened as the options ask.
 */
export function assembleTree(
  workspace: Workspace,
  nodes: FlatNodes,
  crew: Crew,
  draft: boolean,
): Promise<void> {
  const [records, items] = workspace.runHere(() => [
    workspace.kernel.allocate(nodes.count, 4 * NODE_WORDS),
    workspace.put(nodes.items),
  ]);
  const floats = workspace.view(Float32Array, records, NODE_WORDS * nodes.count).fill(0);
  const integers = workspace.view(Int32Array, records, NODE_WORDS * nodes.count);
  for (let node = 0, word = 0; node < nodes.count; node++, word += NODE_WORDS) {
    for (let axis = 0; axis < 3; axis++) {
      floats[word + axis] = nodes.bounds[6 * node + axis];
      floats[word + 4 + axis] = nodes.bounds[6 * node + 3 + axis];
    }
    integers[word + (nodes.kind[node] === INTERIOR ? 8 : 9)] = nodes.size[node];
    integers[word + 10] = nodes.axis[node];
    floats[word + 11] = nodes.split[node];
  }
  return workspace.run("assembleScene", [records, items, Number(draft)], crew);
}
