import type { Entry, Results } from "./contest.js";
import { digits, withSpread } from "./output.js";
import { rayKinds } from "raycost";

/** Traces are shown as speeds, and all other work as times. */
export function unitOf({ task }: Pick<Entry, "task">): string {
  if (task === "sah") return "SAH";
  return rayKinds.some((kind) => kind === task) ? `${task}, Mrays/s` : `${task}, ms`;
}

/** An entry's cell in a table, in the unit that `unitOf` names. */
export function cellOf(entry: Entry, results: Results): string {
  const { timing, rayCount, sah } = results.get(entry);
  if (entry.task === "sah") return digits(sah);
  const isSpeed = timing && rayCount !== undefined && rayKinds.some((kind) => kind === entry.task);
  return withSpread(timing, isSpeed ? rayCount / timing.ms / 1000 : timing?.ms);
}

/** The cost of one entry over that of another: time, or SAH. NaN unless both were measured. */
export function costRatio(entry: Entry, other: Entry, results: Results): number {
  const [cost, otherCost] = [entry, other].map(
    (each) => results.get(each).timing?.ms ?? results.get(each).sah ?? NaN,
  );
  return cost / otherCost;
}
