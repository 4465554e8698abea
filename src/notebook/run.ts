import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { writeWhole } from "../runtime/files.js";
import { interruptible, stopIfInterrupted } from "../runtime/interrupt.js";
import { parseOptions } from "../runtime/options.js";
import { withProgress } from "../runtime/progress.js";

export interface RunOptions {
  /** The folder for the executed notebook, its page and its tables. The default is `out`. */
  out?: string;
  /** Also store the new outputs in the notebook itself, if every cell succeeds. */
  inPlace?: boolean;
  signal?: AbortSignal;
}

/** The files that a run wrote. */
export interface NotebookRun {
  notebook: string;
  page: string;
  /** One Arrow file for each top-level variable that held a table, named after it. */
  tables: string[];
}

const runOptions = z.strictObject({
  out: z.string().min(1).default("out"),
  inPlace: z.boolean().default(false),
  signal: z.instanceof(AbortSignal).optional(),
});

/**
 * Executes a notebook in its own folder, with no Python. If a cell fails, what ran is still written
 * under `out`, and the error names the cell.
 */
export async function runNotebook(path: string, options: RunOptions = {}): Promise<NotebookRun> {
  const { out, inPlace, signal } = parseOptions(runOptions, options, "runNotebook");
  const { formatNotebook, parseNotebook } = await import("./file.js");
  const { executeNotebook } = await import("./execute.js");

  if (!existsSync(path)) throw new RaycostError(`There is no notebook ${path}.`);
  const original = readFileSync(path);
  const notebook = parseNotebook(original, path);
  const language = notebook.metadata.kernelspec?.language ?? "typescript";
  if (!/^(type|java)script$/i.test(language)) {
    throw new RaycostError(`${path} is a ${language} notebook. raycost runs TypeScript.`);
  }

  const { name, base } = parse(path);
  const run: NotebookRun = {
    notebook: join(out, `${name}.ipynb`),
    page: join(out, `${name}.html`),
    tables: [],
  };
  const outIsInput = existsSync(run.notebook) && realpathSync(run.notebook) === realpathSync(path);
  if (outIsInput && !inPlace) {
    throw new RaycostError(
      `Writing to ${out} would replace ${path}. Choose another folder, or run it in place.`,
    );
  }
  mkdirSync(out, { recursive: true });

  const task = { label: `Running ${base}`, unit: "cells", total: notebook.cells.length };
  const { tables, failure } = await interruptible(async (interrupt) => {
    const execution = await withProgress(task, (report) =>
      executeNotebook(notebook, dirname(path), interrupt, report),
    );
    stopIfInterrupted(interrupt);
    return execution;
  }, signal);

  const executed = formatNotebook(notebook);
  if (!outIsInput) writeWhole(run.notebook, executed);
  for (const [variable, bytes] of Object.entries(tables)) {
    const file = join(out, name, `${variable}.arrow`);
    writeWhole(file, bytes);
    run.tables.push(file);
  }
  const { notebookPage } = await import("../report/notebook.js");
  writeWhole(run.page, notebookPage(notebook, path));
  if (failure) {
    const written = [...(outIsInput ? [] : [run.notebook]), run.page, ...run.tables];
    throw new RaycostError(`${path}: ${failure}\nWrote what ran: ${written.join(", ")}`);
  }

  if (inPlace) {
    if (!readFileSync(path).equals(original)) {
      throw new RaycostError(`${path} changed while it ran, so it was not updated. See ${run.page}.`);
    }
    writeWhole(realpathSync(path), executed);
  }
  return run;
}
