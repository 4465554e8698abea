import { isFloat32Array } from "node:util/types";
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { parseOptions } from "../runtime/options.js";
import type { Camera } from "../scene/camera.js";
import { requireTree, type Tree } from "../tree/tree.js";
import { type TraceOptions, traceOptions, traceSource } from "./batches.js";
import { type Columns, counterNames, createColumns } from "./counters.js";
import { cameraSource } from "./primary.js";
import {
  forEachPixel,
  makeRays,
  type RayKind,
  type RayOptions,
  type RaySet,
  rayOptions,
  refuseIgnored,
} from "./ray-sets.js";
import type { Trace } from "./result.js";
import { isRaySet, trace } from "./trace.js";

export interface RenderOptions extends TraceOptions, Omit<RayOptions, "rays"> {
  /** A kind of ray, `primary` by default, or a set from `makeRays`, which brings its own size and camera. */
  rays?: RayKind | RaySet;
}

/**
 * A trace with one entry for each pixel, along rows from the top left. Counters sum a pixel's rays, and
 * `t`, `triangle` and `rays()` are of its first. A pixel without a ray is a miss that cost nothing, and
 * has zeros in `rays()`. `stats()` is over the rays, not the pixels.
 */
export interface Frame extends Trace {
  readonly kind: RayKind;
  readonly width: number;
  readonly height: number;
  readonly camera: Camera;
  /** Every ray that was traced, with its pixel. */
  raySet(): RaySet;
}

const schema = z.strictObject({ ...rayOptions, ...traceOptions });

/** Traces a picture, and keeps the hit and the counters of each pixel. */
export async function render(tree: Tree, options: RenderOptions = {}): Promise<Frame> {
  requireTree(tree, "render");
  if (isRaySet(options?.rays)) return renderSet(tree, options.rays, withoutRayOptions(options));
  if (isFloat32Array(options?.rays)) {
    throw new RaycostError("Bare rays belong to no picture: trace them with trace(tree, rays).");
  }

  const settings = parseOptions(schema, options, "render");
  if (settings.rays !== "primary") {
    const { query, earlyExit, ...rest } = options;
    const set = await makeRays(tree.scene, { ...rest, rays: settings.rays });
    return renderSet(tree, set, { query, earlyExit, threads: rest.threads, signal: rest.signal });
  }

  refuseIgnored(settings);
  const { width, height, query } = settings;
  const picture = { kind: "primary", width, height, camera: tree.scene.camera(settings.camera) } as const;
  const traced = await traceSource(tree, cameraSource(picture.camera, width, height), settings);
  return { ...traced, ...picture, raySet: () => ({ ...picture, ...forEachPixel(traced.rays()), query }) };
}

function withoutRayOptions(options: RenderOptions): TraceOptions {
  const given = Object.entries(options).filter(([name, value]) => name !== "rays" && value !== undefined);
  const fixed = given.find(([name]) => Object.hasOwn(rayOptions, name));
  if (fixed)
    throw new RaycostError(`These rays are made already: give "${fixed[0]}" to makeRays, not to render.`);
  return Object.fromEntries(given);
}

async function renderSet(tree: Tree, set: RaySet, options: TraceOptions): Promise<Frame> {
  const { kind, width, height, camera, pixels } = set;
  if (pixels?.length !== set.rays.length / 8 || !pixels.every((pixel) => pixel < width * height)) {
    throw new RaycostError(
      'To be rendered, a ray set needs "pixels": one for each ray, below width x height.',
    );
  }
  const traced = await trace(tree, set, options);
  const rays = (): Float32Array => firstRays(set);
  return { ...traced, ...sumByPixel(traced, set), kind, width, height, camera, rays, raySet: () => set };
}

function sumByPixel(traced: Trace, { pixels, width, height }: RaySet): Columns {
  const columns = createColumns(width * height);
  for (const name of counterNames) {
    const [sums, counts] = [columns[name], traced[name]];
    for (let ray = 0; ray < pixels.length; ray++) sums[pixels[ray]] += counts[ray];
  }
  columns.t.fill(Infinity);
  columns.triangle.fill(-1);
  // Backwards, so that a pixel's first ray is written last.
  for (let ray = pixels.length - 1; ray >= 0; ray--) {
    columns.t[pixels[ray]] = traced.t[ray];
    columns.triangle[pixels[ray]] = traced.triangle[ray];
  }
  return columns;
}

function firstRays({ rays, pixels, width, height }: RaySet): Float32Array {
  const first = new Float32Array(8 * width * height);
  for (let ray = pixels.length - 1; ray >= 0; ray--)
    first.set(rays.subarray(8 * ray, 8 * ray + 8), 8 * pixels[ray]);
  return first;
}
