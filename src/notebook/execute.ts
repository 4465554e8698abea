/** Executes a notebook's cells in order, on a kernel of their own. */
import { joinLines, type Notebook, type NotebookCell } from "../report/notebook-format.js";
import { InterruptError, messageOf } from "../runtime/errors.js";
import { KernelClient } from "./client.js";
import { kernelName } from "./kernelspec.js";
import { Outputs } from "./outputs.js";

export interface Execution {
  /** Arrow files, by the name of the variable that held the table. */
  tables: Record<string, Uint8Array>;
  /** Which cell failed, and why. The cells after it did not run. */
  failure?: string;
}

/** Replaces the notebook's outputs. `report` is told how many of its cells are done. */
export async function executeNotebook(
  notebook: Notebook,
  folder: string,
  signal: AbortSignal,
  report: (done: number) => void,
): Promise<Execution> {
  const code = new Map<NotebookCell, Outputs>();
  for (const cell of notebook.cells.filter(({ cell_type }) => cell_type === "code")) {
    const outputs = new Outputs();
    code.set(cell, outputs);
    cell.outputs = outputs.list;
    cell.execution_count = null;
  }

  const kernel = new KernelClient(folder, signal);
  try {
    Object.assign(notebook.metadata, { kernelspec: kernelName, language_info: await kernel.connect() });
    let count = 0;
    for (const [cell, outputs] of code) {
      const source = joinLines(cell.source);
      if (source.trim() === "") continue;
      report(notebook.cells.indexOf(cell));
      cell.execution_count = ++count;
      try {
        await kernel.execute(source, (type, content) => {
          // A cell may update a display that an earlier one made.
          const receivers = type === "update_display_data" ? code.values() : [outputs];
          for (const receiver of receivers) receiver.receive(type, content);
        });
      } catch (error) {
        if (error instanceof InterruptError) throw error;
        outputs.receive("error", { ename: "Error", evalue: messageOf(error), traceback: [messageOf(error)] });
        return { tables: {}, failure: describeFailure(notebook, cell) };
      }
      if (!cell.metadata.tags?.includes("raises-exception") && errorsOf(cell).length > 0) {
        return { tables: await kernel.tables(), failure: describeFailure(notebook, cell) };
      }
    }
    return { tables: await kernel.tables() };
  } finally {
    await kernel.stop();
  }
}

function errorsOf(cell: NotebookCell): string[] {
  return cell.outputs?.flatMap((output) => (output.output_type === "error" ? output.traceback : [])) ?? [];
}

function describeFailure(notebook: Notebook, cell: NotebookCell): string {
  const place = `cell ${notebook.cells.indexOf(cell) + 1} of ${notebook.cells.length} (In [${cell.execution_count}])`;
  const lines = joinLines(cell.source).trimEnd().split("\n");
  const listing = lines.map((line, index) => `${String(index + 1).padStart(4)} | ${line}`);
  return [`${place} failed.`, "", ...listing, "", ...errorsOf(cell)].join("\n");
}
