import { median } from "d3-array";
import { fail } from "./output.js";

/** Wall time around one call. */
export async function timed<T>(work: () => T | Promise<T>): Promise<{ ms: number; value: T }> {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

/** Does some work once, and returns the milliseconds that count. */
export type Lap = () => Promise<number>;

/** A lap in which all of the work counts. */
export function lap(work: () => unknown): Lap {
  return async () => (await timed(work)).ms;
}

export interface Timing {
  /** The best lap. */
  readonly ms: number;
  /** How far the median lap lies above the best, as a fraction of it. */
  readonly spread: number;
}

/**
 * Runs every entrant once to warm up, and then `repeats` times in turn, so that drift hits all alike.
 * One that throws is reported, and has no timing.
 */
export async function race(
  entrants: Iterable<[name: string, Lap]>,
  repeats: number,
): Promise<Map<string, Timing>> {
  const running = new Map([...entrants].map(([name, run]) => [name, { run, laps: [] as number[] }]));
  for (let round = 0; round <= repeats; round++) {
    for (const [name, { run, laps }] of running) {
      try {
        const ms = await run();
        if (round > 0) laps.push(ms);
      } catch (error) {
        fail(name, error);
        running.delete(name);
      }
    }
  }
  return new Map([...running].map(([name, { laps }]) => [name, summarize(laps)]));
}

function summarize(laps: number[]): Timing {
  const ms = Math.min(...laps);
  return { ms, spread: (median(laps) ?? ms) / ms - 1 };
}
