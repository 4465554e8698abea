import { isFloat32Array } from "node:util/types";
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { parseOptions } from "../runtime/options.js";
import { requireTree, type Tree } from "../tree/tree.js";
import { checkRayCount, type RaySource, type TraceOptions, traceOptions, traceSource } from "./batches.js";
import type { RaySet } from "./ray-sets.js";
import type { Trace } from "./result.js";

const schema = z.strictObject(traceOptions);

/** About this many of a caller's rays are watched for changes. */
const WATCHED_RAYS = 256;

/**
 * Traces a set from `makeRays`, or rays of eight floats each: origin, tMin, a direction of any length, tMax.
 * The rays are not copied, so leave them as they are until the promise settles.
 */
export async function trace(
  tree: Tree,
  rays: Float32Array | RaySet,
  options: TraceOptions = {},
): Promise<Trace> {
  requireTree(tree, "trace");
  const settings = parseOptions(schema, options, "trace");
  if (!isRaySet(rays)) return traceSource(tree, arraySource(rays), settings);
  const query = options.query ?? parseOptions(schema, { query: rays.query }, "ray set").query;
  return traceSource(tree, arraySource(rays.rays), { ...settings, query });
}

export function isRaySet(value: unknown): value is RaySet {
  return isFloat32Array((value as RaySet | null)?.rays);
}

export function arraySource(rays: Float32Array): RaySource {
  if (!isFloat32Array(rays) || rays.length % 8 !== 0) {
    const found = isFloat32Array(rays)
      ? `${rays.length} floats`
      : ((rays as object)?.constructor?.name ?? rays);
    throw new RaycostError(
      `Rays are a Float32Array of eight floats each (origin, tMin, direction, tMax), not ${found}.`,
    );
  }
  checkRayCount(rays.length / 8);
  const unchanged = watch(rays);
  return {
    count: rays.length / 8,
    load(workspace, first, count) {
      const batch = unchanged().subarray(8 * first, 8 * (first + count));
      workspace.view(Float32Array, workspace.kernel.raysAddress(), batch.length).set(batch);
      return -1;
    },
    rays: unchanged,
  };
}

/** A copy would add up to a quarter to a trace's time. A sample is enough to catch an array that is used again. */
function watch(rays: Float32Array): () => Float32Array {
  const { length } = rays;
  const stride = 8 * Math.ceil(length / 8 / WATCHED_RAYS);
  const sample = (): number[] => {
    const floats: number[] = [];
    for (let ray = 0; ray < length; ray += stride) {
      for (let at = ray; at < ray + 8; at++) floats.push(rays[at]);
    }
    return floats;
  };
  const before = sample();
  return () => {
    if (sample().every((value, at) => Object.is(value, before[at]))) return rays;
    throw new RaycostError(
      "These rays have been changed since trace was called. To use the array again, pass rays.slice().",
    );
  };
}
