/** The lines in the scene that stand for a ray and its steps. */
import { median, quantile } from "d3-array";
import type { Journey, Step } from "../../explain/ray-steps.js";
import {
  add,
  dot,
  length,
  mix,
  normalize,
  subtract,
  times,
  type Vector,
  vertexAt,
} from "../../scene/vector.js";
import { formatNumber } from "../format.js";
import type { Segment } from "../overlay.js";
import type { Overlay } from "../picture.js";
import { lineWeight, nodeEdges, triangleEdges } from "./backdrop.js";

/** Brute force tests every triangle, and more than this many of one kind would be a blot. */
const MAX_DRAWN = 5000;

export interface Layer {
  label: string;
  segments: Segment[];
  style: Omit<Overlay, "lines"> & { stroke: string };
}

/** From a ray's start to its hit, or else to its end or to the far side of the scene. */
export function segmentOf({ outline, rays, steps }: Journey, ray: number): Segment {
  const floats = rays.subarray(8 * ray);
  const [origin, direction] = [vertexAt(floats, 0), vertexAt(floats.subarray(4), 0)];
  const { min, max } = outline.tree.scene.bounds();
  const farSide = length(subtract(mix(min, max, 0.5), origin)) + length(subtract(max, min)) / 2;
  const limit = (Number.isFinite(farSide) && farSide > 0 ? farSide : 1) / length(direction);
  const hits = steps.filter((step) => step.ray === ray && step.outcome === "hit");
  const start = Math.min(Math.max(floats[3], -limit), limit);
  const end = hits.reduce((least, hit) => Math.min(least, hit.distance), Math.min(floats[7], limit));
  // A ray with no length still has a direction to look along.
  const shown = end > start ? end : start + limit / 100;
  return [add(origin, times(direction, start)), add(origin, times(direction, shown))];
}

function edgesOf({ outline }: Journey, { kind, node, instance, triangle }: Step): Segment[] {
  if (kind === "triangle") return triangleEdges(outline.tree.scene, triangle);
  return nodeEdges(outline.boundsOf(node), outline.nodes.instances.get(instance)?.transform);
}

export function layersOf(journey: Journey): Layer[] {
  function layer(name: string, style: Layer["style"], belongs: (step: Step) => boolean): Layer[] {
    const steps = journey.steps.filter(belongs);
    const drawn = steps.slice(0, MAX_DRAWN);
    const label = `${name}: ${formatNumber(steps.length)}${steps.length > MAX_DRAWN ? ` (${formatNumber(MAX_DRAWN)} drawn)` : ""}`;
    const segments = drawn.flatMap((step) => edgesOf(journey, step));
    return steps.length > 0
      ? [{ label, segments, style: { ...lineWeight(3 * drawn.length), ...style } }]
      : [];
  }
  const faint = { stroke: "#7a8ba3", strokeWidth: 0.5, opacity: 0.6 };
  const bold = { stroke: "#00a152", strokeWidth: 2.5, opacity: 1 };
  return [
    layer("Interior nodes entered", faint, ({ kind }) => kind === "interior" || kind === "plane"),
    layer("Leaves entered", { stroke: "#1f6fe0" }, ({ kind }) => kind === "leaf"),
    layer(
      "Triangles missed",
      { stroke: "#e8431f" },
      ({ kind, outcome }) => kind === "triangle" && outcome === "missed",
    ),
    layer("Triangles hit", bold, ({ outcome }) => outcome === "hit"),
  ].flat();
}

/** The part of a segment inside the scene's box, or all of it if that part is next to nothing. */
export function withinScene({ outline }: Journey, segment: Segment): Segment {
  const { min, max } = outline.tree.scene.bounds();
  const [from, to] = segment;
  let [enter, leave] = [0, 1];
  for (const axis of [0, 1, 2].filter((each) => from[each] !== to[each])) {
    const shares = [min, max].map((corner) => (corner[axis] - from[axis]) / (to[axis] - from[axis]));
    enter = Math.max(enter, Math.min(...shares));
    leave = Math.min(leave, Math.max(...shares));
  }
  return leave - enter > 1e-4 ? [mix(from, to, enter), mix(from, to, leave)] : segment;
}

/** The corners of the leaves that were entered. */
export function leafCorners(journey: Journey): Vector[] {
  const leaves = journey.steps.filter(({ kind }) => kind === "leaf").slice(0, MAX_DRAWN);
  return leaves.flatMap((step) => edgesOf(journey, step).flat());
}

/** The stretch of the first ray where most of its leaves are, if that is too small to see in the whole. */
export function busyStretch(journey: Journey, [from, to]: Segment): Segment | undefined {
  const along = normalize(subtract(to, from));
  const leaves = journey.steps.filter(({ ray, kind }) => ray === 0 && kind === "leaf");
  const spans = leaves.slice(0, MAX_DRAWN).map((step) => {
    const places = edgesOf(journey, step)
      .flat()
      .map((corner) => dot(subtract(corner, from), along));
    const [first, last] = [Math.min(...places), Math.max(...places)];
    return { middle: (first + last) / 2, length: last - first };
  });
  const [early, middle, late] = [0.3, 0.5, 0.7].map(
    (share) => quantile(spans, share, (span) => span.middle) ?? 0,
  );
  const half = Math.max(middle - early, late - middle) + 2 * (median(spans, (span) => span.length) ?? 0);
  const whole = length(subtract(to, from));
  if (spans.length < 3 || half > whole / 6 || half < whole * 1e-4) return undefined;
  return [add(from, times(along, middle - half)), add(from, times(along, middle + half))];
}
