/** Holds a tree against brute force. */
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { breathe, interruptible } from "../runtime/interrupt.js";
import { grouped } from "../runtime/messages.js";
import { parseOptions } from "../runtime/options.js";
import { type WorkOptions, workOptions } from "../runtime/pool.js";
import { withProgress } from "../runtime/progress.js";
import type { Crew } from "../runtime/workspace.js";
import { Random } from "../scene/random.js";
import type { Scene } from "../scene/scene.js";
import { add, length, mix, subtract, times, type Vector, vertexAt } from "../scene/vector.js";
import { makeRays, type RaySet, rayOptions } from "../trace/ray-sets.js";
import type { Query } from "../trace/result.js";
import { RAYS_A_BREATH, writeRay } from "../trace/sampling.js";
import { isRaySet, trace } from "../trace/trace.js";
import { buildTree } from "../tree/build.js";
import { builders } from "../tree/builders.js";
import type { TreeOptions } from "../tree/options.js";
import { requireTree, type Tree } from "../tree/tree.js";

export interface CheckOptions extends WorkOptions {
  /** Rays to check, in place of those that `checkTree` would choose. */
  rays?: Float32Array | RaySet;
  /** 1 by default. */
  seed?: number;
}

/** A ray that a tree gets wrong. A miss has `t` Infinity and `triangle` -1. */
export interface Disagreement {
  /** Its place among the rays that were checked. */
  index: number;
  /** Eight floats, as `trace` takes them. */
  ray: Float32Array;
  query: Query;
  /** The closest hit, by brute force. */
  expected: { t: number; triangle: number };
  found: { t: number; triangle: number };
}

/** Brute force gets as many rays as make this many tests, within the two limits. */
const BRUTE_FORCE_TESTS = 2e8;
const [FEWEST_RAYS, MOST_RAYS] = [64, 16_384];
const MOST_AIMED_RAYS = 2 ** 20;

const schema = z.strictObject({
  rays: z.custom<Float32Array | RaySet>().optional(),
  seed: rayOptions.seed,
  ...workOptions,
});

/** The first ray on which a tree and brute force disagree, or null. A lazy tree grows as it is checked. */
export async function checkTree(tree: Tree, options: CheckOptions = {}): Promise<Disagreement | null> {
  requireTree(tree, "checkTree");
  const { rays, seed, threads, signal: given } = parseOptions(schema, options, "checkTree");
  if (tree.scene.triangleCount > builders.none.maxTriangles) {
    const limit = grouped(builders.none.maxTriangles);
    throw new RaycostError(`Brute force takes at most ${limit} triangles. validateTree has no such limit.`);
  }
  const check = async (crew: Crew): Promise<Disagreement | null> => {
    const chosen = isRaySet(rays) ? rays.rays : (rays ?? (await chooseRays(tree, seed, crew)));
    return firstDisagreement(tree, { builder: "none" }, chosen, crew);
  };
  const task = { label: "Checking against brute force", unit: "rays", total: 0 };
  return interruptible((signal) => withProgress(task, () => check({ threads, signal })), given);
}

async function firstDisagreement(
  tree: Tree,
  judge: TreeOptions,
  rays: Float32Array,
  crew: Crew,
): Promise<Disagreement | null> {
  const closest = await trace(tree, rays, crew);
  const any = await trace(tree, rays, { query: "any", ...crew });
  const reference = await buildTree(tree.scene, { ...judge, ...crew });
  const { t, triangle } = await trace(reference, rays, crew).finally(() => reference.dispose());

  for (let index = 0; index < t.length; index++) {
    const isClosestWrong = closest.t[index] !== t[index] || closest.triangle[index] !== triangle[index];
    if (!isClosestWrong && any.triangle[index] < 0 === triangle[index] < 0) continue;
    const wrong = isClosestWrong ? closest : any;
    return {
      index,
      ray: rays.slice(8 * index, 8 * index + 8),
      query: wrong.query,
      expected: { t: t[index], triangle: triangle[index] },
      found: { t: wrong.t[index], triangle: wrong.triangle[index] },
    };
  }
  return null;
}

/**
 * Brute force can afford few rays, which would seldom meet one lost triangle in a million. So a ray
 * is aimed at each triangle, and the first on which the tree differs from a `median` tree joins them.
 */
async function chooseRays(tree: Tree, seed: number, crew: Crew): Promise<Float32Array> {
  const { scene } = tree;
  const random = new Random(seed);
  const affordable = Math.max(FEWEST_RAYS, Math.min(MOST_RAYS, BRUTE_FORCE_TESTS / scene.triangleCount));
  const side = Math.floor(Math.sqrt(affordable / 4));
  const picture = { width: side, height: side, seed, ...crew };

  const many = Math.min(Math.max(2 * scene.triangleCount, MOST_RAYS), MOST_AIMED_RAYS);
  const suspect = await firstDisagreement(
    tree,
    { builder: "median" },
    await aim(scene, many, random, crew),
    crew,
  );
  return Float32Array.from([
    ...(await makeRays(scene, { rays: "primary", ...picture })).rays,
    ...(await makeRays(scene, { rays: "uniform", ...picture })).rays,
    ...(await aim(scene, 2 * side * side, random, crew)),
    ...(suspect?.ray ?? []),
  ]);
}

/** Short rays at triangles that are spread evenly through the scene. One in four runs along an axis. */
async function aim(scene: Scene, count: number, random: Random, { signal }: Crew): Promise<Float32Array> {
  const rays = new Float32Array(scene.triangleCount > 0 ? 8 * count : 0);
  for (let ray = 0; 8 * ray < rays.length; ray++) {
    if (ray % RAYS_A_BREATH === 0) await breathe(signal);
    const corners = scene.triangle(Math.floor(((ray + 0.5) / count) * scene.triangleCount));
    const first = random.integer(0, 2);
    const [a, b, c] = [0, 1, 2].map((corner) => vertexAt(corners, (first + corner) % 3));
    // By turns: inside, on an edge, inside again, and at a vertex.
    const onEdge = mix(a, b, ray % 4 === 3 ? 0 : random.between(0, 1));
    const target = mix(onEdge, c, ray % 2 === 1 ? 0 : random.between(0, 1));
    const direction = random.chance(0.25) ? random.pick(AXES) : random.direction();
    const reach = length(subtract(target, c)) / 4;
    writeRay(rays, ray, add(target, times(direction, -reach)), direction, Infinity);
  }
  return rays;
}

const AXES: readonly Vector[] = [
  [1, 0, 0],
  [0, -1, 0],
  [-0, 0, 1],
];
