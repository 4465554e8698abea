/** Draws one ray's steps over the scene. */
import { range } from "d3-array";
import { followRay, type Journey, type RayChoice, type Step } from "../../explain/ray-steps.js";
import type { Pixel } from "../../explain/replay.js";
import { RaycostError } from "../../runtime/errors.js";
import { parseOptions } from "../../runtime/options.js";
import { add, length, mix, subtract, times, vertexAt } from "../../scene/vector.js";
import type { Frame } from "../../trace/render.js";
import type { Trace } from "../../trace/result.js";
import { Figure } from "../figure.js";
import { formatCount } from "./count.js";
import { type PanelOptions, panelOptions } from "../heatmap.js";
import { layOut } from "../layout.js";
import { projectSegments, type Segment } from "../overlay.js";
import type { Overlay, Picture } from "../picture.js";
import { backdrop, lineWeight, nodeEdges, triangleEdges } from "./backdrop.js";
import { cutaway } from "./cutaway.js";

/** Brute force tests every triangle, and more than this many of one kind would be a blot. */
const MAX_DRAWN = 5000;
const SIDE_VIEW = { width: 400, height: 300 };
const INK = "#111111";

interface Layer {
  label: string;
  color: string;
  count: number;
  segments: Segment[];
  style: Omit<Overlay, "lines">;
}

/** From its start to its hit, or else to its end or to the far side of the scene. */
function segmentOf({ outline, rays, steps }: Journey, ray: number): Segment {
  const floats = rays.subarray(8 * ray);
  const [origin, direction] = [vertexAt(floats, 0), vertexAt(floats.subarray(4), 0)];
  const { min, max } = outline.tree.scene.bounds();
  const farSide = length(subtract(mix(min, max, 0.5), origin)) + length(subtract(max, min)) / 2 || 1;
  const hits = steps.filter((step) => step.ray === ray && step.outcome === "hit");
  const limit = farSide / length(direction);
  const start = Math.max(floats[3], -limit);
  const end = hits.reduce((least, hit) => Math.min(least, hit.distance), Math.min(floats[7], limit));
  // A ray with no length still has a direction to look along.
  return [add(origin, times(direction, start)), add(origin, times(direction, end > start ? end : start + limit / 100))];
}

function layersOf({ outline, steps }: Journey): Layer[] {
  const boxOf = ({ node, instance }: Step): Segment[] =>
    nodeEdges(outline.boundsOf(node), outline.nodes.instances.get(instance)?.transform);
  const triangleOf = ({ triangle }: Step): Segment[] => triangleEdges(outline.tree.scene, triangle);
  function layer(label: string, color: string, chosen: Step[], draw: (step: Step) => Segment[], style = {}): Layer {
    const drawn = chosen.slice(0, MAX_DRAWN);
    const segments = drawn.flatMap(draw);
    return { label, color, count: chosen.length, segments, style: { ...lineWeight(3 * drawn.length), ...style } };
  }
  const ofKind = (...kinds: string[]): Step[] => steps.filter((step) => kinds.includes(step.kind));
  const triangles = (outcome: string): Step[] => ofKind("triangle").filter((step) => step.outcome === outcome);
  return [
    layer("Interior nodes entered", "#7a8ba3", ofKind("interior", "plane"), boxOf, { strokeWidth: 0.5, opacity: 0.6 }),
    layer("Leaves entered", "#1f6fe0", ofKind("leaf"), boxOf),
    layer("Triangle tests that missed", "#e8431f", triangles("missed"), triangleOf),
    layer("Triangle tests that hit", "#00a152", triangles("hit"), triangleOf, { strokeWidth: 2.5, opacity: 1 }),
  ].filter(({ count }) => count > 0);
}

function withHalo(lines: number[][]): Overlay[] {
  return [
    { lines, stroke: "#ffffff", strokeWidth: 4 },
    { lines, stroke: INK, strokeWidth: 1.6 },
  ];
}

function ring(x: number, y: number, radius: number): number[] {
  return range(25).flatMap((at) => [x + radius * Math.cos((at * Math.PI) / 12), y + radius * Math.sin((at * Math.PI) / 12)]);
}

async function drawOver(view: Frame, layers: readonly Layer[], path: readonly Segment[], title: string, pixel?: Pixel): Promise<Picture> {
  const lines = projectSegments(view, path);
  const radius = view.width / 45;
  const marks = pixel ? [ring(pixel.x + 0.5, pixel.y + 0.5, radius)] : lines.slice(0, 1).map(([x, y]) => ring(x, y, radius / 3));
  const overlays = layers.map(({ color, segments, style }) => ({ lines: projectSegments(view, segments), stroke: color, ...style }));
  const legend = layers.map(({ label, color, count }) => ({
    color,
    label: `${label}: ${count.toLocaleString("en-US")}${count > MAX_DRAWN ? ` (the first ${MAX_DRAWN} are drawn)` : ""}`,
  }));
  return { ...(await backdrop(view)), overlays: [...overlays, ...withHalo([...lines, ...marks])], legend, title };
}

/** The nodes that one ray entered and the triangles that it tested: from the frame's camera, and from the side. */
export async function rayPicture(traced: Frame | Trace, ray: RayChoice, options: PanelOptions = {}): Promise<Figure> {
  const { title, note, panelWidth } = parseOptions(panelOptions, options, "rayPicture");
  const journey = await followRay(traced, ray, "rayPicture");
  const { pixel, steps, rays } = journey;
  const name = pixel ? `Pixel (${pixel.x}, ${pixel.y})` : `Ray ${ray}`;
  if (rays.length === 0) throw new RaycostError(`${name} has no ray to draw: the camera sees nothing there.`);

  const path = range(rays.length / 8).map((index) => segmentOf(journey, index));
  const layers = layersOf(journey);
  const frame = "camera" in traced ? traced : undefined;
  const { width, height } = frame ?? SIDE_VIEW;
  const size = { width: SIDE_VIEW.width, height: Math.max(1, Math.min(800, Math.round((SIDE_VIEW.width * height) / width))) };
  const { camera = traced.tree.scene.camera() } = frame ?? {};
  const side = await cutaway(traced.tree, path[0], path.slice(1), camera.up, size);
  const panels = [
    ...(frame ? [await drawOver(frame, layers, path, "From the camera", pixel)] : []),
    await drawOver(side, layers, path, "From the side, cut open: the ray starts at the ring"),
  ];
  const tests = steps.filter(({ kind }) => kind !== "interior" && kind !== "leaf").length;
  const description = title ?? `${name}: ${formatCount(tests, "test")}`;
  return new Figure({ description, draw: layOut([panels], { title: description, caption: note, panelWidth }) });
}
