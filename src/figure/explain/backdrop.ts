/** Shaded views to draw on, and the lines that are drawn. */
import type { Box } from "../../scene/box.js";
import type { Scene } from "../../scene/scene.js";
import { type Matrix, transformPoint } from "../../scene/transform.js";
import { vertexAt } from "../../scene/vector.js";
import { type Frame, type RenderOptions, render } from "../../trace/render.js";
import { buildTree } from "../../tree/build.js";
import type { Tree } from "../../tree/tree.js";
import { boxEdges, type Segment } from "../overlay.js";
import type { Picture } from "../picture.js";
import { shadedPicture } from "../shaded.js";

/** A frame only to look at. A lazy tree must not grow for it, and brute force would take too long. */
export async function renderAside(tree: Tree, options: RenderOptions): Promise<Frame> {
  if (!tree.mayGrow && tree.options.builder !== "none") return render(tree, options);
  const quick = await buildTree(tree.scene, { lazyDepth: 0, lazyRefinement: tree.options.lazyRefinement });
  return render(quick, options).finally(() => quick.dispose());
}

/** What a frame's camera sees. For any rays but primary ones, that takes a frame of its own. */
export async function primaryFrame(frame: Frame): Promise<Frame> {
  if (frame.kind === "primary" && frame.query === "closest") return frame;
  const { width, height, camera } = frame;
  return renderAside(frame.tree, { width, height, camera });
}

/** Without tints, so that all the colour is in what is drawn over it. */
export async function backdrop(frame: Frame): Promise<Picture> {
  return { ...shadedPicture(await primaryFrame(frame), { tint: "none" }), legend: undefined };
}

export function triangleEdges(scene: Scene, triangle: number): Segment[] {
  const corners = scene.triangle(triangle);
  return [0, 1, 2].map((corner) => [vertexAt(corners, corner), vertexAt(corners, (corner + 1) % 3)]);
}

/** The edges of a node's box. Within an instance, `transform` takes them to the world. */
export function nodeEdges(bounds: Box, transform?: Matrix): Segment[] {
  const edges = boxEdges(vertexAt(bounds, 0), vertexAt(bounds, 1));
  return transform
    ? edges.map(([from, to]) => [transformPoint(transform, from), transformPoint(transform, to)])
    : edges;
}

/** Many lines are drawn fainter and thinner, so that the scene shows through them. */
export function lineWeight(count: number): { strokeWidth: number; opacity: number } {
  const crowding = Math.min(1, Math.max(0, Math.log10(count / 30) / 2.5));
  return { strokeWidth: 1.3 - 0.8 * crowding, opacity: 0.95 - 0.35 * crowding };
}
