/** Runs measured against a baseline run, so that scenes of very different cost can share an axis. */
import { group } from "d3-array";
import type { MetricName } from "../quality/metrics.js";
import { RaycostError } from "../runtime/errors.js";
import type { TraceStats } from "../trace/result.js";
import type { TreeStats } from "../tree/stats.js";
import { type Cells, type SweepRow, timeColumns } from "./columns.js";
import { keepAliveWith } from "./live.js";
import { counterColumns } from "./roles.js";
import { axesOf, describeRow, type Rows, rowsOf, taskAxesOf, type Where } from "./rows.js";

type ResultColumn =
  | keyof TreeStats
  | Exclude<keyof TraceStats, "rays">
  | MetricName
  | (typeof timeColumns)[number]
  | "triangleCount"
  | "rayCount";

/** A row, with each of its results over the baseline's: `sahRatio`, `traceMsRatio` and so on. */
export type ComparedRow = SweepRow &
  Record<`${ResultColumn}Ratio`, number> & {
    /** From this many rays on, building and tracing take no longer than the baseline's. Infinity for never. */
    payoffRays: number;
  };

/** Compares each row with the one row that matches `baseline` and has the same scene and rays. */
export function withBaseline(results: Rows, baseline: Where): ComparedRow[] {
  const rows = rowsOf(results);
  const baselines = rowsOf(rows, baseline);
  // Where the baselines differ in more than their task, as one for each builder do, a row takes its like.
  const tasks = taskAxesOf(rows).filter((name) => !Object.hasOwn(baseline, name));
  const shared = [...new Set([...tasks, ...axesOf(baselines)])];
  const keyOf = (row: SweepRow): string => JSON.stringify(shared.map((name) => row[name as keyof SweepRow]));
  const byKey = group(baselines, keyOf);

  return rows.map((row) => {
    const [base] = byKey.get(keyOf(row)) ?? [];
    if (!base) {
      const task = describeRow(row, shared);
      throw new RaycostError(`No row${task && ` with ${task}`} matches the baseline given to withBaseline.`);
    }
    const compared = { ...row, ...ratios(row, base), payoffRays: payoffRays(row, base) } as ComparedRow;
    keepAliveWith(compared, row);
    return compared;
  });
}

function ratios(row: SweepRow, base: SweepRow): Record<string, number> {
  const [own, theirs] = [row, base] as unknown as Cells[];
  const results = [...counterColumns(Object.keys(row)), ...timeColumns].filter(
    (name) => typeof own[name] === "number" && !name.endsWith("Ratio") && name !== "payoffRays",
  );
  return Object.fromEntries(
    results.map((name) => [`${name}Ratio`, Number(own[name]) / Number(theirs[name])]),
  );
}

/** Takes the time to trace as proportional to the rays, which it is not for a lazy tree. */
function payoffRays(row: SweepRow, base: SweepRow): number {
  const extraMs = row.buildMs - base.buildMs;
  const savedMs = base.traceMs / base.rayCount - row.traceMs / row.rayCount;
  if (row.lazy || base.lazy || Number.isNaN(extraMs + savedMs)) return NaN;
  if (savedMs >= 0 && extraMs <= 0) return 0;
  return savedMs > 0 ? Math.ceil(extraMs / savedMs) : Infinity;
}
