/** Tables come as Arrow tables or as lists of plain objects. Figures read both as the latter. */
import { isTable } from "../experiment/columns.js";
import { wrongInput } from "../runtime/messages.js";
import { unknownName } from "../runtime/options.js";

export type Row = Readonly<Record<string, unknown>>;

/** An Arrow table, or a list of plain objects. */
export type Rows = Iterable<object>;

/** Whether a value is one object of named things, and not a list, a table or a promise. */
export function isKeyed(value: unknown): value is Row {
  return typeof value === "object" && value !== null && !(Symbol.iterator in value || "then" in value);
}

export interface Records {
  readonly columns: readonly string[];
  readonly length: number;
  /** Reads one value, so that a table of a million rays is never copied to show its first rows. */
  get(row: number, column: string): unknown;
}

export function readRecords(rows: unknown, owner: string): Records {
  if (isTable(rows)) {
    const children = new Map(rows.schema.fields.map(({ name }) => [name, rows.getChild(name)]));
    return {
      columns: [...children.keys()],
      length: rows.numRows,
      get: (row, name) => children.get(name)?.get(row),
    };
  }
  const list = Symbol.iterator in Object(rows) ? [...(rows as Iterable<Row>)] : undefined;
  if (!list?.every((row) => typeof row === "object" && row !== null)) {
    throw wrongInput(owner, "an Arrow table or a list of objects", rows);
  }
  const columns = new Set<string>();
  for (const row of list) for (const name of Object.keys(row)) columns.add(name);
  return { columns: [...columns], length: list.length, get: (row, name) => list[row][name] };
}

export function checkColumns(wanted: readonly string[], columns: readonly string[]): void {
  const unknown = wanted.find((name) => !columns.includes(name));
  if (unknown !== undefined) throw unknownName("column", unknown, columns);
}

/** Null is an option that a run does not take; NaN is a measurement that it does not have. */
export function isMissing(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}
