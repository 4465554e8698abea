/** Gives the kernel nodes that were arranged outside it. */
import type { Address } from "../runtime/kernel.js";
import type { Crew, Workspace } from "../runtime/workspace.js";
import { nodeKinds, type TreeNodes } from "./nodes.js";

/** Nodes in depth-first order, with the items of leaves and of a BVH's pending nodes in that order too. */
export type FlatNodes = Pick<TreeNodes, "count" | "kind" | "size" | "bounds" | "axis" | "split" | "items">;

/** What a lazy tree has besides. `docs/your-own-trees.md` describes the last three. */
export interface LazyParts {
  /** The refined shapes, which have one tree each. Without them, there is one tree over the whole scene. */
  shapes: Uint32Array;
  cells: Float32Array;
  events: Uint32Array;
  positions: Float32Array;
}

export const INTERIOR: number = nodeKinds.indexOf("interior");
export const LEAF: number = nodeKinds.indexOf("leaf");
export const PENDING: number = nodeKinds.indexOf("pending");

/** The words of `Given` in `kernel/assemble.ts`. */
const NODE_WORDS = 12;
const streamNames = ["shapes", "nodes", "items", "cells", "events", "positions"] as const;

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
 * The kernel trusts the nodes, so check them first: trees of the options' family and arity, under
 * `MAX_DEPTH` levels, with pieces that their shapes have and, in a BVH, no empty leaf. A `draft` is a
 * binary BVH, which is then optimized and widened as the options ask.
 */
export function assembleTree(
  workspace: Workspace,
  nodes: FlatNodes & Partial<LazyParts>,
  crew: Crew,
  draft: boolean,
): Promise<void> {
  const arrays = { shapes: Uint32Array.of(workspace.kernel.sceneShape()), ...nodes };
  const streams = workspace.runHere(() => {
    const starts = streamNames.map((name) =>
      name === "nodes" ? putNodes(workspace, nodes) : workspace.put(arrays[name] ?? new Uint32Array()),
    );
    // A stream is where its array starts, and how far it has been read.
    return workspace.put(Uint32Array.from(starts.flatMap((start) => [start, start])));
  });
  return workspace.run("assembleScene", [streams, arrays.shapes.length, Number(draft)], crew);
}

function putNodes(workspace: Workspace, nodes: FlatNodes): Address {
  const records = workspace.kernel.allocate(nodes.count, 4 * NODE_WORDS);
  const floats = workspace.view(Float32Array, records, NODE_WORDS * nodes.count).fill(0);
  const integers = workspace.view(Int32Array, records, NODE_WORDS * nodes.count);
  for (let node = 0, word = 0; node < nodes.count; node++, word += NODE_WORDS) {
    for (let axis = 0; axis < 3; axis++) {
      floats[word + axis] = nodes.bounds[6 * node + axis];
      floats[word + 4 + axis] = nodes.bounds[6 * node + 3 + axis];
    }
    integers[word + 8] = nodes.kind[node];
    integers[word + 9] = nodes.size[node];
    integers[word + 10] = nodes.axis[node];
    floats[word + 11] = nodes.split[node];
  }
  return records;
}
