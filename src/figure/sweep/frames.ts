/** Figures that show the frames behind a sweep's rows. They trace those frames again, so they are awaited. */
import { groups, range } from "d3-array";
import { z } from "zod";
import { frameOf } from "../../experiment/frame-of.js";
import { type Rows, rowsOf, type Where } from "../../experiment/rows.js";
import { RaycostError } from "../../runtime/errors.js";
import { interruptible } from "../../runtime/interrupt.js";
import { parseOptions } from "../../runtime/options.js";
import { withProgress } from "../../runtime/progress.js";
import type { Frame } from "../../trace/render.js";
import type { Figure } from "../figure.js";
import { type GridOptions, grid, gridOptions, intoRows } from "../grid.js";
import { type HeatmapOptions, heatmap, heatmapOptions } from "../heatmap.js";
import { drawMetric, type MetricPlotOptions, metricPlotOptions, selectMetricRuns } from "./metric.js";
import { groupByColumn, inOrderOf, otherAxes, type Run, runName, selectRuns, whereOption } from "./runs.js";

export interface MetricHeatmapsOptions extends MetricPlotOptions {
  /** "testsPerRay" by default. */
  y?: string;
  /** The rows that get a heatmap, as for `rowsOf`. By default, up to four from one end of the axis to the other. */
  rows?: Where;
  heatmap?: Omit<HeatmapOptions, "title" | "note">;
}

export interface HeatmapGridOptions extends Omit<GridOptions, "columns"> {
  /** The column that changes from left to right. */
  x: string;
  /** The column that changes from top to bottom, if any. */
  y?: string;
  /** The rows to draw, as for `rowsOf`. By default, all. */
  where?: Where;
}

const metricHeatmapsOptions = metricPlotOptions.extend({
  rows: whereOption.optional(),
  heatmap: z.unknown().optional(),
});
const heatmapGridOptions = gridOptions
  .omit({ columns: true })
  .extend({ x: z.string(), y: z.string().optional(), where: whereOption.optional() });

/** Traces one frame at a time and keeps only what `use` makes of it, so that trees do not pile up. */
export async function mapFrames<Result>(
  runs: readonly Run[],
  limit: number,
  use: (frame: Frame, run: Run) => Result,
): Promise<Result[]> {
  if (runs.length > limit) {
    throw new RaycostError(
      `This figure has room for ${limit} frames, not ${runs.length}. Choose fewer rows.`,
    );
  }
  return interruptible(() =>
    withProgress({ label: "Tracing frames", total: runs.length, unit: "frames" }, async (report) => {
      const results: Result[] = [];
      for (const run of runs) {
        const frame = await frameOf(run);
        results.push(use(frame, run));
        frame.tree.dispose();
        report(results.length);
      }
      return results;
    }),
  );
}

/** Up to four rows of the longest series, evenly spaced, and last any baseline that has no place on the axis. */
function spreadAlong(runs: readonly Run[], x: string): Run[] {
  if (runs.length <= 4) return [...runs];
  const others = otherAxes(runs, [x]);
  const series = groups(runs, (run) => runName(run, others)).map(([, members]) => inOrderOf(members, x));
  const longest = series.reduce((best, members) => (members.length > best.length ? members : best));
  const line = longest.length > 1 ? longest : runs;
  const count = Math.min(4, line.length);
  return range(count).map((step) => line[Math.round((step * (line.length - 1)) / (count - 1))]);
}

/** `metricPlot`, with the heatmaps of some of its rows beneath it, on one scale. Letters tie them to their points. */
export async function metricHeatmaps(results: Rows, options: MetricHeatmapsOptions): Promise<Figure> {
  const parsed = parseOptions(metricHeatmapsOptions, options, "metricHeatmaps");
  const { rows, heatmap: given = {}, title, subtitle, caption, ...settings } = parsed;
  const style = parseOptions(
    heatmapOptions.omit({ title: true, note: true }),
    given,
    "metricHeatmaps heatmap",
  );
  const selection = selectMetricRuns(results, settings, "metricHeatmaps");
  const { runs } = selection;
  const chosen = inOrderOf(rows ? (rowsOf(runs, rows) as Run[]) : spreadAlong(runs, settings.x), settings.x);
  if (chosen.length === 0)
    throw new RaycostError('No row of the plot matches the metricHeatmaps option "rows".');

  const letters = new Map(chosen.map((run, at) => [run, `(${String.fromCharCode(97 + at)})`]));
  const top = drawMetric(selection, settings, letters);
  const named = [...otherAxes(chosen, [settings.x]), settings.x];
  const maps = await mapFrames(chosen, 24, (frame, run) =>
    heatmap(frame, { counter: style.counter, title: `${letters.get(run)} ${runName(run, named)}` }),
  );
  return grid([[top], ...intoRows(maps)], { ...style, title, subtitle, caption });
}

/** The heatmaps of a sweep, in a labelled grid over one or two of its axes, on one scale. */
export async function heatmapGrid(results: Rows, options: HeatmapGridOptions): Promise<Figure> {
  const { x, y, where, ...style } = parseOptions(heatmapGridOptions, options, "heatmapGrid");
  const { runs, leftOut } = selectRuns(results, where, { settings: [x, y], measured: [] }, "heatmapGrid");
  const linesOf = (column: string): Run[][] => {
    const { nameOf, scale } = groupByColumn(runs, column);
    return scale.domain.map((name) => runs.filter((run) => nameOf(run) === name));
  };
  const [across, down] = [linesOf(x), y === undefined ? [runs] : linesOf(y)];
  const cells = down.map((line) => across.map((stack) => line.filter((run) => stack.includes(run))));
  const crowded = cells.flat().find((cell) => cell.length > 1);
  if (crowded) {
    throw new RaycostError(
      `${crowded.length} rows fall in one panel of the heatmapGrid. They differ in: ` +
        `${otherAxes(crowded, []).join(", ") || "no setting"}. Choose among them with "where".`,
    );
  }

  const maps = new Map(
    await mapFrames(runs, 64, (frame, run) => [run, heatmap(frame, { counter: style.counter })]),
  );
  return grid(
    cells.map((line) => line.map(([run]) => maps.get(run) ?? null)),
    {
      columnLabels: across.map(([run]) => runName(run, [x])),
      rowLabels: y === undefined ? undefined : down.map(([run]) => runName(run, [y])),
      ...style,
      caption: [style.caption, leftOut].filter(Boolean).join(" "),
    },
  );
}
