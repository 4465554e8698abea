import type { Table } from "apache-arrow";
import { extent, group, mean } from "d3-array";
import { type Cell, type Cells, medianTimeColumns } from "./columns.js";
import { resultsOf } from "./results.js";
import { counterColumns } from "./roles.js";
import { axesOf, describeRow } from "./rows.js";

/** How a later table compares with an earlier one. */
export interface Comparison {
  /** True when some rows were compared, and no counter differs. Look at `notCompared` too. */
  same: boolean;
  /** How many rows were compared. */
  compared: number;
  /** The statistics, counters and metrics that were compared. */
  columns: string[];
  differences: { column: string; row: string; before: Cell; after: Cell }[];
  /** Later over earlier: the geometric mean over the rows, and the extremes. */
  timeRatios: { column: string; ratio: number; least: number; most: number }[];
  notCompared: { row: string; reason: string }[];
}

/** Areas and other sums of floats may differ in their last bits. Counts below 10^12 must be equal. */
const RELATIVE_TOLERANCE = 1e-12;

/** Compares two sweeps' tables run by run: counters exactly, and times as ratios. */
export function compareTables(before: Table, after: Table): Comparison {
  return compareRows(resultsOf(before).rows, resultsOf(after).rows);
}

/** `excuses` holds, for each run that was not repeated, the reason. */
export function compareRows(
  before: Cells[],
  after: Cells[],
  excuses: ReadonlyMap<Cell, string> = new Map(),
): Comparison {
  const earlier = new Set(before.map((row) => row.run));
  const later = new Map(after.map((row) => [row.run, row]));
  const added = after.filter((row) => !earlier.has(row.run));
  const nameOf = rowNamer([...before, ...added]);

  const pairs: [Cells, Cells][] = [];
  const notCompared: Comparison["notCompared"] = [];
  for (const row of before) {
    const partner = later.get(row.run);
    const reason = excuses.get(row.run) ?? obstacle(row, partner);
    if (reason) notCompared.push({ row: nameOf(row), reason });
    else if (partner) pairs.push([row, partner]);
  }
  for (const row of added) notCompared.push({ row: nameOf(row), reason: "It is only in the later table." });

  const columns = counterColumns(Object.keys(before[0] ?? {})).filter((name) =>
    pairs.some(([old, now]) => old[name] !== null && (now[name] ?? null) !== null),
  );
  const differences = pairs.flatMap(([old, now]) =>
    (now.error ? ["error"] : columns.filter((name) => !sameCell(old[name], now[name]))).map((column) => ({
      column,
      row: nameOf(old),
      before: old[column],
      after: now[column] ?? null,
    })),
  );
  const same = pairs.length > 0 && differences.length === 0;
  return { same, compared: pairs.length, columns, differences, timeRatios: timeRatios(pairs), notCompared };
}

/** A comparison as lines of text. */
export function describeComparison(comparison: Comparison): string {
  const { compared, columns, differences, timeRatios, notCompared } = comparison;
  const differing = group(differences, ({ column }) => column);
  const equal = columns.filter((column) => !differing.has(column));
  const times = (ratio: number): string => `${ratio.toFixed(2)}x`;
  const lines = [`Compared ${compared} of ${compared + notCompared.length} rows.`];
  if (equal.length > 0) lines.push(`Equal: ${equal.join(", ")}.`);
  for (const [column, cases] of differing) {
    lines.push(`DIFFERENT: ${column}, in ${cases.length} of ${compared} rows`);
    lines.push(...listed(cases.map(({ row, before, after }) => `${row}: was ${before}, is ${after}`)));
  }
  for (const { column, ratio, least, most } of timeRatios) {
    lines.push(`${column}: ${times(ratio)} the earlier time (${times(least)} to ${times(most)})`);
  }
  for (const [reason, cases] of group(notCompared, ({ reason }) => reason)) {
    lines.push(`Not compared: ${reason}`, ...listed(cases.map(({ row }) => row)));
  }
  return lines.join("\n");
}

/** Indented lines, the first few of them. */
export function listed(lines: readonly string[], limit = 10): string[] {
  const rest = lines.length > limit ? [`and ${lines.length - limit} more`] : [];
  return [...lines.slice(0, limit), ...rest].map((line) => `  ${line}`);
}

/** Names rows by their scene, their builder and whatever else tells them apart. */
export function rowNamer(rows: readonly Cells[]): (row: Cells) => string {
  const columns = [...new Set(["scene", "builder", ...axesOf(rows)])];
  return (row) => describeRow(row, columns);
}

export function sameCell(a: Cell | undefined, b: Cell | undefined): boolean {
  if (typeof a !== "number" || typeof b !== "number") return (a ?? null) === (b ?? null);
  return Math.abs(a - b) <= RELATIVE_TOLERANCE * Math.abs(a);
}

/** Why a row can never be compared, whatever it is compared with. */
export function unrepeatable(row: Cells): string | undefined {
  if (row.error) return "The run had failed.";
  return row.callback ? "It came from a callback, which a table does not record." : undefined;
}

function obstacle(old: Cells, now: Cells | undefined): string | undefined {
  if (!now) return "It is only in the earlier table.";
  if (unrepeatable(old)) return unrepeatable(old);
  if (!now.sceneHash) return `The scene is missing. ${now.error}`;
  if (now.sceneHash !== old.sceneHash) return "The scene has another hash.";
  return now.rayHash !== old.rayHash ? "The camera or the rays have changed." : undefined;
}

function timeRatios(pairs: [Cells, Cells][]): Comparison["timeRatios"] {
  return medianTimeColumns.flatMap((column) => {
    const ratios = pairs
      .map(([old, now]) => Number(now[column]) / Number(old[column]))
      .filter((ratio) => ratio > 0 && ratio < Infinity);
    const [least, most] = extent(ratios);
    if (least === undefined) return [];
    return [{ column, ratio: Math.exp(mean(ratios, Math.log) ?? 0), least, most }];
  });
}
