import { z } from "zod";
import { parseOptions } from "../runtime/options.js";
import type { Workspace } from "../runtime/workspace.js";

/** What is built of a tree so far. A nested tree counts once, however many instances share it. */
export interface TreeStats {
  /** Interior nodes, leaves and pending nodes. */
  nodes: number;
  leaves: number;
  pendingNodes: number;
  /** Entries in leaves and in pending nodes. */
  references: number;
  /** References for each triangle or shape that is in a tree: 1 where nothing is duplicated. */
  duplication: number;
  /** Levels below the root. */
  depth: number;
  /** Nodes, references, shapes and pending lists. */
  bytes: number;
  /** The tree's copies of vertices, which `bytes` leaves out. */
  triangleBytes: number;
  refinedShapes: number;
  unrefinedShapes: number;
  /** The surface area heuristic's estimate of the cost of a ray that enters the root. */
  sah: number;
}

/** The ruler for `sah`: 1 and 1 by default, whatever costs the tree was built with. */
export interface ScoringCosts {
  traversalCost?: number;
  intersectionCost?: number;
}

const cost = z.number().min(0).default(1);
export const scoringCosts = { traversalCost: cost, intersectionCost: cost };
const costsSchema = z.strictObject(scoringCosts);

/** The kernel's totals, in the order of `Totals` in `kernel/survey.ts`. */
export function surveyTotals(workspace: Workspace): Float64Array {
  return workspace.view(Float64Array, workspace.kernel.survey(false), 12).slice();
}

export function statsOf(totals: Float64Array, costs: ScoringCosts): TreeStats {
  const { traversalCost, intersectionCost } = parseOptions(costsSchema, costs, "stats");
  const [nodes, leaves, pendingNodes, references, pieces, depth, bytes, triangleBytes] = totals;
  const [refinedShapes, unrefinedShapes, interiorCost, leafCost] = totals.subarray(8);
  return {
    nodes,
    leaves,
    pendingNodes,
    references,
    duplication: pieces > 0 ? references / pieces : 1,
    depth,
    bytes,
    triangleBytes,
    refinedShapes,
    unrefinedShapes,
    sah: traversalCost * interiorCost + intersectionCost * leafCost,
  };
}
