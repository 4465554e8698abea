/** What is counted for each ray, in the order of the kernel's columns. `docs/counters.md` defines them. */
export const counterNames = [
  "boxTests",
  "planeTests",
  "triangleTests",
  "triangleHits",
  "nodeVisits",
  "leafVisits",
  "expansions",
  "tests",
] as const;

export type Counter = (typeof counterNames)[number];

/** One entry for each ray. */
export interface Columns extends Record<Counter, Uint32Array> {
  /** The distance to the hit, in lengths of the ray's direction. Infinity for a miss. */
  t: Float32Array;
  /** An index into `scene.triangles()`, or -1 for a miss. */
  triangle: Int32Array;
}

/** Columns of zeros. */
export function createColumns(count: number): Columns {
  const counters = Object.fromEntries(counterNames.map((name) => [name, new Uint32Array(count)]));
  return {
    t: new Float32Array(count),
    triangle: new Int32Array(count),
    ...(counters as Record<Counter, Uint32Array>),
  };
}
