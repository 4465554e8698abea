/** Runs cells: tslab's executor, with interrupts that reach the library and errors that Jupyter understands. */
import { format, types } from "node:util";
import type { Executor } from "tslab/dist/executor.js";
import { InterruptError, messageOf, RaycostError } from "../runtime/errors.js";
import { interruptible } from "../runtime/interrupt.js";
import { currentCell } from "./cell.js";
import { createCellConverter } from "./converter.js";
import { isRich, show } from "./show.js";
import { type ExecutorModule, tslabRequire } from "./tslab.js";

class CompileError extends RaycostError {
  override name = "CompileError";
}

/** How tslab and Node word an interrupt of a waiting cell and of a busy one. */
const interruptMessage = /^(Interrupted asynchronously|Script execution was interrupted)/;

function report(error: unknown): void {
  currentCell()?.fail(interruptMessage.test(messageOf(error)) ? new InterruptError() : error);
}

function reportUncaught(error: unknown): void {
  // Work that nobody awaits also ends with an interrupt, which has been reported already.
  if (!(error instanceof InterruptError)) report(error);
}

function showLastValue(value: unknown): void {
  if (types.isPromise(value)) console.warn("This cell ends in a promise: is an await missing?");
  else if (isRich(value)) show(value);
  else console.log(value);
}

export function createCellExecutor(): Executor {
  const { createExecutor }: ExecutorModule = tslabRequire()("./executor.js");
  const converter = createCellConverter();
  const diagnostics: string[] = [];
  const executor = createExecutor(
    process.cwd(),
    { node: converter, browser: converter, close: converter.close },
    {
      // tslab logs the value of a cell's last expression, and gives a diagnostic as a format and its values.
      log: showLastValue,
      error: (first, ...values) =>
        values.length > 0 ? diagnostics.push(format(first, ...values)) : report(first),
    },
  );

  // One signal covers all that has started since the last interrupt, in this cell or an earlier one.
  let interrupt = new AbortController();
  process.on("SIGINT", () => {
    interrupt.abort();
    interrupt = new AbortController();
    executor.interrupt();
  });
  process.on("uncaughtException", reportUncaught);
  process.on("unhandledRejection", reportUncaught);

  async function execute(source: string): Promise<boolean> {
    let succeeded = true;
    try {
      await interruptible(async () => (succeeded = await executor.execute(source)), interrupt.signal);
      if (diagnostics.length > 0) throw new CompileError(diagnostics.splice(0).join("\n"));
      return succeeded;
    } catch (error) {
      // A cell that an interrupt has made fail has said so already.
      if (succeeded || !(error instanceof InterruptError)) report(error);
      return false;
    }
  }
  return { ...executor, execute };
}
