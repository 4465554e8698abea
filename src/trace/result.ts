import { quantileSorted } from "d3-array";
import type { Tree } from "../tree/tree.js";
import { type Columns, type Counter, counterNames } from "./counters.js";

/** `closest` finds the nearest hit. `any` stops at the first that it meets. */
export type Query = "closest" | "any";

/** Each counter's total over all rays, and the following. */
export interface TraceStats extends Record<Counter, number> {
  rays: number;
  /** Rays that hit something. */
  hits: number;
  /** The mean. */
  testsPerRay: number;
  medianTests: number;
  p99Tests: number;
  maxTests: number;
  boxTestsPerRay: number;
  planeTestsPerRay: number;
  triangleTestsPerRay: number;
  nodeVisitsPerRay: number;
  raysPerSecond: number;
  testsPerSecond: number;
}

/** What each ray hit, and what it cost. */
export interface Trace extends Readonly<Columns> {
  readonly tree: Tree;
  readonly query: Query;
  /** Whether a hit spared the ray everything beyond it. */
  readonly earlyExit: boolean;
  /** Includes whatever the rays built of a lazy tree. */
  readonly traceMs: number;
  /** The rays that were traced, eight floats each. */
  rays(): Float32Array;
  stats(): TraceStats;
}

export function createTrace(parts: Omit<Trace, "stats">): Trace {
  return { ...parts, stats: () => summarise(parts) };
}

function summarise(traced: Omit<Trace, "stats">): TraceStats {
  const rays = traced.t.length;
  const totals = Object.fromEntries(counterNames.map((name) => [name, total(traced[name])])) as Record<
    Counter,
    number
  >;
  const perRay = (name: Counter): number => totals[name] / Math.max(rays, 1);
  const sorted = sortCounts(traced.tests);
  const quantile = (share: number): number => quantileSorted(sorted as unknown as number[], share) ?? 0;
  let hits = 0;
  for (let ray = 0; ray < rays; ray++) hits += 1 + (traced.triangle[ray] >> 31);
  return {
    rays,
    hits,
    ...totals,
    testsPerRay: perRay("tests"),
    medianTests: quantile(0.5),
    p99Tests: quantile(0.99),
    maxTests: quantile(1),
    boxTestsPerRay: perRay("boxTests"),
    planeTestsPerRay: perRay("planeTests"),
    triangleTestsPerRay: perRay("triangleTests"),
    nodeVisitsPerRay: perRay("nodeVisits"),
    raysPerSecond: (1000 * rays) / traced.traceMs,
    testsPerSecond: (1000 * totals.tests) / traced.traceMs,
  };
}

function total(counts: Uint32Array): number {
  let sum = 0;
  for (let ray = 0; ray < counts.length; ray++) sum += counts[ray];
  return sum;
}

/** Nearly all counts are small, and tallying those is ten times as fast as sorting them. */
function sortCounts(counts: Uint32Array): Uint32Array {
  const tallies = new Uint32Array(4096);
  const sorted = new Uint32Array(counts.length);
  let firstLarge = counts.length;
  for (let ray = 0; ray < counts.length; ray++) {
    if (counts[ray] < tallies.length) tallies[counts[ray]]++;
    else sorted[--firstLarge] = counts[ray];
  }
  for (let count = 0, next = 0; next < firstLarge; count++)
    sorted.fill(count, next, (next += tallies[count]));
  sorted.subarray(firstLarge).sort();
  return sorted;
}
