/** One ray's way through a tree. */
import type { Table } from "apache-arrow";
import { z } from "zod";
import { parseOptions } from "../runtime/options.js";
import type { Frame } from "../trace/render.js";
import type { Trace } from "../trace/result.js";
import { stepKinds } from "../trace/steps.js";
import { arrowTable, columnsOf } from "./columns.js";
import { type Outline, outlineOf } from "./outline.js";
import { checkTrace, indicesOf, type Pixel, pixelSchema, replay } from "./replay.js";
import type { Visit, Visits } from "./visits.js";

/** A pixel of a frame, or the index of a ray. */
export type RayChoice = Pixel | number;

export interface Step {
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
  index: number;
  /** Origin, tMin, direction, tMax. */
  ray: Float32Array;
  steps: Step[];
}

/** The pixel whose ray made the most tests. Of equals, the first. */
export function hottestPixel(frame: Frame): Pixel {
  checkTrace(frame, "hottestPixel");
  indicesOf(frame, { x: 0, y: 0, width: 1, height: 1 });
  const index = frame.tests.reduce((best, tests, at, all) => (tests > all[best] ? at : best), 0);
  return { x: index % frame.width, y: Math.floor(index / frame.width) };
}

function indexOf(traced: Trace, choice: RayChoice, caller: string): number {
  if (typeof choice !== "number") {
    return indicesOf(traced, { ...parseOptions(pixelSchema, choice, caller), width: 1, height: 1 })[0];
  }
  const ray = z.int().min(0).lt(traced.t.length);
  return parseOptions(z.object({ ray }), { ray: choice }, caller).ray;
}

/** A step as it happens. Its outcome is known only when the ray has ended. */
interface Sighting extends Pick<Step, "kind" | "node" | "triangle" | "distance"> {
  visit: Visit | undefined;
}

function describe(sightings: readonly Sighting[], visits: Visits, outline: Outline): Step[] {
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
    if (kind === "box") outcome = place.entered.has(node) ? "entered" : Number.isNaN(distance) ? "missed" : "skipped";
    const object = kind === "triangle" ? outline.tree.scene.objectOf(triangle) : null;
    const depth = kind === "box" ? place.depth + 1 : place.depth;
    return { ...sighting, step, depth, object, outcome, instance: place.instance };
  });
}

export async function followRay(traced: Trace, choice: RayChoice, caller: string): Promise<Journey> {
  checkTrace(traced, caller);
  const index = indexOf(traced, choice, caller);
  const outline = await outlineOf(traced.tree);
  const journey: Journey = { outline, index, ray: new Float32Array(8), steps: [] };
  const sightings: Sighting[] = [];
  await replay(traced, Uint32Array.of(index), outline, {
    onStep(code, key, triangle, distance, { current: visit }) {
      const kind = stepKinds[code];
      if (kind === "triangle") sightings.push({ kind, node: visit?.node ?? 0, triangle, distance, visit });
      else sightings.push({ kind, node: outline.nodeOf(key), triangle: -1, distance, visit });
    },
    onRayEnd(visits, ray) {
      journey.steps = describe(sightings, visits, outline);
      journey.ray = ray();
    },
  });
  return journey;
}

/** The boxes, planes and triangles that one ray tested and the nodes that it entered, in order, with outcomes. */
export async function raySteps(traced: Frame | Trace, ray: RayChoice): Promise<Table> {
  const { steps } = await followRay(traced, ray, "raySteps");
  return arrowTable(
    columnsOf(steps, {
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
