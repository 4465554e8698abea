/** Makes an ordinary tree from nodes that were arranged outside the kernel. */
import type { WorkOptions } from "../runtime/pool.js";
import type { Scene } from "../scene/scene.js";
import { makeTree } from "./build.js";
import { nodeKinds, type TreeNodes } from "./nodes.js";
import type { ResolvedTreeOptions } from "./options.js";
import type { Tree } from "./tree.js";

/** Interior nodes and leaves in depth-first order, with the leaves' triangles in that order too. */
export type FlatNodes = Pick<TreeNodes, "count" | "kind" | "size" | "bounds" | "axis" | "split" | "items">;

/** The words of `Given` in `kernel/assemble.ts`. */
const NODE_WORDS = 12;

/**
 * The kernel trusts the nodes, so check them first: a tree of the options' family and arity, under
 * `MAX_DEPTH` levels, with triangles that the scene has and, in a BVH, no empty leaf.
 */
export function assembleTree(
  scene: Scene,
  nodes: FlatNodes,
  options: ResolvedTreeOptions,
  work: WorkOptions = {},
): Promise<Tree> {
  return makeTree(scene, options, work, (workspace, crew) => {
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
      integers[word + (nodeKinds[nodes.kind[node]] === "interior" ? 8 : 9)] = nodes.size[node];
      integers[word + 10] = nodes.axis[node];
      floats[word + 11] = nodes.split[node];
    }
    return workspace.run("assembleScene", [records, items], crew);
  });
}
