import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { wrongInput } from "../runtime/messages.js";
import { parseOptions } from "../runtime/options.js";
import type { Counter } from "../trace/counters.js";
import type { Frame } from "../trace/render.js";
import { captioned } from "./drawing.js";
import { Figure } from "./figure.js";
import { formatValue } from "./format.js";
import { heatmap, heatmapOptions, isFrame } from "./heatmap.js";
import { type LayoutOptions, layOut, type Panel } from "./layout.js";
import { isKeyed } from "./records.js";

/** A frame stands for its heatmap, and null leaves a gap. */
export type GridPanel = Frame | Figure | null;

export interface GridOptions extends Omit<LayoutOptions, "rowLabels" | "columnLabels"> {
  /** The counter for panels that are given as frames. "tests" by default. */
  counter?: Counter;
  /** Breaks a flat list into rows of this length. By default, rows hold at most four panels. */
  columns?: number;
  rowLabels?: readonly (string | number)[];
  columnLabels?: readonly (string | number)[];
}

const labels = z.array(z.union([z.string(), z.number()]).transform(formatValue)).optional();

export const gridOptions = z.strictObject({
  ...heatmapOptions.omit({ note: true }).shape,
  subtitle: z.string().optional(),
  caption: z.string().optional(),
  columns: z.int().min(1).optional(),
  rowLabels: labels,
  columnLabels: labels,
  share: z.enum(["all", "row"]).optional(),
});

function toPanel(given: unknown, counter: Counter, title?: string): Panel {
  if (given === null) return null;
  const figure = isFrame(given) ? heatmap(given, { counter }) : given;
  if (!(figure instanceof Figure)) throw wrongInput("grid", "frames and figures, or null for a gap", given);
  const { picture } = figure.content;
  if (picture) return { ...picture, title: title ?? picture.title };
  if (title === undefined) return figure;
  return new Figure({
    description: title,
    draw: (room) => captioned(figure.content.draw(room), { title }, true),
  });
}

export function intoRows<Item>(panels: (Item | null)[], columns?: number): (Item | null)[][] {
  const length = columns ?? Math.ceil(panels.length / Math.ceil(panels.length / 4));
  const rows = Array.from({ length: Math.ceil(panels.length / length) }, (_, row) =>
    panels.slice(row * length, (row + 1) * length),
  );
  // Gaps fill the last row, so that a lone plot there keeps to its column.
  while (rows.length > 1 && rows[rows.length - 1].length < length) rows[rows.length - 1].push(null);
  return rows;
}

function checkLabelCount(name: string, given: readonly string[] | undefined, count: number): void {
  if (given && given.length !== count) {
    throw new RaycostError(`This grid needs ${count} ${name}, and was given ${given.length}.`);
  }
}

/**
 * Sets frames and figures side by side. Heatmaps of one counter share one scale and one bar.
 * `panels` is a list, a list of rows, or an object whose keys are the panels' titles.
 */
export function grid(
  panels: readonly GridPanel[] | readonly (readonly GridPanel[])[] | Readonly<Record<string, GridPanel>>,
  options: GridOptions = {},
): Figure {
  const { counter, columns, ...layout } = parseOptions(gridOptions, options, "grid");
  let rows: Panel[][];
  if (Array.isArray(panels) && panels.some(Array.isArray)) {
    if (columns) throw new RaycostError('The grid option "columns" is for a flat list, not a list of rows.');
    rows = panels.map((line) => [line].flat().map((panel) => toPanel(panel, counter)));
  } else if (Array.isArray(panels)) {
    const flat = panels.map((panel) => toPanel(panel, counter));
    rows = intoRows(flat, columns ?? (layout.columnLabels?.length || undefined));
  } else if (isKeyed(panels) && !isFrame(panels)) {
    const titled = Object.entries(panels).map(([title, panel]) => toPanel(panel, counter, title));
    rows = intoRows(titled, columns);
  } else
    throw wrongInput("grid", "a list of panels, a list of rows, or an object of panels by title", panels);

  const count = rows.flat().filter((panel) => panel !== null).length;
  if (count === 0) throw new RaycostError("A grid needs at least one panel.");
  checkLabelCount("rowLabels", layout.rowLabels, rows.length);
  checkLabelCount("columnLabels", layout.columnLabels, Math.max(...rows.map((line) => line.length)));
  return new Figure({ description: layout.title ?? `A grid of ${count} panels`, draw: layOut(rows, layout) });
}
