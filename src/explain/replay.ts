/** Sends a frame's rays through the real traversal again, this time watching each step. */
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { withProgress } from "../runtime/progress.js";
import type { Frame } from "../trace/render.js";
import type { Trace } from "../trace/result.js";
import { type Observer, observeRays } from "../trace/steps.js";
import type { Outline } from "./outline.js";
import { Visits } from "./visits.js";

/** Counted from the top left of a frame. */
export interface Pixel {
  x: number;
  y: number;
}

/** A rectangle of pixels, from its top left one. */
export interface Region extends Pixel {
  width: number;
  height: number;
}

export const pixelSchema = z.strictObject({ x: z.int().min(0), y: z.int().min(0) });
export const regionSchema = pixelSchema.extend({ width: z.int().min(1), height: z.int().min(1) });

const RAYS_BETWEEN_REPORTS = 4096;

export function isTrace(value: unknown): value is Trace {
  return typeof (value as Partial<Trace> | undefined)?.rays === "function";
}

export function checkTrace(traced: Trace, caller: string): void {
  if (!isTrace(traced)) {
    throw new RaycostError(`${caller} takes a frame, as in await render(tree). Is an await missing?`);
  }
}

/** The indices of the pixels in a region or, without one, of all the rays. */
export function indicesOf(traced: Trace | Frame, region?: Region): Uint32Array {
  if (!region) return new Uint32Array(traced.t.length).map((_, index) => index);
  if (!("width" in traced)) {
    throw new RaycostError("These rays come from trace(), so they have no pixels. A frame from render() has.");
  }
  const { x, y, width, height } = region;
  if (x + width > traced.width || y + height > traced.height) {
    throw new RaycostError(
      `Pixel (${x + width - 1}, ${y + height - 1}) is outside the frame, ` +
        `which runs from (0, 0) to (${traced.width - 1}, ${traced.height - 1}).`,
    );
  }
  return new Uint32Array(width * height).map(
    (_, at) => (y + Math.floor(at / width)) * traced.width + x + (at % width),
  );
}

export interface Watcher {
  /** Follows each step, as `Observer.onStep` does, once `visits` has taken it in. */
  onStep?(kind: number, key: number, triangle: number, distance: number, visits: Visits): void;
  /** `ray` is its eight floats. */
  onRayEnd(visits: Visits, ray: () => Float32Array): void;
}

/** `outline` is that of the trace's tree, or of a finished copy. */
export async function replay(
  traced: Trace,
  indices: Uint32Array,
  outline: Outline,
  watcher: Watcher,
): Promise<void> {
  const all = traced.rays();
  const rays = indices.length === traced.t.length ? all : new Float32Array(8 * indices.length);
  if (rays !== all) indices.forEach((index, at) => rays.set(all.subarray(8 * index, 8 * index + 8), 8 * at));

  const visits = new Visits(outline);
  await withProgress({ label: "Following rays", unit: "rays", total: indices.length }, (report) => {
    const observer: Observer = {
      onStep(kind, key, triangle, distance) {
        visits.add(kind, key, triangle, distance);
        watcher.onStep?.(kind, key, triangle, distance, visits);
      },
      onRayEnd(at) {
        checkSameTests(traced, indices[at], visits.tests);
        watcher.onRayEnd(visits, () => rays.slice(8 * at, 8 * at + 8));
        visits.clear();
        if (at % RAYS_BETWEEN_REPORTS === 0) report(at);
      },
    };
    return observeRays(outline.tree, rays, { query: traced.query, earlyExit: traced.earlyExit }, observer);
  });
}

function checkSameTests(traced: Trace, index: number, tests: number): void {
  if (tests === traced.tests[index]) return;
  throw new RaycostError(
    `Ray ${index} made ${traced.tests[index]} tests when it was traced, and makes ${tests} now. ` +
      "Have the rays or the counters been changed since?",
  );
}
