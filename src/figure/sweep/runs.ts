/** What the figures of a sweep have in common: which rows they draw, and what they call them. */
import { greatest, group } from "d3-array";
import { z } from "zod";
import { type SweepRow, timeColumns } from "../../experiment/columns.js";
import { settingColumns } from "../../experiment/roles.js";
import { axesOf, type Rows, rowsOf, type Where } from "../../experiment/rows.js";
import { RaycostError } from "../../runtime/errors.js";
import type { Captions } from "../drawing.js";
import type { Figure } from "../figure.js";
import { BUILT_IN, formatValue } from "../format.js";
import { labelOf } from "../labels.js";
import { type PlotOptions, plot } from "../plot.js";
import { checkColumns, isMissing, readRecords } from "../records.js";

/** A row of a sweep, with any columns that the user has added. */
export type Run = SweepRow & Readonly<Record<string, unknown>>;

export interface SweepFigureOptions extends Captions {
  /** The rows to draw, as for `rowsOf`. By default, all. */
  where?: Where;
  /** Plot's options. They win over the figure's own, and their marks are drawn on top. */
  plot?: PlotOptions;
}

export const whereOption = z.custom<Where>(
  (value) =>
    typeof value === "function" || (typeof value === "object" && value !== null && !Array.isArray(value)),
  "Expected an object of columns and values, or a function",
);

export const sweepFigureOptions = z.strictObject({
  where: whereOption.optional(),
  plot: z.custom<PlotOptions>((value) => typeof value === "object", "Expected Plot's options").optional(),
  title: z.string().optional(),
  subtitle: z.string().optional(),
  caption: z.string().optional(),
});

export interface Selection {
  readonly runs: Run[];
  /** Says how many rows could not be drawn, if any. */
  readonly leftOut?: string;
}

/** The rows that can be drawn: those that did not fail, with a value in each `measured` column, and above 0 in each `logarithmic` one. */
export function selectRuns(
  results: Rows,
  where: Where | undefined,
  columns: {
    settings: readonly (string | undefined)[];
    measured: readonly string[];
    logarithmic?: readonly string[];
    mayBeInfinite?: boolean;
  },
  owner: string,
): Selection {
  const records = readRecords(results, owner);
  const named = [...columns.settings, ...columns.measured].filter((name) => name !== undefined);
  if (records.length > 0) checkColumns(named, records.columns);
  const all = rowsOf(results, where) as Run[];
  if (all.length === 0)
    throw new RaycostError(`${owner} has no rows to draw${where ? ': none matches "where"' : ""}.`);

  const isValue = (value: unknown): boolean =>
    Number.isFinite(value) || (value === Infinity && columns.mayBeInfinite === true);
  const faultOf = (run: Run): string | undefined => {
    if (run.error) return "failed";
    const missing = columns.measured.find((name) => !isValue(run[name]));
    const isUntimed = run.repeats === 0 && timeColumns.some((name) => missing?.startsWith(name));
    if (missing !== undefined)
      return `have no ${missing}${isUntimed ? ' (times need "repeats" of 1 or more)' : ""}`;
    const zero = columns.logarithmic?.find((name) => !isMissing(run[name]) && (run[name] as number) <= 0);
    return zero && `have no place on a log axis of ${zero}`;
  };
  const runs = all.filter((run) => !faultOf(run));
  if (runs.length === all.length) return { runs };
  const faults = [...new Set(all.flatMap((run) => faultOf(run) ?? []))].join(" or ");
  if (runs.length === 0) {
    const firstError = all.find((run) => run.error)?.error ?? "";
    throw new RaycostError(`${owner} has nothing to draw: the runs ${faults}. ${firstError}`.trim());
  }
  return { runs, leftOut: `Not drawn: ${all.length - runs.length} of ${all.length} runs, which ${faults}.` };
}

/** The settings that vary, other than the `shown` columns and those that say the same, as `triangles` and `triangleCount` do. */
export function otherAxes(runs: readonly Run[], shown: readonly (string | undefined)[]): string[] {
  const count = (...names: string[]): number =>
    group(runs, (run) => JSON.stringify(names.map((name) => run[name]))).size;
  // A name that the user gave each run may stand for several settings at once.
  const isOwnName = (name: string): boolean =>
    typeof runs[0]?.[name] === "string" && !settingColumns().includes(name);
  const saysTheSame = (axis: string, name: string): boolean =>
    count(axis, name) === count(name) && (count(axis) === count(name) || isOwnName(name));
  return axesOf(runs).filter((axis) => !shown.some((name) => name !== undefined && saysTheSame(axis, name)));
}

