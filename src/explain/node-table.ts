import type { Table } from "apache-arrow";
import { nodeKinds } from "../tree/nodes.js";
import type { Trace } from "../trace/result.js";
import { requireTree, type Tree } from "../tree/tree.js";
import { surfaceArea } from "./boxes.js";
import { arrowTable } from "./columns.js";
import { type Outline, outlineOf } from "./outline.js";
import { isTrace, replay, selectRays } from "./replay.js";

const corners = ["minX", "minY", "minZ", "maxX", "maxY", "maxZ"];

async function countVisits(traced: Trace, outline: Outline): Promise<Record<string, Float64Array>> {
  const visits = new Float64Array(outline.nodes.count);
  const visitsInVain = new Float64Array(outline.nodes.count);
  await replay(traced, selectRays(traced), outline, {
    onRayEnd({ list, count }) {
      for (let index = 0; index < count; index++) {
        visits[list[index].node]++;
        if (list[index].inVain) visitsInVain[list[index].node]++;
      }
    },
  });
  return { visits, visitsInVain };
}

/** The nodes that are built so far, in depth-first order. Given a frame, it adds how often its rays entered each. */
export async function nodeTable(source: Tree | Trace): Promise<Table> {
  const tree = isTrace(source) ? source.tree : source;
  requireTree(tree, "nodeTable");
  const outline = await outlineOf(tree);
  const { count, parent, depth, kind, size, bounds, axis, split } = outline.nodes;
  const floats = new Float32Array(count);
  return arrowTable({
    node: parent.map((_, node) => node),
    parent: parent.slice(),
    depth: depth.slice(),
    kind: { codes: new Int32Array(kind), names: nodeKinds },
    size: size.slice(),
    ...(isTrace(source) && (await countVisits(source, outline))),
    area: new Float64Array(count).map((_, node) => surfaceArea(outline.boundsOf(node))),
    ...(tree.family === "kd" && {
      axis: { codes: new Int32Array(axis), names: ["x", "y", "z"] },
      split: split.slice(),
    }),
    ...Object.fromEntries(corners.map((name, at) => [name, floats.map((_, node) => bounds[6 * node + at])])),
  });
}
