import { randomUUID } from "node:crypto";
import { inspect } from "node:util";
import { joinLines } from "../report/notebook-format.js";
import { messageOf, RaycostError } from "../runtime/errors.js";
import { type Content, Outputs } from "./outputs.js";

/** Jupyter's server drops text that comes faster than about this many characters a second. */
const MAX_REPEATED_TEXT = 1_000_000;

let current: Cell | undefined;

/** The cell that is running or ran last, or nothing outside our kernel. */
export function currentCell(): Cell | undefined {
  return current;
}

/** A stack without the frames of Node, tslab and our kernel, which tell a cell's author nothing. */
function tracebackOf(error: unknown): string[] {
  const lines = inspect(error).split("\n");
  // Cells run as "evalmachine". Our frames above a cell's are the library's, and those below are the kernel's.
  const outermost = lines.findLastIndex((line) => /^\s+at .*evalmachine/.test(line));
  const isMachinery = (line: string, index: number): boolean =>
    /^\s+at .*(node:|[\\/]tslab[\\/])/.test(line) ||
    (outermost >= 0 && index > outermost && /^\s+at .*launcher\.cjs/.test(line));
  return lines.filter((line, index) => !isMachinery(line, index));
}

/** One execution of a cell, seen from inside the kernel. */
export class Cell {
  /** Why the cell failed, as Jupyter describes an error. */
  failure?: Content;
  /** What has been shown, apart from status lines. It is kept only while the cell runs. */
  private outputs?: Outputs;
  private statusId?: string;
  private hadStatus = false;

  constructor(private readonly send: (type: string, content: Content) => void) {}

  start(): void {
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    current = this;
    this.outputs = new Outputs();
  }

  publish(type: string, content: Content): void {
    this.outputs?.receive(type, content);
    this.send(type, content);
  }

  fail(error: unknown): void {
    const ename = error instanceof Error ? error.name : "Error";
    const evalue = messageOf(error);
    const traceback = error instanceof RaycostError ? [`${ename}: ${evalue}`] : tracebackOf(error);
    this.failure = { ename, evalue, traceback };
    this.publish("error", this.failure);
  }

  /** Shows passing text, which replaces the last. An empty text takes it away. */
  status(text: string): void {
    if (!this.outputs || (!text && !this.statusId)) return;
    const type = this.statusId ? "update_display_data" : "display_data";
    const id = this.statusId ?? randomUUID();
    this.send(type, {
      data: text ? { "text/plain": text } : {},
      metadata: {},
      transient: { display_id: id },
    });
    this.statusId = text ? id : undefined;
    this.hadStatus = true;
  }

  /** Jupyter can blank one output but not remove it. So the cell is cleared, and the rest is sent again. */
  finish(): void {
    this.status("");
    const messages = this.hadStatus ? this.outputs?.messages() : undefined;
    this.outputs = undefined;
    const characters = messages?.reduce((sum, [, { text = "" }]) => sum + joinLines(text).length, 0) ?? 0;
    if (!messages || characters > MAX_REPEATED_TEXT) return;
    this.send("clear_output", { wait: messages.length > 0 });
    for (const [type, content] of messages) this.send(type, content);
  }
}
