/** Proves from a tree's nodes alone that no ray can miss a triangle in it. */
import { z } from "zod";
import { interruptible } from "../runtime/interrupt.js";
import { MAX_DEPTH } from "../runtime/kernel.js";
import { parseOptions } from "../runtime/options.js";
import { type WorkOptions, workOptions } from "../runtime/pool.js";
import { withProgress } from "../runtime/progress.js";
import type { TreeNodes } from "../tree/nodes.js";
import { requireTree, type Tree } from "../tree/tree.js";
import { Coverage, invalid } from "./coverage.js";
import { contains } from "./cover.js";
import { boxOf, kindOf } from "./walk.js";

const schema = z.strictObject({ signal: workOptions.signal });

/**
 * Throws an error that names the first fault, with nodes numbered as in `tree.nodes()`.
 * Of a lazy tree it checks what is built so far, and builds nothing.
 */
export async function validateTree(tree: Tree, options: Pick<WorkOptions, "signal"> = {}): Promise<void> {
  requireTree(tree, "validateTree");
  const validate = async (signal: AbortSignal): Promise<void> => {
    const nodes = await tree.nodes();
    checkNodes(tree, nodes);
    await new Coverage(tree.scene, nodes, signal).check();
    checkDuplication(tree);
  };
  await interruptible(
    (signal) => withProgress({ label: "Validating", unit: "nodes", total: 0 }, () => validate(signal)),
    parseOptions(schema, options, "validateTree").signal,
  );
}

function checkNodes({ scene, family, options }: Tree, nodes: TreeNodes): void {
  const { arity = 2 } = options;
  for (let node = 0; node < nodes.count; node++) {
    const [kind, size, parent] = [kindOf(nodes, node), nodes.size[node], nodes.parent[node]];
    if (nodes.depth[node] > MAX_DEPTH) throw invalid(`node ${node} is below level ${MAX_DEPTH}`);
    if (kind === "interior" && (size < 2 || size > arity)) {
      throw invalid(`node ${node} has ${size} children, at arity ${arity}`);
    }
    if (kind.endsWith("leaf") && size === 0 && family === "bvh" && scene.triangleCount > 0) {
      throw invalid(`leaf ${node} is empty`);
    }
    const box = boxOf(nodes, node);
    if (!box.every(Number.isFinite) || box[0] > box[3] || box[1] > box[4] || box[2] > box[5]) {
      const cause = family === "kd" && parent >= 0 ? `: the plane of node ${parent} is outside its cell` : "";
      throw invalid(`node ${node} has the box (${box.join(", ")})${cause}`);
    }
    if (parent >= 0 && !contains(nodes.bounds, parent, box)) {
      const fault = family === "kd" ? "plane is outside its cell" : `box does not contain its child ${node}`;
      throw invalid(`node ${parent}'s ${fault}`);
    }
  }
}

function checkDuplication(tree: Tree): void {
  const { duplicationBudget, imported } = tree.options;
  const { duplication } = tree.stats();
  if (imported || duplicationBudget !== undefined || duplication === 1) return;
  throw invalid(`it has ${duplication} references for each triangle, and its builder splits none`);
}
