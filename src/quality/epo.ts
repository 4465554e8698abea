/** Lays a tree out for `kernel/quality/epo.ts`, and totals what that finds. */
import { RaycostError } from "../runtime/errors.js";
import { Store } from "../runtime/store.js";
import type { Crew, Workspace } from "../runtime/workspace.js";
import type { Scene } from "../scene/scene.js";
import type { TreeNodes } from "../tree/nodes.js";
import type { ScoringCosts } from "../tree/stats.js";
import type { Tree } from "../tree/tree.js";
import { holdersOf, kindOf, subtreeEnds } from "./walk.js";

const CHUNK_TRIANGLES = 512;

export function refuseNested(tree: Tree): void {
  if (!tree.options.lazyRefinement) return;
  throw new RaycostError('"epo" is defined for one tree over triangles. Build without "lazyRefinement".');
}

/** Area that lies in a node's box but is not of its subtree, times the node's cost, over all the area. */
export async function endPointOverlap(
  scene: Scene,
  nodes: TreeNodes,
  { traversalCost, intersectionCost }: Required<ScoringCosts>,
  crew: Crew,
): Promise<number> {
  const chunks = Math.ceil(scene.triangleCount / CHUNK_TRIANGLES);
  const sums = await Store.create(async (workspace, store) => {
    const [job, results] = workspace.runHere(() => describeJob(workspace, scene, nodes, chunks));
    await workspace.run("sumOverlaps", [job, chunks], crew);
    store.dispose();
    return workspace.view(Float64Array, results, 3 * chunks).slice();
  }, crew.signal);
  let [whole, overlap] = [0, 0];
  for (let at = 0; at < sums.length; at += 3) {
    whole += sums[at];
    overlap += traversalCost * sums[at + 1] + intersectionCost * sums[at + 2];
  }
  return whole > 0 ? overlap / whole : 0;
}

/** Returns the addresses of the kernel's `Job` and of its sums. */
function describeJob(workspace: Workspace, scene: Scene, nodes: TreeNodes, chunks: number): number[] {
  const { kernel } = workspace;
  const { triangleCount } = scene;
  const corners = kernel.allocate(triangleCount, 36);
  scene.writeTriangles(workspace.view(Float32Array, corners, 9 * triangleCount));
  const held = holdersOf(nodes, 0, nodes.count, [0, triangleCount - 1]);
  const [firstHolder, holders] = [workspace.put(held.first), workspace.put(held.holders)];
  const sums = kernel.allocate(chunks, 24);
  const list = listNodes(workspace, nodes);
  const job = Uint32Array.of(list, corners, triangleCount, firstHolder, holders, CHUNK_TRIANGLES, sums);
  return [workspace.put(job), sums];
}

function listNodes(workspace: Workspace, nodes: TreeNodes): number {
  const list = workspace.kernel.allocate(nodes.count, 32);
  const floats = workspace.view(Float32Array, list, 8 * nodes.count);
  const integers = workspace.view(Int32Array, list, 8 * nodes.count);
  const ends = subtreeEnds(nodes);
  for (let node = 0; node < nodes.count; node++) {
    for (let axis = 0; axis < 3; axis++) {
      floats[8 * node + axis] = nodes.bounds[6 * node + axis];
      floats[8 * node + 4 + axis] = nodes.bounds[6 * node + 3 + axis];
    }
    integers[8 * node + 3] = ends[node];
    integers[8 * node + 7] = kindOf(nodes, node) === "leaf" ? nodes.size[node] : -1;
  }
  return list;
}
