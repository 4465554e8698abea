/** Draws a tree's boxes or cells over the shaded view. */
import { z } from "zod";
import { type Outline, outlineOf } from "../../explain/outline.js";
import { requireFrame } from "../../explain/replay.js";
import { RaycostError } from "../../runtime/errors.js";
import { parseOptions } from "../../runtime/options.js";
import type { Matrix } from "../../scene/transform.js";
import type { Frame } from "../../trace/render.js";
import type { Figure } from "../figure.js";
import { formatNumber } from "../format.js";
import { formatCount } from "./count.js";
import { type PanelOptions, panelOptions } from "../heatmap.js";
import { pictureFigure } from "../layout.js";
import { projectSegments } from "../overlay.js";
import { backdrop, lineWeight, nodeEdges } from "./backdrop.js";

export interface NodePictureOptions extends PanelOptions {
  /** One depth or up to six, counted from the root and on through nested trees. 4 by default. */
  depth?: number | readonly number[];
}

const COLORS = ["#1f6fe0", "#f08c00", "#00a152", "#8a3ffc", "#00a9b8", "#7a4a1e"];
const PENDING = "#e6005c";
const MAX_BOXES = 20_000;

const level = z.int().min(0);
const schema = z.strictObject({
  depth: z
    .union(
      [level, z.array(level).min(1).max(COLORS.length)],
      `Expected a whole number, or a list of up to ${COLORS.length}`,
    )
    .default(4),
  ...panelOptions.shape,
});

interface Placed {
  node: number;
  /** Of the instance that the node is in. */
  transform?: Matrix;
}

/** The nodes one level down. A nested tree that several cells hold is taken once. */
function descend(
  outline: Outline,
  level: readonly Placed[],
  taken: Map<Matrix | undefined, Set<number>>,
): Placed[] {
  return level.flatMap((placed) => {
    const transform = outline.nodes.instances.get(placed.node)?.transform ?? placed.transform;
    const known = taken.get(transform) ?? new Set();
    taken.set(transform, known);
    const children = outline.childrenOf(placed.node).filter((node) => !known.has(node) && known.add(node));
    return children.map((node) => ({ node, transform }));
  });
}

/** The nodes at the chosen depths. Those that are pending or unrefined, there or above, are dashed. */
export async function nodePicture(frame: Frame, options: NodePictureOptions = {}): Promise<Figure> {
  requireFrame(frame, "nodePicture");
  const { depth, title, note, panelWidth } = parseOptions(schema, options, "nodePicture");
  const depths = [...new Set([depth].flat())].sort((a, b) => a - b);
  const outline = await outlineOf(frame.tree);
  const isPending = ({ node }: Placed): boolean => ["pending", "unrefined"].includes(outline.kindOf(node));

  const built = new Map(depths.map((each) => [each, [] as Placed[]]));
  const pending: Placed[] = [];
  const taken = new Map<Matrix | undefined, Set<number>>();
  let level: Placed[] = [{ node: 0 }];
  for (
    let at = 0;
    level.length > 0 && at <= Math.max(...depths);
    level = descend(outline, level, taken), at++
  ) {
    if (level.length > MAX_BOXES) {
      throw new RaycostError(
        `Depth ${at} has ${formatNumber(level.length)} nodes, and a picture takes at most ` +
          `${formatNumber(MAX_BOXES)} at one depth. Choose depths up to ${at - 1}.`,
      );
    }
    for (const placed of level) (isPending(placed) ? pending : built.get(at))?.push(placed);
  }

  const noun = frame.tree.family === "kd" ? "cell" : "node";
  const layers = [...built].map(([at, nodes], index) => ({
    nodes,
    label: `Depth ${at}: ${formatCount(nodes.length, noun)}`,
    style: { stroke: COLORS[index], dash: [] as number[] },
  }));
  if (pending.length > 0) {
    const label = `Not built yet (dashed): ${formatNumber(pending.length)}`;
    layers.unshift({ nodes: pending, label, style: { stroke: PENDING, dash: [4, 3] } });
  }
  const overlays = layers.toReversed().map(({ nodes, style }) => {
    const edges = nodes.flatMap(({ node, transform }) => nodeEdges(outline.boundsOf(node), transform));
    return { lines: projectSegments(frame, edges), ...lineWeight(nodes.length), ...style };
  });
  const legend = layers.map(({ label, style }) => ({ label, color: style.stroke }));
  return pictureFigure({ ...(await backdrop(frame)), overlays, legend, title, note }, { panelWidth });
}
