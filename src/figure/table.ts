/** Chooses the rows and columns of a table to read, and formats their values. */
import { inspect } from "node:util";
import { range } from "d3-array";
import { format } from "d3-format";
import { z } from "zod";
import { grouped } from "../runtime/messages.js";
import { parseOptions } from "../runtime/options.js";
import { type BuilderName, builders } from "../tree/builders.js";
import { BUILT_IN, formatNumber, formatValue, oneLine } from "./format.js";
import { checkColumns, isKeyed, isMissing, type Records, type Rows, readRecords } from "./records.js";
import { sweepSummary } from "./sweep/summary.js";
import { type TextColumn, TextTable } from "./text-table.js";

export interface TableOptions {
  /** The columns to show, in order: their names, or an object from each name to its heading. */
  columns?: readonly string[] | Readonly<Record<string, string>>;
  /** A longer table is cut, and says so. 40 by default; Infinity shows all. */
  maxRows?: number;
  /** Significant digits for numbers that are not whole. 3 by default. */
  digits?: number;
  /** Whether columns that never change move to a note. By default, if there are over 8 and none were chosen. */
  fold?: boolean;
  title?: string;
}

const tableOptions = z.strictObject({
  columns: z.union([z.array(z.string()).min(1), z.record(z.string(), z.string())]).optional(),
  maxRows: z.union([z.int().min(1), z.literal(Infinity)]).default(40),
  digits: z.int().min(1).max(15).default(3),
  fold: z.boolean().optional(),
  title: z.string().optional(),
});

function formatCell(value: unknown, digits: number): string {
  if (isMissing(value)) return "–";
  if (typeof value === "bigint") return grouped(value);
  if (typeof value === "number") return isShort(value) ? formatValue(value) : formatNumber(value, digits);
  if (value instanceof Date) return value.toJSON() ?? "–";
  return oneLine(
    typeof value === "object" ? inspect(value, { breakLength: Infinity, compact: true }) : String(value),
  );
}

/** Whether a number looks typed and not measured, as 0.125 or 1e-5 does. Rounding would misreport it. */
function isShort(value: number): boolean {
  return Number.isInteger(value) || Number(value.toPrecision(4)) === value;
}

/** Measurements of like size get one number of decimals, so that their points line up. */
function formatColumn(heading: string, values: readonly unknown[], digits: number): TextColumn {
  const present = values.filter((value) => !isMissing(value));
  const isNumeric = present.every((value) => typeof value === "number" || typeof value === "bigint");
  const numbers = present.filter((value): value is number => Number.isFinite(value) && value !== 0);
  const least = numbers.reduce((found, value) => Math.min(found, Math.abs(value)), Infinity);
  const most = numbers.reduce((found, value) => Math.max(found, Math.abs(value)), 0);
  const linesUp = !numbers.every(isShort) && least >= 1e-3 && most < 1e15 && most / least < 1e4;
  const fixed = format(`,.${linesUp ? Math.max(0, digits - 1 - Math.floor(Math.log10(least))) : 0}f`);
  const cells = values.map((value) =>
    linesUp && Number.isFinite(value) ? fixed(value as number) : formatCell(value, digits),
  );
  return { heading: oneLine(heading), cells, align: isNumeric ? "right" : "left" };
}

/** A sweep stores `lazyDepth: "all"`, `maxDepth: "auto"` and the lack of a callback as null. This gives a word. */
function wordBehindNull(records: Records, row: number, column: string): string | undefined {
  if (records.get(row, column) !== null || !records.columns.includes("rayHash")) return undefined;
  if (column === "label") return BUILT_IN;
  const option = builders[records.get(row, "builder") as BuilderName]?.options.shape[column];
  const byDefault: unknown = option?.safeParse(undefined).data;
  return typeof byDefault === "string" ? byDefault : undefined;
}

function isConstant(records: Records, column: string): boolean {
  const first = records.get(0, column);
  for (let row = 1; row < records.length; row++)
    if (!Object.is(records.get(row, column), first)) return false;
  return true;
}

/** Formats an Arrow table, a list of objects, or one object such as `tree.stats()`. */
export function table(rows: Rows | object, options: TableOptions = {}): TextTable {
  const { columns, maxRows, digits, fold, title } = parseOptions(tableOptions, options, "table");
  const isOneObject = isKeyed(rows);
  const records = readRecords(isOneObject ? [rows] : rows, "table");
  const summary = columns || fold === false || records.length < 2 ? null : sweepSummary(records);
  const chosen = columns ?? summary ?? records.columns;
  let headings = Array.isArray(chosen) ? chosen.map((name) => [name, name]) : Object.entries(chosen);
  if (records.length > 0)
    checkColumns(
      headings.map(([name]) => name),
      records.columns,
    );
  const isWide = fold ?? (!columns && headings.length > 8);

  // One object, or one wide row, reads best downward.
  if (isOneObject || (isWide && records.length === 1)) {
    if (!isOneObject) headings = headings.filter(([name]) => !isMissing(records.get(0, name)));
    const names = headings.map(([, heading]) => oneLine(heading));
    const cells = headings.map(([name]) => formatCell(records.get(0, name), digits));
    const pair: TextColumn[] = [
      { heading: "name", cells: names, align: "left" },
      { heading: "value", cells, align: "right" },
    ];
    return new TextTable(pair, [], title && oneLine(title));
  }

  const notes: string[] = [];
  const shown = range(Math.min(records.length, maxRows));
  if (records.length === 0) notes.push("No rows.");
  if (shown.length < records.length) {
    notes.push(
      `The first ${formatNumber(shown.length)} of ${formatNumber(records.length)} rows. Set maxRows for more.`,
    );
  }
  const constant = isWide ? headings.filter(([name]) => isConstant(records, name)) : [];
  if (constant.length < headings.length) {
    headings = headings.filter((entry) => !constant.includes(entry));
    const facts = constant
      .filter(([name]) => !isMissing(records.get(0, name)))
      .map(([name, heading]) => `${oneLine(heading)} ${formatCell(records.get(0, name), digits)}`);
    if (facts.length > 0) notes.push(`In every row: ${facts.join("; ")}.`);
  }
  if (summary) {
    notes.push(
      `${records.columns.length - summary.length} more columns: name them in "columns", or set fold: false.`,
    );
  }
  const formatted = headings.map(([name, heading]) => {
    const values = shown.map((row) => records.get(row, name));
    const column = formatColumn(heading, values, digits);
    return { ...column, cells: column.cells.map((cell, row) => wordBehindNull(records, row, name) ?? cell) };
  });
  return new TextTable(formatted, notes, title && oneLine(title));
}
