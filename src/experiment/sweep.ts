import { group } from "d3-array";
import { z } from "zod";
import { interruptible } from "../runtime/interrupt.js";
import { parseOptions } from "../runtime/options.js";
import { workOptions } from "../runtime/pool.js";
import type { Cells, SweepTable } from "./columns.js";
import { listed, rowNamer } from "./compare.js";
import { execute } from "./execute.js";
import { keepAliveWith, remember } from "./live.js";
import { Output } from "./output.js";
import { planSweep } from "./plan.js";
import { collect, toTable } from "./results.js";
import { metricsOf, type Run } from "./run.js";
import type { SweepSpec } from "./spec.js";

export interface SweepOptions {
  /** An Arrow IPC file. Finished rows are kept as the sweep goes, and running again computes only the rest. */
  out?: string;
  /** "I/N": run only the I-th of N parts, counting from 1. `mergeShards` joins the parts. */
  shard?: string;
  signal?: AbortSignal;
}

const sweepOptions = z.strictObject({
  out: z.string().min(1).optional(),
  shard: z.string().optional(),
  signal: workOptions.signal,
});

/**
 * Runs every combination in the spec, or in each of several specs, and returns a table with a row for each.
 * A run that fails is a row with an `error`, and the rest go on.
 */
export async function sweep(
  spec: SweepSpec | readonly SweepSpec[],
  options: SweepOptions = {},
): Promise<SweepTable> {
  return (await runSweep(spec, options)).table;
}

/** `sweep`, and how many of its rows were in the output file already. */
export async function runSweep(
  spec: SweepSpec | readonly SweepSpec[],
  options: SweepOptions,
): Promise<{ table: SweepTable; reused: number }> {
  const { out, shard, signal: given } = parseOptions(sweepOptions, options, "sweep");
  const { runs, provenance } = planSweep(spec, shard);
  const runsById = new Map(runs.map((run) => [run.id, run]));

  return interruptible(async (signal) => {
    const output = out ? await Output.open(out, new Set(runsById.keys()), provenance) : undefined;
    try {
      let made = 0;
      const hooks = output && {
        settled: (run: Run, known: Cells) => reusable(output.rowsFor(run.id), run, known),
        made: (row: Cells) => {
          made++;
          return output.append(row);
        },
      };
      const rows = await execute("Sweep", runs, hooks ?? {}, signal);
      const results = collect(provenance, rows, output?.earlier ?? []);
      const table = await toTable(results);
      const live = rows.map((row) => remember(row, runsById.get(String(row.run)) as Run));
      keepAliveWith(table.schema.metadata, live);
      await output?.commit(table);
      reportFailures(results.rows);
      return { table, reused: output ? rows.length - made : 0 };
    } finally {
      output?.close();
    }
  }, given);
}

/** Of the earlier rows of a run, one that measured the same things on the same scene and rays. */
function reusable(earlier: Cells[], run: Run, known: Cells): Cells | undefined {
  const match = earlier.findLast(
    (row) =>
      ["sceneHash", "rayHash", "repeats", "source"].every((name) => row[name] === known[name]) &&
      String(metricsOf(row)) === String(run.metrics),
  );
  return match && { ...match, order: run.order };
}

function reportFailures(rows: Cells[]): void {
  const failed = rows.filter((row) => row.error);
  if (failed.length === 0) return;
  const nameOf = rowNamer(rows);
  const causes = [...group(failed, (row) => row.error)].map(([error, [first, ...others]]) => {
    const more = others.length > 0 ? ` (and ${others.length} more)` : "";
    return `${nameOf(first)}${more}: ${error}`;
  });
  console.warn([`${failed.length} of ${rows.length} runs failed:`, ...listed(causes)].join("\n"));
}
