/**
 * While a sweep runs, each finished row is appended to a journal beside its output file. Every process
 * writes a journal of its own, so none needs a lock, and a kill or a full disk can tear only a last line.
 */
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { RaycostError } from "../runtime/errors.js";
import type { Cells } from "./columns.js";
import { type Provenance, parseProvenance } from "./provenance.js";
import type { Results } from "./results.js";

const SUFFIX = /^\.[0-9a-f]{8}\.journal$/;

/** Results, and the file that holds them. */
export interface StoredResults extends Results {
  path: string;
}

/** JSON lines: the sweep's provenance, then one row a line. */
export class Journal {
  readonly path: string;
  rowCount = 0;

  constructor(
    out: string,
    private readonly provenance: Provenance,
  ) {
    this.path = `${out}.${randomUUID().slice(0, 8)}.journal`;
    mkdirSync(dirname(out), { recursive: true });
    try {
      this.write([]);
    } catch (error) {
      this.remove();
      throw error;
    }
  }

  append(row: Cells): void {
    this.write([row]);
    this.rowCount++;
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }

  private write(rows: Cells[]): void {
    // A process that finishes the same sweep first removes the journals that it has read.
    const lines = existsSync(this.path) ? rows : [this.provenance, ...rows];
    appendFileSync(this.path, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  }
}

/** The journals of an output file, oldest first. */
export function readJournals(out: string): StoredResults[] {
  const [folder, name] = [dirname(out), basename(out)];
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((file) => file.startsWith(name) && SUFFIX.test(file.slice(name.length)))
    .flatMap((file) => readJournal(join(folder, file)) ?? [])
    .sort((a, b) => a.provenance.created.localeCompare(b.provenance.created));
}

function readJournal(path: string): StoredResults | undefined {
  const text = readIfPresent(path)?.toString() ?? "";
  // Only what ends in a newline was written whole.
  const [header, ...lines] = text.split("\n").slice(0, -1);
  if (header === undefined) return undefined;
  const parseRow = (line: string, at: number): Cells => {
    try {
      return JSON.parse(line);
    } catch (cause) {
      throw new RaycostError(`Line ${at + 2} of ${path} is damaged. Delete that line to go on.`, { cause });
    }
  };
  return { path, provenance: parseProvenance(header, path), rows: lines.map(parseRow) };
}

/** Another process may remove a file at any moment, so asking first whether it exists would not do. */
export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw new RaycostError(`Cannot read ${path}: ${(error as Error).message}`, { cause: error });
  }
}
