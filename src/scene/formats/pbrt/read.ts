import { realpath } from "node:fs/promises";
import { basename } from "node:path";
import { InterruptError, RaycostError } from "../../../runtime/errors.js";
import { breathe, interruptible } from "../../../runtime/interrupt.js";
import { withProgress } from "../../../runtime/progress.js";
import type { Camera } from "../../camera.js";
import type { Shape } from "../../shape.js";
import { type Input, sizeOf, withInput } from "../input.js";
import { errorAt, Interpreter, StatementError } from "./interpreter.js";
import { Lexer } from "./lexer.js";
import type { Statement } from "./statement.js";

const MAX_INCLUDES = 100_000;
const MAX_INCLUDE_DEPTH = 64;
const STATEMENTS_PER_BREATH = 1024;

/** Reads the geometry and the camera of a scene for pbrt, version 1 to 4. */
export function readPbrt(
  path: string,
  { skipUnsupported = false }: { skipUnsupported?: boolean } = {},
): Promise<{ shapes: Shape[]; views: Record<string, Camera> }> {
  return interruptible((signal) =>
    withProgress({ label: `Loading ${basename(path)}`, unit: "bytes", total: 0 }, async (report) => {
      const interpreter: Interpreter = new Interpreter(path, skipUnsupported, (file) => files.read(file));
      const files = new FileReader(interpreter, signal, report);
      await files.read(path);
      return interpreter.finish();
    }),
  );
}

/** Streams a file, and those that it includes, through the interpreter. */
class FileReader {
  private readonly openPaths: string[] = [];
  private fileCount = 0;
  private statementCount = 0;
  private bytesRead = 0;

  constructor(
    private readonly interpreter: Interpreter,
    private readonly signal: AbortSignal,
    private readonly report: (bytes: number) => void,
  ) {}

  async read(path: string): Promise<void> {
    await sizeOf(path);
    const real = await realpath(path);
    if (this.openPaths.includes(real)) {
      const cycle = [...this.openPaths.slice(this.openPaths.indexOf(real)), real].map((each) =>
        basename(each),
      );
      throw new RaycostError(`the files include each other in a cycle: ${cycle.join(" > ")}`);
    }
    if (this.openPaths.length > MAX_INCLUDE_DEPTH)
      throw new RaycostError(`includes nest over ${MAX_INCLUDE_DEPTH} deep`);
    if (this.fileCount++ > MAX_INCLUDES) throw new RaycostError(`there are over ${MAX_INCLUDES} includes`);

    this.openPaths.push(real);
    await withInput(path, (input) => this.runFile(input));
    this.openPaths.pop();
  }

  private async runFile(input: Input): Promise<void> {
    const lexer = new Lexer(input);
    for (let isLast = false; ; isLast = !(await input.more())) {
      const start = input.position;
      const statements = lexer.read(isLast);
      this.bytesRead += input.position - start;
      this.report(this.bytesRead);
      await this.runStatements(statements);
      if (isLast) return;
    }
  }

  private async runStatements(statements: readonly Statement[]): Promise<void> {
    for (const statement of statements) {
      try {
        const reading = this.interpreter.run(statement);
        if (reading) await reading;
      } catch (error) {
        const isComplete = error instanceof StatementError || error instanceof InterruptError;
        throw error instanceof RaycostError && !isComplete ? errorAt(statement, error.message) : error;
      }
      if (++this.statementCount % STATEMENTS_PER_BREATH === 0) await breathe(this.signal);
    }
  }
}
