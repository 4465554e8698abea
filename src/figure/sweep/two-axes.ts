/** A metric over two axes of a sweep, as coloured and numbered cells. */
import type { ScaleOptions } from "@observablehq/plot";
import { extent } from "d3-array";
import { lab } from "d3-color";
import { z } from "zod";
import type { Rows } from "../../experiment/rows.js";
import { parseOptions } from "../../runtime/options.js";
import { theme } from "../drawing.js";
import type { Figure } from "../figure.js";
import { formatMeasure } from "../format.js";
import { labelOf } from "../labels.js";
import { Plot } from "../plot-library.js";
import {
  finishPlot,
  groupBy,
  groupByColumn,
  otherAxes,
  type Run,
  type SweepFigureOptions,
  selectRuns,
  sweepFigureOptions,
} from "./runs.js";

export interface GridPlotOptions extends SweepFigureOptions {
  x: string;
  y: string;
  /** The column that colours the cells. "testsPerRay" by default. */
  value?: string;
}

const gridPlotOptions = z.strictObject({
  x: z.string(),
  y: z.string(),
  value: z.string().default("testsPerRay"),
  ...sweepFigureOptions.shape,
});

/** One scale for every ratio to a baseline, so that grids can be compared. Blue is better. */
function ratioColors(column: string): ScaleOptions {
  return {
    type: "log",
    scheme: column.includes("PerSecond") ? "RdBu" : "BuRd",
    domain: [1 / 4, 4],
    clamp: true,
    ticks: [1 / 4, 1 / 2, 1, 2, 4],
    tickFormat: (ratio: number) => `${ratio <= 1 / 4 ? "≤" : ratio >= 4 ? "≥" : ""}${formatMeasure(ratio)}`,
  };
}

/** A cell for each run. If further settings vary, each combination of them gets a panel. */
export function gridPlot(results: Rows, options: GridPlotOptions): Figure {
  const { x, y, value, ...given } = parseOptions(gridPlotOptions, options, "gridPlot");
  const { runs, leftOut } = selectRuns(
    results,
    given.where,
    { settings: [x, y], measured: [value], mayBeInfinite: true },
    "gridPlot",
  );
  const [across, down] = [groupByColumn(runs, x), groupByColumn(runs, y)];
  const facets = groupBy(runs, otherAxes(runs, [x, y]));
  const valueOf = (run: Run): number => run[value] as number;

  const finite = runs.filter((run) => Number.isFinite(valueOf(run)));

  // The numbers must stand out from whatever colours the caller chooses.
  const domain = (finite.length > 0 ? extent(finite, valueOf) : [1, 1]) as number[];
  const color = {
    type: "linear",
    scheme: "viridis",
    domain,
    label: labelOf(value),
    ...(value.endsWith("Ratio") && ratioColors(value)),
    ...given.plot?.color,
  } as const;
  const fillOf = Plot.scale({ color }).apply;
  const ink = (run: Run): string =>
    finite.includes(run) && lab(fillOf(valueOf(run))).l < 55 ? theme.paper : theme.ink;
  const text = (run: Run): string => (finite.includes(run) ? formatMeasure(valueOf(run)) : "∞");

  const columns = across.scale.domain.length * (facets?.scale.domain.length ?? 1);
  const rows = down.scale.domain.length;
  const shared = { x: across.nameOf, y: down.nameOf, fx: facets?.nameOf };
  const own = {
    width: Math.max(380, Math.min(940, 140 + 68 * columns)),
    height: Math.min(640, Math.max(140, 38 * rows)) + (facets ? 90 : 60),
    x: { ...across.scale, padding: 0, tickSize: 0, tickPadding: 6 },
    y: { ...down.scale, padding: 0, tickSize: 0, tickPadding: 6, reverse: typeof runs[0][y] !== "string" },
    fx: facets?.scale,
    color,
    marks: [
      Plot.cell(finite, { ...shared, fill: valueOf, inset: 0.75 }),
      columns <= 20 && rows <= 32
        ? Plot.text(runs, { ...shared, text, fill: { value: ink, scale: null } })
        : null,
    ],
  };
  return finishPlot(own, given, leftOut);
}