/** What an option's null stands for: a word that it was given, or that the builder does not take it. */
export function missingName(run: Run, column: string): string {
  if (column === "lazyDepth") return "eager";
  if (column === "label") return BUILT_IN;
  return column === "maxDepth" && String(run.builder).startsWith("kd") ? "auto" : "n/a";
}

/** A value for an axis or a legend whose label names the column. */
function valueName(run: Run, column: string): string {
  return isMissing(run[column]) ? missingName(run, column) : formatValue(run[column]);
}

/** A name that stands alone, such as "sponza, sbvh, alpha 1e-5". */
export function runName(run: Run, columns: readonly string[]): string {
  const parts = columns.map((column) => {
    if (isMissing(run[column]))
      return ["lazyDepth", "label"].includes(column) ? missingName(run, column) : "";
    if (typeof run[column] === "boolean") return run[column] ? column : `no\u00a0${column}`;
    const name = valueName(run, column);
    if (column === "rotation" && name !== "upright") return `rotated ${name}`;
    // A line may not break between an option and its value.
    return typeof run[column] === "string" ? name : `${column}\u00a0${name}`;
  });
  return parts.filter(Boolean).join(", ") || "default";
}

/** The rows in the order of a column: numbers upward and then the missing; words as they come. */
export function inOrderOf(runs: readonly Run[], column: string): Run[] {
  const rank = (run: Run): number =>
    isMissing(run[column]) ? Number.MAX_VALUE : typeof run[column] === "number" ? run[column] : 0;
  return runs.toSorted((a, b) => rank(a) - rank(b));
}

/** Rows grouped by some columns, for an ordinal scale. */
export interface Grouping {
  readonly nameOf: (run: Run) => string;
  readonly scale: { domain: string[]; label: string | null };
}

export function groupBy(runs: readonly Run[], columns: readonly string[]): Grouping | undefined {
  if (columns.length === 0) return undefined;
  return columns.length === 1
    ? groupByColumn(runs, columns[0])
    : grouping(runs, (run) => runName(run, columns), null);
}

export function groupByColumn(runs: readonly Run[], column: string): Grouping {
  // Close values of a fine sweep must not round to one name.
  const exact =
    new Set(runs.map((run) => run[column])).size > new Set(runs.map((run) => valueName(run, column))).size;
  const nameOf = (run: Run): string =>
    exact && !isMissing(run[column]) ? String(run[column]) : valueName(run, column);
  return grouping(inOrderOf(runs, column), nameOf, labelOf(column));
}

function grouping(runs: readonly Run[], nameOf: Grouping["nameOf"], label: string | null): Grouping {
  return { nameOf, scale: { domain: [...new Set(runs.map(nameOf))], label } };
}

/** How to tell series apart. Colours do for a few; where several settings vary, symbols take over all but one. */
export function colorsAndSymbols(
  runs: readonly Run[],
  axes: readonly string[],
  by?: readonly string[],
): { colors?: Grouping; symbols?: Grouping } {
  const count = (columns: readonly string[]): number => groupBy(runs, columns)?.scale.domain.length ?? 1;
  const longest = greatest(axes, (name) => count([name]));
  const colored = by ?? (longest && count(axes) > 6 ? [longest] : axes);
  const rest = otherAxes(runs, colored).filter((name) => axes.includes(name));
  if (count(rest) > SYMBOL_COUNT) return { colors: groupBy(runs, by ?? axes) };
  return { colors: groupBy(runs, colored), symbols: groupBy(runs, rest) };
}

const SYMBOL_COUNT = 7;
export const FIRST_COLOR = "#4269d0";

/** Plot's usual scheme has ten colours, and would use them again. */
export function seriesColors(series: Grouping["scale"] | undefined): PlotOptions["color"] {
  return (
    series && { type: "categorical", ...series, scheme: series.domain.length > 10 ? "turbo" : "observable10" }
  );
}

/** Draws a figure's own plot, under the caller's options. `notes` follow the caption. */
export function finishPlot(
  own: PlotOptions,
  given: SweepFigureOptions,
  ...notes: (string | undefined)[]
): Figure {
  const { title, subtitle, caption } = given;
  const merged: PlotOptions = { ...own, title, subtitle, caption, ...given.plot };
  for (const name of ["x", "y", "fx", "fy", "color", "symbol"] as const)
    merged[name] &&= { ...own[name], ...merged[name] };
  merged.marks = [own.marks, given.plot?.marks];
  merged.caption = [merged.caption, ...notes].filter(Boolean).join(" ");
  return plot(merged);
}
