/** Sends a frame's rays through the real traversal again, this time watching each step. */
import { range, sum } from "d3-array";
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

export function requireTrace(traced: Trace, caller: string): void {
  if (!isTrace(traced)) {
    throw new RaycostError(`${caller} takes a frame, as in await render(tree). Is an await missing?`);
  }
}

export function requireFrame(traced: Trace, caller: string): asserts traced is Frame {
  requireTrace(traced, caller);
  if (!("raySet" in traced)) {
    throw new RaycostError(
      `${caller} needs pixels, which a frame from render() has and the result of trace() has not.`,
    );
  }
}

/** Some rays, eight floats each, and the tests that they made when they were traced. */
export interface Selection {
  rays: Float32Array;
  tests: number;
}

/** All the rays, or those of a region's pixels. A pixel may have no ray, or a whole path of them. */
export function selectRays(traced: Trace | Frame, region?: Region): Selection {
  if (!region)
    return { rays: "raySet" in traced ? traced.raySet().rays : traced.rays(), tests: sum(traced.tests) };
  requireFrame(traced, "A region");
  const [right, bottom] = [region.x + region.width, region.y + region.height];
  const { width, height, tests } = traced;
  if (right > width || bottom > height) {
    throw new RaycostError(
      `Pixel (${right - 1}, ${bottom - 1}) is outside the frame, which runs from (0, 0) to (${width - 1}, ${height - 1}).`,
    );
  }
  const isInside = (pixel: number): boolean =>
    pixel >= region.y * width && pixel < bottom * width && pixel % width >= region.x && pixel % width < right;
  const { rays: all, pixels } = traced.raySet();
  const chosen: number[] = [];
  for (let ray = 0; ray < pixels.length; ray++) if (isInside(pixels[ray])) chosen.push(ray);
  const rays = new Float32Array(8 * chosen.length);
  chosen.forEach((ray, at) => rays.set(all.subarray(8 * ray, 8 * ray + 8), 8 * at));
  const rowTests = (y: number): number => sum(tests.subarray(y * width + region.x, y * width + right));
  return { rays, tests: sum(range(region.y, bottom), rowTests) };
}

export interface Watcher {
  /** Follows each step, as `Observer.onStep` does, once `visits` has taken it in. */
  onStep?(kind: number, key: number, triangle: number, distance: number, visits: Visits): void;
  onRayEnd(visits: Visits, ray: number): void;
}

/** `outline` is that of the trace's tree, or of a finished copy. */
export async function replay(
  { query, earlyExit }: Trace,
  selection: Selection,
  outline: Outline,
  watcher: Watcher,
): Promise<void> {
  const visits = new Visits(outline);
  let tests = 0;
  await withProgress(
    { label: "Following rays", unit: "rays", total: selection.rays.length / 8 },
    (report) => {
      const observer: Observer = {
        onStep(kind, key, triangle, distance) {
          visits.add(kind, key, triangle, distance);
          watcher.onStep?.(kind, key, triangle, distance, visits);
        },
        onRayEnd(ray) {
          watcher.onRayEnd(visits, ray);
          tests += visits.tests;
          visits.clear();
          if (ray % RAYS_BETWEEN_REPORTS === 0) report(ray);
        },
      };
      return observeRays(outline.tree, selection.rays, { query, earlyExit }, observer);
    },
  );
  if (tests !== selection.tests) {
    throw new RaycostError(
      `These rays made ${selection.tests} tests when they were traced, and make ${tests} now. ` +
        "Have the rays or the counters been changed since?",
    );
  }
}
