import { range } from "d3-array";
import { z } from "zod";
import { parseOptions } from "../runtime/options.js";

const count = z.int().min(2).max(100_000);
const linearArguments = z.object({ from: z.number(), to: z.number(), count });
const logArguments = z.object({ from: z.number().positive(), to: z.number().positive(), count });

/** `count` evenly spaced values, both ends included: `linearRange(0, 1, 3)` is 0, 0.5, 1. */
export function linearRange(from: number, to: number, count: number): number[] {
  parseOptions(linearArguments, { from, to, count }, "linearRange");
  // The two terms cancel where the range crosses zero, and must round alike to give exactly 0.
  return spaced(from, to, count, (t) => rounded(from * (1 - t), 14) + rounded(to * t, 14));
}

/** `count` values in equal ratios, both ends included: `logRange(4, 32, 4)` is 4, 8, 16, 32. */
export function logRange(from: number, to: number, count: number): number[] {
  parseOptions(logArguments, { from, to, count }, "logRange");
  return spaced(from, to, count, (t) => from ** (1 - t) * to ** t);
}

function spaced(from: number, to: number, count: number, at: (t: number) => number): number[] {
  return [from, ...range(1, count - 1).map((step) => rounded(at(step / (count - 1)), 12)), to];
}

/** Gives the 8 that an integer option needs and a filter can name, never 7.999999999999999. */
function rounded(value: number, digits: number): number {
  return Number(value.toPrecision(digits));
}
