import { extname } from "node:path";
import type { Table, Vector } from "apache-arrow";
import type { BasicType } from "hyparquet-writer";
import { messageOf, RaycostError } from "../runtime/errors.js";
import { checkFormatVersion, FORMAT_KEY, FORMAT_VERSION } from "./provenance.js";

export type TableFormat = "arrow" | "parquet" | "csv";

/** An Arrow IPC file begins and ends with this. */
const ARROW_MAGIC = "ARROW1";

/** As arrays and strings, the cells of a million rays would take gigabytes. */
const CSV_ROWS_AT_ONCE = 1000;

/** Arrow IPC goes by many extensions, but under these it would pass for something else. */
const otherExtensions = ["json", "jsonl", "tsv", "txt", "xls", "xlsx", "html"];

const parquetTypes: Record<string, BasicType | undefined> = {
  Bool: "BOOLEAN",
  Float32: "FLOAT",
  Float64: "DOUBLE",
  Int32: "INT32",
  Uint32: "INT64",
  Utf8: "STRING",
};

export function formatOf(path: string): TableFormat {
  const extension = extname(path).slice(1).toLowerCase();
  if (otherExtensions.includes(extension)) {
    throw new RaycostError(`Cannot write ${path}: a table is saved as .arrow, .parquet or .csv.`);
  }
  return extension === "parquet" || extension === "csv" ? extension : "arrow";
}

export function encodeTable(table: Table, format: TableFormat): Promise<Uint8Array> {
  return { arrow: toIpc, parquet: toParquet, csv: toCsv }[format](table);
}

export async function decodeTable(bytes: Buffer, path: string): Promise<Table> {
  const { tableFromIPC } = await import("apache-arrow");
  const magicAt = (start: number): boolean =>
    bytes.toString("latin1", start, start + ARROW_MAGIC.length) === ARROW_MAGIC;
  if (!magicAt(0)) throw new RaycostError(`${path} is not an Arrow IPC file.`);
  if (!magicAt(bytes.length - ARROW_MAGIC.length)) throw new RaycostError(`${path} is cut short.`);
  let table: Table;
  try {
    table = tableFromIPC(bytes);
  } catch (cause) {
    throw new RaycostError(`${path} is damaged: ${messageOf(cause)}`, { cause });
  }
  checkFormatVersion(table.schema.metadata.get(FORMAT_KEY), path);
  return table;
}

function metadataOf(table: Table): Map<string, string> {
  return new Map([...table.schema.metadata, [FORMAT_KEY, String(FORMAT_VERSION)]]);
}

async function toIpc(table: Table): Promise<Uint8Array> {
  const arrow = await import("apache-arrow");
  // One copy of Arrow writes a corrupt file from another's table, and `instanceof` accepts both.
  if (Object.getPrototypeOf(table) !== arrow.Table.prototype) {
    throw new RaycostError(
      "This table comes from another copy of apache-arrow. Load it and raycost the same way, both with import or both with require.",
    );
  }
  const schema = new arrow.Schema(table.schema.fields, metadataOf(table));
  return arrow.tableToIPC(new arrow.Table(schema, table.batches), "file");
}

async function toParquet(table: Table): Promise<Uint8Array> {
  const { parquetWriteBuffer } = await import("hyparquet-writer");
  const columnData = table.schema.fields.map(({ name, type }, at) => {
    const parquetType = parquetTypes[String(type.dictionary ?? type)];
    const column = table.getChildAt(at) as Vector;
    const data = column.nullCount > 0 ? [...column] : column.toArray();
    const widen = (value: number | null): bigint | null => (value === null ? null : BigInt(value));
    return { name, type: parquetType, data: parquetType === "INT64" ? Array.from(data, widen) : data };
  });
  const kvMetadata = [...metadataOf(table)].map(([key, value]) => ({ key, value }));
  return new Uint8Array(parquetWriteBuffer({ columnData, kvMetadata }));
}

async function toCsv(table: Table): Promise<Uint8Array> {
  const { stringify } = await import("csv-stringify/sync");
  const lines = (records: unknown[][]): Buffer =>
    Buffer.from(stringify(records, { escape_formulas: true, cast: { boolean: String } }));
  const parts = [lines([table.schema.fields.map(({ name }) => name)])];
  for (let first = 0; first < table.numRows; first += CSV_ROWS_AT_ONCE) {
    const part = table.slice(first, first + CSV_ROWS_AT_ONCE);
    const columns = part.schema.fields.map((_, at) => [...(part.getChildAt(at) ?? [])]);
    parts.push(lines(Array.from({ length: part.numRows }, (_, row) => columns.map((cells) => cells[row]))));
  }
  return Buffer.concat(parts);
}
