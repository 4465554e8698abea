import type { Command } from "commander";
import type { Table } from "apache-arrow";

/** Says what was written. A run that failed is a row like any other, but it fails the command. */
async function reportTable(table: Table, path: string): Promise<void> {
  const { rowsOf } = await import("../experiment/rows.js");
  const failed = rowsOf(table).filter(({ error }) => error).length;
  console.log(`Wrote ${path} (rows: ${table.numRows}, failed: ${failed})`);
  if (failed > 0) process.exitCode = 1;
}

export function addExperimentCommands(program: Command): void {
  program
    .command("sweep")
    .description("run a sweep; run it again to compute only what is missing")
    .argument("<spec>", "a JSON file in which an array is an axis and anything else is fixed")
    .requiredOption("-o, --out <file>", "the Arrow file for the results")
    .option("--shard <I/N>", "run only part I of N, counting from 1")
    .action(async (path: string, options: { out: string; shard?: string }) => {
      const { sweep } = await import("../experiment/sweep.js");
      const { readSpec } = await import("./spec.js");
      await reportTable(await sweep(readSpec(path), options), options.out);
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
