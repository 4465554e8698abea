import type { Table } from "apache-arrow";
import { z } from "zod";
import { interruptible } from "../runtime/interrupt.js";
import { parseOptions } from "../runtime/options.js";
import { workOptions } from "../runtime/pool.js";
import type { Scene } from "../scene/scene.js";
import type { Cell, Cells } from "./columns.js";
import { type Comparison, compareRows, unrepeatable } from "./compare.js";
import { execute } from "./execute.js";
import { openTable } from "./files.js";
import { recover } from "./frame-of.js";
import { resultsOf } from "./results.js";
import { metricsOf, type Run } from "./run.js";
import { sceneSchema } from "./spec.js";

export interface ReproduceOptions {
  /** Scenes that cannot be loaded by name. Each stands in for the rows that have its hash. */
  scenes?: readonly Scene[];
  signal?: AbortSignal;
}

const reproduceOptions = z.strictObject({
  scenes: z.array(sceneSchema).default([]),
  signal: workOptions.signal,
});

/** Runs every row of a table, or of a saved one, again, and compares the results. */
export async function reproduce(table: Table | string, options: ReproduceOptions = {}): Promise<Comparison> {
  const { scenes, signal: given } = parseOptions(reproduceOptions, options, "reproduce");
  const { rows } = resultsOf(typeof table === "string" ? await openTable(table) : table);

  const runs: Run[] = [];
  const excuses = new Map<Cell, string>();
  for (const row of rows) {
    const scene = scenes.find((each) => each.hash() === row.sceneHash);
    const run = unrepeatable(row) ?? recover(row, scene);
    if (typeof run === "string") excuses.set(row.run, run);
    else runs.push({ ...run, repeats: Number(row.repeats), metrics: metricsOf(row) });
  }

  // No time is spent on a scene that has changed. Its hash alone tells the comparison so.
  const hashes = new Map(rows.map((row) => [row.run, row.sceneHash]));
  const settled = (run: Run, known: Cells): Cells | undefined =>
    known.sceneHash === hashes.get(run.id) ? undefined : known;
  const again = await interruptible((signal) => execute("Reproduce", runs, { settled }, signal), given);
  return compareRows(rows, again, excuses);
}
