import type { Command } from "commander";
import type { Table } from "apache-arrow";

/** Says what was written. A run that failed is a row like any other, but it fails the command. */
async function reportTable(table: Table, path: string, reused?: number): Promise<void> {
  const { rowsOf } = await import("../experiment/rows.js");
  const failed = rowsOf(table).filter(({ error }) => error).length;
  const reuse = reused === undefined ? "" : `, reused: ${reused}`;
  console.log(`Wrote ${path} (rows: ${table.numRows}${reuse}, failed: ${failed})`);
  if (failed > 0) process.exitCode = 1;
}

/** A line for each run that succeeded, short enough for a terminal. */
async function printMainResults(results: Table): Promise<void> {
  const { axesOf, rowsOf } = await import("../experiment/rows.js");
  const { table } = await import("../figure/table.js");
  const rows = rowsOf(results).filter(({ error }) => !error);
  if (rows.length === 0) return;
  const times = rows.some(({ repeats }) => repeats > 0) ? ["buildMs", "traceMs"] : [];
  const columns = [...axesOf(rows), "testsPerRay", "maxTests", "sah", ...times];
  console.log(table(rows, { columns, maxRows: Infinity }).text());
}

export function addExperimentCommands(program: Command): void {
  program
    .command("sweep")
    .description("run a sweep; run it again to compute only what is missing")
    .argument("<spec>", "a JSON file in which an array is an axis and anything else is fixed")
    .requiredOption("-o, --out <file>", "the Arrow file for the results")
    .option("--shard <I/N>", "run only part I of N, counting from 1")
    .action(async (path: string, options: { out: string; shard?: string }) => {
      const { runSweep } = await import("../experiment/sweep.js");
      const { readSpec } = await import("./spec.js");
      const { table, reused } = await runSweep(readSpec(path), options);
      await printMainResults(table);
      await reportTable(table, options.out, reused);
    });

  program
    .command("merge")
    .description("join the shards of a sweep")
    .argument("<files...>", "the shards' result files")
    .requiredOption("-o, --out <file>", "the file for the whole table")
    .option("--partial", "merge what there is, even if rows are missing")
    .action(async (paths: string[], { out, ...options }: { out: string; partial?: boolean }) => {
      const { mergeShards } = await import("../experiment/merge.js");
      const { saveTable } = await import("../experiment/files.js");
      const table = await mergeShards(paths, options);
      await saveTable(table, out);
      await reportTable(table, out);
    });

  program
    .command("reproduce")
    .description("run a result table's experiment again, and compare counters and times")
    .argument("<file>", "a result table")
    .action(async (path: string) => {
      const { reproduce } = await import("../experiment/reproduce.js");
      const { describeComparison } = await import("../experiment/compare.js");
      const comparison = await reproduce(path);
      console.log(describeComparison(comparison));
      if (!comparison.same) process.exitCode = 1;
    });

  program
    .command("export")
    .description("convert a result table to Parquet or CSV")
    .argument("<file>", "a result table")
    .requiredOption("-o, --out <file>", "a .parquet, .csv or .arrow file")
    .option("--partial", "export the finished rows of a sweep that was stopped")
    .action(async (path: string, { out, ...options }: { out: string; partial?: boolean }) => {
      const { openTable, saveTable } = await import("../experiment/files.js");
      await saveTable(await openTable(path, options), out);
      console.log(`Wrote ${out}`);
    });
}
