/** Comparisons that say which ray or node differs first. */
import { expect } from "vitest";
import { validateTree } from "../../src/quality/index.js";
import type { Scene } from "../../src/scene/index.js";
import { type Counter, counterNames, type Trace, trace } from "../../src/trace/index.js";
import { buildTree, type Tree } from "../../src/tree/index.js";
import { type Variant, variants } from "./variants.js";

type Column = "t" | "triangle" | Counter;

/** Which ray pays for an expansion depends on the order of rays and on threads. */
export const repeatable: Column[] = [
  "t",
  "triangle",
  ...counterNames.filter((name) => name !== "expansions"),
];

export function expectSameColumns(actual: Trace, expected: Trace, label = "", names = repeatable): void {
  for (const name of names) {
    expect(actual[name].length).toBe(expected[name].length);
    const index = actual[name].findIndex((value, at) => value !== expected[name][at]);
    if (index < 0) continue;
    const ray = actual.rays().subarray(8 * index, 8 * index + 8);
    expect(actual[name][index], `${label}: ${name} of ray ${index} (${ray.join(", ")})`).toBe(
      expected[name][index],
    );
  }
}

export function expectSameHits(actual: Trace, expected: Trace, label = ""): void {
  expectSameColumns(actual, expected, label, ["t", "triangle"]);
}

/** An any-hit query hits exactly when a closest-hit one does, no nearer, and within the ray's interval. */
export function expectSomeHit(any: Trace, closest: Trace, label = ""): void {
  const rays = any.rays();
  const wrong = any.triangle.findIndex((triangle, ray) =>
    closest.triangle[ray] < 0
      ? triangle !== -1 || any.t[ray] !== Infinity
      : triangle < 0 || !(any.t[ray] >= closest.t[ray] && any.t[ray] <= rays[8 * ray + 7]),
  );
  expect(wrong, `${label}: any-hit ray (${rays.subarray(8 * wrong, 8 * wrong + 8).join(", ")})`).toBe(-1);
}

/** Two trees are equal when their depth-first walks are, wherever their nodes lie in memory. */
export async function expectSameTree(actual: Tree, expected: Tree, label = ""): Promise<void> {
  const [ours, theirs] = [await actual.nodes(), await expected.nodes()];
  for (const name of ["kind", "parent", "size", "bounds", "axis", "split", "firstItem", "items"] as const) {
    expect(Buffer.from(ours[name].buffer).equals(Buffer.from(theirs[name].buffer)), `${label}: ${name}`).toBe(
      true,
    );
  }
  expect(actual.stats(), label).toEqual(expected.stats());
}

export async function bruteForce(scene: Scene, rays: Float32Array): Promise<Trace> {
  return trace(await buildTree(scene, { builder: "none" }), rays);
}

export async function expectValid(tree: Tree, label = ""): Promise<void> {
  await expect(validateTree(tree), label).resolves.toBeUndefined();
  for (const [name, value] of Object.entries(tree.stats())) {
    expect(Number.isFinite(value) && value >= 0, `${label}: ${name} is ${value}`).toBe(true);
  }
}

/** Holds each kind of tree against brute force, for both queries. Returns brute force's answer. */
export async function expectAllAgree(
  scene: Scene,
  rays: Float32Array,
  among: Variant[] = variants,
  inspect: (tree: Tree, name: string) => unknown = () => {},
): Promise<Trace> {
  const expected = await bruteForce(scene, rays);
  for (const { name, options } of among) {
    const tree = await buildTree(scene, { ...options, threads: 1 });
    expectSomeHit(await trace(tree, rays, { query: "any", threads: 1 }), expected, name);
    expectSameHits(await trace(tree, rays, { threads: 1 }), expected, name);
    await expectValid(tree, name);
    await inspect(tree, name);
    tree.dispose();
  }
  return expected;
}
