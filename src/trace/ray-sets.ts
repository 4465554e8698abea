/** Seeded sets of rays. They depend on the scene alone, so every tree meets the same ones. */
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { interruptible } from "../runtime/interrupt.js";
import { parseOptions } from "../runtime/options.js";
import { type WorkOptions, workOptions } from "../runtime/pool.js";
import { withProgress } from "../runtime/progress.js";
import { Random } from "../scene/random.js";
import type { Camera, CameraChoice } from "../scene/camera.js";
import type { Scene } from "../scene/scene.js";
import { add, length, subtract, times, type Vector, vectorSchema } from "../scene/vector.js";
import { buildTree, requireScene } from "../tree/build.js";
import { checkRayCount } from "./batches.js";
import { cameraSource } from "./primary.js";
import type { Query } from "./result.js";
import { cosineDirection, uniformLines } from "./sampling.js";
import { type Aim, joinRays, type PixelRays, Scout } from "./secondary.js";

export const rayKinds = ["primary", "shadow", "ao", "diffuse", "uniform", "path"] as const;
export type RayKind = (typeof rayKinds)[number];

/** Rays, and the picture that they belong to. A pixel may have no ray, or a whole path of them. */
export interface RaySet {
  readonly kind: RayKind;
  /** Eight floats each: origin, tMin, direction, tMax. */
  readonly rays: Float32Array;
  /** The pixel of each ray, counted along rows from the top left. */
  readonly pixels: Uint32Array;
  /** What a renderer asks of such rays, and so what `trace` and `render` ask by default. */
  readonly query: Query;
  readonly width: number;
  readonly height: number;
  readonly camera: Camera;
}

export interface RayOptions extends WorkOptions {
  /** `primary` by default. */
  rays?: RayKind;
  /** In pixels. Both are 512 by default. */
  width?: number;
  height?: number;
  /** A camera, or the name of one of the scene's views. By default its first view. `{ up }` is an automatic one. */
  camera?: CameraChoice;
  /** 1 by default. */
  seed?: number;
  /** For `shadow`: a point light. By default a small ball hangs above what the camera looks at. */
  light?: readonly number[];
  /** For `ao`: the rays' length. By default a tenth of the scene's diagonal. */
  radius?: number;
  /** For `path`: the most bounces after the primary ray. 3 by default. */
  bounces?: number;
}

export const DEFAULT_BOUNCES = 3;

const side = z.int().min(1).max(65_536).default(512);

export const rayOptions = {
  rays: z.enum(rayKinds).default("primary"),
  width: side,
  height: side,
  camera: z.custom<CameraChoice>().optional(),
  seed: z.int32().min(0).default(1),
  light: vectorSchema.optional(),
  radius: z.number().positive().optional(),
  bounces: z.int().min(0).max(100).optional(),
};

const schema = z.strictObject({ ...rayOptions, ...workOptions });
type Settings = z.output<typeof schema>;

/** A scene with more triangles is not flattened to find where its rays start. */
const MAX_FLATTENED = 4_000_000;

export async function makeRays(scene: Scene, options: RayOptions = {}): Promise<RaySet> {
  requireScene(scene, "makeRays");
  const settings = parseOptions(schema, options, "makeRays");
  refuseIgnored(settings);
  const { rays: kind, width, height } = settings;
  const camera = scene.camera(settings.camera);
  const task = { label: `Making ${kind} rays`, unit: "rays", total: 0 };
  const made = await interruptible(
    (signal) => withProgress(task, () => generate(scene, camera, { ...settings, signal })),
    settings.signal,
  );
  return { kind, ...made, query: usualQuery(kind), width, height, camera };
}

export function usualQuery(kind: RayKind): Query {
  return kind === "shadow" || kind === "ao" ? "any" : "closest";
}

export function refuseIgnored(settings: Pick<Settings, "rays" | "light" | "radius" | "bounces">): void {
  const takers = { light: "shadow", radius: "ao", bounces: "path" };
  for (const [name, kind] of Object.entries(takers)) {
    if (settings[name as keyof typeof takers] === undefined || settings.rays === kind) continue;
    throw new RaycostError(`"${name}" is for rays: "${kind}", and these are "${settings.rays}".`);
  }
}

/** One ray for each pixel, in order. */
export function forEachPixel(rays: Float32Array): PixelRays {
  return { rays, pixels: new Uint32Array(rays.length / 8).map((_, pixel) => pixel) };
}

async function generate(
  scene: Scene,
  camera: Camera,
  settings: Settings & { signal: AbortSignal },
): Promise<PixelRays> {
  const {
    rays: kind,
    width,
    height,
    threads,
    signal,
    bounces = kind === "path" ? DEFAULT_BOUNCES : 0,
  } = settings;
  checkRayCount(width * height * (1 + bounces));
  const random = new Random(settings.seed);
  if (kind === "uniform")
    return forEachPixel(await uniformLines(scene.bounds(), width * height, random, signal));

  const primary = forEachPixel(cameraSource(camera, width, height).rays());
  if (kind === "primary") return primary;

  // Every tree finds the same hits, so the one that is quickest to its first picture will do.
  const lazyRefinement = scene.triangleCount > MAX_FLATTENED;
  const tree = await buildTree(scene, { lazyDepth: 0, lazyRefinement, threads });
  try {
    const scout = new Scout(tree, { threads, signal });
    const aim = await aimFor(scout, camera, settings, random);
    if (kind !== "path") return await scout.continue(primary, aim);
    const path = [primary];
    for (let bounce = 0; bounce < bounces; bounce++) path.push(await scout.continue(path[bounce], aim));
    return joinRays(path);
  } finally {
    tree.dispose();
  }
}

async function aimFor(scout: Scout, camera: Camera, settings: Settings, random: Random): Promise<Aim> {
  const { rays: kind, light, radius = scout.diagonal / 10 } = settings;
  if (kind !== "shadow") {
    const tMax = kind === "ao" ? radius : Infinity;
    return (_, normal) => ({ direction: cosineDirection(normal, random), tMax });
  }
  const ball = light ? { centre: light, radius: 0 } : await hangLight(scout, camera);
  return (origin) => {
    const target = add(ball.centre, times(random.inBall(), ball.radius));
    return { direction: subtract(target, origin), tMax: 1 };
  };
}

/** Goes halfway to what the camera looks at, then most of the way up to the ceiling, if there is one. */
async function hangLight(scout: Scout, camera: Camera): Promise<{ centre: Vector; radius: number }> {
  const sight = subtract(camera.target, camera.eye);
  const ahead = await scout.clearance(camera.eye, sight);
  const below = add(camera.eye, times(sight, 0.5 * (ahead < Infinity ? ahead : 1)));
  const up = times(camera.up, 1 / length(camera.up));
  const height = Math.min(await scout.clearance(below, up), scout.diagonal);
  return { centre: add(below, times(up, 0.8 * height)), radius: 0.02 * height };
}
