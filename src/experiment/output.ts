import { rmSync } from "node:fs";
import type { Table } from "apache-arrow";
import { group } from "d3-array";
import { messageOf, RaycostError } from "../runtime/errors.js";
import type { Cell, Cells } from "./columns.js";
import { rowNamer } from "./compare.js";
import { formatOf } from "./encode.js";
import { saveTable, tableToReplace } from "./files.js";
import { Journal, readIfPresent, readJournals, type StoredResults } from "./journal.js";
import { PROVENANCE_KEY, type Provenance } from "./provenance.js";
import { cellsOf, resultsOf } from "./results.js";

/** A sweep's output file: the rows that earlier attempts left, and a journal for new ones. */
export class Output {
  private readonly journal: Journal;
  private readonly candidates: Map<Cell, Cells[]>;

  private constructor(
    private readonly path: string,
    private readonly runs: ReadonlySet<Cell>,
    readonly earlier: StoredResults[],
    provenance: Provenance,
  ) {
    const sameCode = earlier.filter((stored) => stored.provenance.library.code === provenance.library.code);
    const rows = sameCode.flatMap((stored) => stored.rows).filter((row) => !row.error && !row.callback);
    this.candidates = group(rows, (row) => row.run);
    this.journal = this.writing(() => new Journal(path, provenance));
  }

  /** `runs` holds the id of every run that this process is to make. */
  static async open(path: string, runs: ReadonlySet<Cell>, provenance: Provenance): Promise<Output> {
    if (formatOf(path) !== "arrow") {
      throw new RaycostError(
        `A sweep writes Arrow IPC, so it cannot write ${path}. Export its table afterwards.`,
      );
    }
    return new Output(path, runs, await readOwnResults(path, runs), provenance);
  }

  /** Finished rows of this run that this same code made. */
  rowsFor(run: string): Cells[] {
    return this.candidates.get(run) ?? [];
  }

  async append(row: Cells): Promise<void> {
    this.writing(() => this.journal.append(row));
    if (this.journal.rowCount > 1) return;
    // Two experiments that start together both find the path free. The later one to finish a row gives way.
    await readOwnResults(this.path, this.runs).catch((error) => {
      this.journal.remove();
      throw error;
    });
  }

  /** Writes the finished table, which makes the journals redundant. */
  async commit(table: Table): Promise<void> {
    await readOwnResults(this.path, this.runs);
    await saveTable(table, this.path).catch((error) => {
      throw this.writeError(error.cause ?? error);
    });
    // A run may have failed only because its scene is out of reach today. Its earlier row is still worth having.
    const failed = new Set(cellsOf(table).flatMap((row) => (row.error ? [row.run] : [])));
    for (const { path, rows } of this.earlier) {
      const isNeeded = path === this.path || rows.some((row) => !row.error && failed.has(row.run));
      if (!isNeeded) rmSync(path, { force: true });
    }
    this.journal.remove();
  }

  close(): void {
    if (this.journal.rowCount === 0) this.journal.remove();
  }

  private writing<T>(write: () => T): T {
    try {
      return write();
    } catch (error) {
      throw this.writeError(error);
    }
  }

  private writeError(cause: unknown): RaycostError {
    const advice = "The rows written so far are safe, and running the sweep again resumes it.";
    return new RaycostError(`Cannot write ${this.path}: ${messageOf(cause)}. ${advice}`, { cause });
  }
}

/** Reads an output file and its journals. It refuses them if they hold a result that is not among `runs`. */
async function readOwnResults(path: string, runs: ReadonlySet<Cell>): Promise<StoredResults[]> {
  // Journals come first, since another process removes its own only after it has written the table.
  const stored = readJournals(path);
  const bytes = readIfPresent(path);
  if (bytes?.length) {
    const table = await tableToReplace(bytes, path);
    if (!table.schema.metadata.has(PROVENANCE_KEY)) throw refusal(path, "a table that is not a sweep's");
    stored.unshift({ path, ...resultsOf(table) });
  }
  for (const { path, rows } of stored) {
    const unasked = rows.filter((row) => !row.error && !runs.has(row.run));
    if (unasked.length === 0) continue;
    throw new RaycostError(
      `${path} holds rows that this sweep does not ask for: ${unasked.length} of ${rows.length}, such as ` +
        `"${rowNamer(rows)(unasked[0])}". It was not overwritten. Ask for them too and pick rows with rowsOf, ` +
        "choose another output file, or delete that one.",
    );
  }
  return stored;
}

function refusal(path: string, content: string): RaycostError {
  return new RaycostError(
    `${path} holds ${content}. It was not overwritten: choose another output file, or delete that one.`,
  );
}
