import type { Table } from "apache-arrow";
import { z } from "zod";
import { messageOf, RaycostError } from "../runtime/errors.js";
import { writeWhole } from "../runtime/files.js";
import { parseOptions } from "../runtime/options.js";
import { type Cells, isTable, type SweepTable, timeColumns } from "./columns.js";
import { sameCell } from "./compare.js";
import { decodeTable, encodeTable, formatOf } from "./encode.js";
import { shortHash } from "./hash.js";
import { readIfPresent, readJournals } from "./journal.js";
import { PROVENANCE_KEY } from "./provenance.js";
import { cellsOf, collect, resultsOf, toTable } from "./results.js";
import { counterColumns } from "./roles.js";

export const partialOptions = z.strictObject({ partial: z.boolean().default(false) });

/**
 * Saves any Arrow table: as Parquet or CSV if the path ends that way, and otherwise as Arrow IPC.
 * If an IPC file holds results that the new table lacks, it is kept under another name.
 */
export async function saveTable(table: Table, path: string): Promise<void> {
  if (!isTable(table) || typeof path !== "string") {
    throw new RaycostError("saveTable takes an Arrow table, then a path. Is an await missing?");
  }
  const format = formatOf(path);
  const bytes = await encodeTable(table, format);
  const existing = format === "arrow" ? readIfPresent(path) : undefined;
  if (existing?.length && !supersedes(table, await tableToReplace(existing, path))) {
    const backup = `${path}.${shortHash(existing).slice(0, 8)}.bak`;
    writeWhole(backup, existing);
    console.warn(`${path} held other results. They are now in ${backup}.`);
  }
  writeWhole(path, bytes);
}

/** Opens an Arrow IPC file. With `partial`, an unfinished sweep gives the rows that it has so far. */
export async function openTable(path: string, options: { partial?: boolean } = {}): Promise<SweepTable> {
  const { partial } = parseOptions(partialOptions, options, "openTable");
  const journals = readJournals(path);
  const bytes = readIfPresent(path);
  const saved = bytes && ((await decodeTable(bytes, path)) as SweepTable);
  const latest = journals.at(-1)?.provenance;
  if (saved && !(partial && latest)) return saved;
  if (!latest) throw new RaycostError(`There is no file ${path}.`);

  const sources = [...(saved ? [resultsOf(saved)] : []), ...journals].filter(
    ({ provenance }) => provenance.library.code === latest.library.code,
  );
  const rows = [...new Map(sources.flatMap(({ rows }) => rows).map((row) => [row.run, row])).values()];
  if (partial) return toTable(collect(latest, rows, sources));
  const done = `${rows.length} of ${(latest.shard ?? latest).runs} runs`;
  throw new RaycostError(
    `The sweep into ${path} is unfinished, with ${done} done. Run it again to finish it.`,
  );
}

export async function tableToReplace(bytes: Buffer, path: string): Promise<Table> {
  try {
    return await decodeTable(bytes, path);
  } catch (cause) {
    throw new RaycostError(`${messageOf(cause)} It was not overwritten: choose another path.`, { cause });
  }
}

/** Whether `next` has every result of `old`. Its times may be new, as they are when a cell is run again. */
function supersedes(next: Table, old: Table): boolean {
  if (!old.schema.metadata.has(PROVENANCE_KEY)) return String(next.schema) === String(old.schema);
  const later = new Map(cellsOf(next).map((row) => [row.run, row]));
  const exact = ["sceneHash", "rayHash", ...counterColumns(old.schema.fields.map(({ name }) => name))];
  const isKept = (row: Cells, now: Cells | undefined): boolean =>
    exact.every((name) => row[name] === null || sameCell(row[name], now?.[name])) &&
    timeColumns.every((name) => row[name] === null || typeof now?.[name] === "number");
  return cellsOf(old).every((row) => row.error || isKept(row, later.get(row.run)));
}
