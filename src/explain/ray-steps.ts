/** One ray's way through a tree. */
import type { Table } from "apache-arrow";
import { maxIndex } from "d3-array";
import { z } from "zod";
import { parseOptions } from "../runtime/options.js";
import type { Frame } from "../trace/render.js";
import type { Trace } from "../trace/result.js";
import { stepKinds } from "../trace/steps.js";
import { arrowTable, columnsOf } from "./columns.js";
import { type Outline, outlineOf } from "./outline.js";
import {
  type Pixel,
  pixelSchema,
  replay,
  requireFrame,
  requireTrace,
  type Selection,
  selectRays,
} from "./replay.js";
import type { Visit, Visits } from "./visits.js";

/** A pixel of a frame, or an index into the columns of a frame or a trace. */
export type RayChoice = Pixel | number;

export interface Step {
  /** 0, and then 1, 2 and so on for the later rays of a path. */
  ray: number;
  step: number;
  kind: (typeof stepKinds)[number];
  /** A row of `nodeTable`. For a triangle, the leaf that holds it. */
  node: number;
  /** Counted from the root of the scene's tree, through nested ones. */
  depth: number;
  /** -1 and null in any step but a triangle's. */
  triangle: number;
  object: string | null;
  outcome: "entered" | "skipped" | "missed" | "hit" | "found a hit" | "in vain";
  distance: number;
  /** The instance's node that the step is inside, or -1. */
  instance: number;
}

export interface Journey {
  outline: Outline;
  pixel?: Pixel;
  /** Eight floats each. */
  rays: Float32Array;
  steps: Step[];
}

/** The pixel whose ray made the most tests. Of equals, the first. */
export function hottestPixel(frame: Frame): Pixel {
  requireFrame(frame, "hottestPixel");
  return pixelAt(frame, maxIndex(frame.tests));
}

function pixelAt({ width }: Frame, index: number): Pixel {
  return { x: index % width, y: Math.floor(index / width) };
}

function select(traced: Trace | Frame, choice: RayChoice, caller: string): Selection & { pixel?: Pixel } {
  if (typeof choice !== "number") {
    const pixel = parseOptions(pixelSchema, choice, caller);
    requireFrame(traced, `${caller} with { x, y }`);
    return { pixel, ...selectRays(traced, { ...pixel, width: 1, height: 1 }) };
  }
  parseOptions(z.object({ index: z.int().min(0).lt(traced.t.length) }), { index: choice }, caller);
  if ("raySet" in traced) return select(traced, pixelAt(traced, choice), caller);
  return { rays: traced.rays().slice(8 * choice, 8 * choice + 8), tests: traced.tests[choice] };
}

/** A step as it happens. Its outcome is known only when the ray has ended. */
interface Sighting extends Pick<Step, "kind" | "node" | "triangle" | "distance"> {
  visit: Visit | undefined;
}

function describe(sightings: readonly Sighting[], visits: Visits, outline: Outline, ray: number): Step[] {
  const places = new Map<Visit | undefined, { depth: number; instance: number; entered: Set<number> }>();
  const outside = { depth: -1, instance: -1, entered: new Set<number>() };
  for (const visit of visits.list.slice(0, visits.count)) {
    const from = places.get(visit.parent) ?? outside;
    from.entered.add(visit.node);
    const instance = outline.kindOf(visit.node) === "instance" ? visit.node : from.instance;
    places.set(visit, { depth: from.depth + 1, instance, entered: new Set() });
  }

  return sightings.map(({ visit, ...sighting }, step): Step => {
    const { kind, node, triangle, distance } = sighting;
    // The box of an instance is tested from outside it.
    const place = places.get(kind === "box" && visit?.node === node ? visit.parent : visit) ?? outside;
    let outcome: Step["outcome"] = visit?.inVain ? "in vain" : "found a hit";
    if (kind === "triangle") outcome = Number.isNaN(distance) ? "missed" : "hit";
    if (kind === "box")
      outcome = place.entered.has(node) ? "entered" : Number.isNaN(distance) ? "missed" : "skipped";
    const object = kind === "triangle" ? outline.tree.scene.objectOf(triangle) : null;
    const depth = kind === "box" ? place.depth + 1 : place.depth;
    return { ...sighting, ray, step, depth, object, outcome, instance: place.instance };
  });
}

export async function followRay(traced: Trace, choice: RayChoice, caller: string): Promise<Journey> {
  requireTrace(traced, caller);
  const selection = select(traced, choice, caller);
  const outline = await outlineOf(traced.tree);
  const steps: Step[][] = [];
  const sightings: Sighting[] = [];
  await replay(traced, selection, outline, {
    onStep(code, key, triangle, distance, { current: visit }) {
      const kind = stepKinds[code];
      if (kind === "triangle") sightings.push({ kind, node: visit?.node ?? 0, triangle, distance, visit });
      else sightings.push({ kind, node: outline.nodeOf(key), triangle: -1, distance, visit });
    },
    onRayEnd(visits, ray) {
      steps.push(describe(sightings.splice(0), visits, outline, ray));
    },
  });
  return { outline, pixel: selection.pixel, rays: selection.rays, steps: steps.flat() };
}

/** The boxes, planes and triangles that one ray tested and the nodes that it entered, in order, with outcomes. */
export async function raySteps(traced: Frame | Trace, ray: RayChoice): Promise<Table> {
  const { steps } = await followRay(traced, ray, "raySteps");
  return arrowTable(
    columnsOf(steps, {
      ...("kind" in traced && traced.kind === "path" && { ray: "number" }),
      step: "number",
      kind: "text",
      node: "number",
      depth: "number",
      triangle: "number",
      object: "text",
      outcome: "text",
      distance: "number",
    }),
  );
}
