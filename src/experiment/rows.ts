import { inspect } from "node:util";
import type { Table } from "apache-arrow";
import { least } from "d3-array";
import { RaycostError } from "../runtime/errors.js";
import { wrongInput } from "../runtime/messages.js";
import { unknownName } from "../runtime/options.js";
import { type Cells, isTable, type SweepRow, timeColumns } from "./columns.js";
import { keepAliveWith } from "./live.js";
import { cellsOf } from "./results.js";
import { counterColumns, setsTheTask, settingCell, settingColumns } from "./roles.js";

/** Rows of a sweep: its table, or rows taken from it. */
export type Rows<Row extends SweepRow = SweepRow> = Table | readonly Row[];

type Wanted<Name extends keyof SweepRow> =
  | SweepRow[Name]
  | (SweepRow[Name] extends string ? string : never)
  | (Name extends "lazyDepth" | "maxDepth" ? string : never);

/** Which rows to take: a test, or for some columns a value or a list of values. */
export type Where =
  | { readonly [Name in keyof SweepRow]?: Wanted<Name> | readonly Wanted<Name>[] }
  | ((row: SweepRow) => boolean);

export type NumberColumn = {
  [Name in keyof SweepRow]: SweepRow[Name] extends number | null ? Name : never;
}[keyof SweepRow];

/** The rows that match, as plain objects. A result that is missing is NaN, since null would count as 0. */
export function rowsOf<Row extends SweepRow>(results: Rows<Row>, where: Where = {}): Row[] {
  if (!isTable(results) && !Array.isArray(results))
    throw wrongInput("rowsOf", "a sweep's table, or rows from one", results);
  const rows: readonly Row[] = isTable(results) ? (plainRows(results) as Row[]) : results;
  if (typeof where === "function") return rows.filter(where);

  const wanted = Object.entries(where).map(([name, values]) => {
    checkColumn(rows, name);
    return { name: name as keyof SweepRow, cells: [values].flat().map((value) => settingCell(name, value)) };
  });
  return rows.filter((row) => wanted.every(({ name, cells }) => cells.includes(row[name])));
}

/** The one row that matches. It is an error if none does, or several do. */
export function rowOf<Row extends SweepRow>(results: Rows<Row>, where: Where = {}): Row {
  const rows = rowsOf(results, where);
  if (rows.length === 1) return rows[0];
  if (rows.length === 0) throw new RaycostError(`No row matches ${describeWhere(where)}.`);
  const axes = axesOf(rows).join(", ");
  throw new RaycostError(`${rows.length} rows match ${describeWhere(where)}. They differ in: ${axes}.`);
}

/** Of the rows that match, the one with the least value in a column, such as "testsPerRay". */
export function bestRow<Row extends SweepRow>(
  results: Rows<Row>,
  column: NumberColumn,
  where: Where = {},
): Row {
  const rows = rowsOf(results, where);
  checkColumn(rows, column);
  const best = least(rows, (row) => row[column] ?? NaN);
  if (!best) throw new RaycostError(`No row that matches ${describeWhere(where)} has a value for ${column}.`);
  return best;
}

/**
 * The fewest leading settings that tell these rows apart. A setting that only follows from earlier ones, as
 * a default cost follows from the builder, is left out.
 */
export function axesOf(rows: readonly (SweepRow | Cells)[], among: string[] = settingColumns()): string[] {
  const axes: string[] = [];
  let distinct = 1;
  for (const name of among) {
    const keys = rows.map((row) => JSON.stringify([...axes, name].map((axis) => (row as Cells)[axis])));
    const { size } = new Set(keys);
    if (size > distinct) axes.push(name);
    distinct = size;
  }
  return axes;
}

/** The settings that tell these rows' scenes and rays apart, even those that change together with the builder. */
export function taskAxesOf(rows: readonly SweepRow[]): string[] {
  return axesOf(rows, settingColumns().filter(setsTheTask));
}

/** A short name for a row, such as "builder sbvh, alpha 0.001". Settings that do not apply are left out. */
export function describeRow(row: SweepRow | Cells, columns: readonly string[]): string {
  const cells = row as Cells;
  const describe = (name: string): string[] => {
    if (name === "lazyDepth" && cells[name] === null && !cells.lazy) return ["eager"];
    return (cells[name] ?? null) === null ? [] : [`${name} ${cells[name]}`];
  };
  return columns.flatMap(describe).join(", ");
}

function plainRows(table: Table): SweepRow[] {
  const names = table.schema.fields.map(({ name }) => name);
  const isNumeric = (name: string): boolean => String(table.getChild(name)?.type).startsWith("Float");
  const results = [...counterColumns(names), ...timeColumns.filter((name) => names.includes(name))];
  const numbers = results.filter(isNumeric);
  const rows = cellsOf(table);
  for (const row of rows) {
    for (const name of numbers) row[name] ??= NaN;
    keepAliveWith(row, table.schema.metadata);
  }
  return rows as unknown as SweepRow[];
}

function checkColumn(rows: readonly SweepRow[], name: string): void {
  if (rows.length > 0 && !(name in rows[0])) throw unknownName("column", name, Object.keys(rows[0]));
}

function describeWhere(where: Where): string {
  return typeof where === "function" ? "the test" : inspect(where, { breakLength: Infinity });
}
