/** A metric against one axis of a sweep. */
import type { Markish, RuleXOptions, ScaleOptions } from "@observablehq/plot";
import { extent, median, min, sort } from "d3-array";
import { z } from "zod";
import type { Rows } from "../../experiment/rows.js";
import { parseOptions } from "../../runtime/options.js";
import { theme } from "../drawing.js";
import type { Figure } from "../figure.js";
import { formatMeasure } from "../format.js";
import { grid } from "../grid.js";
import { labelOf } from "../labels.js";
import type { PlotOptions } from "../plot.js";
import { Plot } from "../plot-library.js";
import { isMissing } from "../records.js";
import { barLabels, pointLabels } from "./mark-labels.js";
import {
  colorsAndSymbols,
  FIRST_COLOR,
  finishPlot,
  groupBy,
  groupByColumn,
  inOrderOf,
  missingName,
  otherAxes,
  type Run,
  runName,
  type Selection,
  type SweepFigureOptions,
  selectRuns,
  seriesColors,
  sweepFigureOptions,
} from "./runs.js";

export interface MetricPlotOptions extends SweepFigureOptions {
  /** The column along the bottom. Numbers give lines, and words give bars. */
  x: string;
  /** "testsPerRay" by default. A list gives a panel for each, and ratios to a baseline share a scale. */
  y?: string | readonly string[];
  /** The column or columns to colour by. By default, every other setting that varies. */
  by?: string | readonly string[];
  /** A column for each of whose values to draw a panel. */
  facet?: string;
}

export const byOption = z.union([z.string().transform((name) => [name]), z.array(z.string())]).optional();

export const metricPlotOptions = z.strictObject({
  x: z.string(),
  y: z.string().default("testsPerRay"),
  by: byOption,
  facet: z.string().optional(),
  ...sweepFigureOptions.shape,
});

const panelsOptions = metricPlotOptions.extend({
  y: byOption
    .unwrap()
    .refine((names) => names.length > 0, "Expected a column")
    .default(["testsPerRay"]),
});

type Settings = z.output<typeof metricPlotOptions>;

/** An axis that spreads the swept values out: log if they grow by factors, or in even steps if they also hold 0. */
export function spreadingScale(values: readonly number[]): ScaleOptions {
  const distinct = sort(new Set(values));
  const positive = distinct.filter((value) => value > 0);
  const [least, most] = [positive[0], positive[positive.length - 1]];
  const growsByFactors = positive.length >= 3 && most / least >= 8 && (median(positive) ?? 0) < 0.4 * most;
  if (growsByFactors && positive.length === distinct.length) return { type: "log" };
  if (growsByFactors && most / least >= 100) return { type: "point", domain: distinct };
  return {};
}

function axisScale(values: readonly number[]): ScaleOptions {
  const scale = spreadingScale(values);
  const distinct = sort(new Set(values));
  // Ticks go at the swept values, where those are round and far enough apart to read.
  const places = scale.type === "log" ? distinct.map(Math.log) : distinct;
  const span = places[places.length - 1] - places[0];
  const areApart = places.every((place, at) => at === 0 || place - places[at - 1] >= span / 14);
  const areRound = distinct.every((value) => Number(value.toPrecision(3)) === value);
  if (scale.type === "point" || !areApart || !areRound) return scale;
  return { ...scale, ticks: distinct };
}

/** The spread of a time, as `buildSpreadMs` is of `buildMs`, or of its ratio; 0 for any other column. */
function spreadOf(run: Run, column: string): number {
  const time = column.replace(/MsRatio$/, "Ms");
  if (time !== column) return (spreadOf(run, time) * Number(run[column])) / Number(run[time]) || 0;
  return (column.endsWith("Ms") && Number(run[column.replace(/Ms$/, "SpreadMs")])) || 0;
}

/** The ends of a whisker. One that would reach far toward 0 is moved up, and keeps its length. */
function whiskerEnds(run: Run, column: string): [number, number] {
  const [value, spread] = [run[column] as number, spreadOf(run, column)];
  const low = spread > 0 ? Math.max(value - spread / 2, value / 2) : value;
  return [low, low + spread];
}

function whiskers(runs: readonly Run[], y: string, options: RuleXOptions): Markish {
  const timed = runs.filter((run) => spreadOf(run, y) > 0);
  const [y1, y2] = [0, 1].map((end) => (run: Run) => whiskerEnds(run, y)[end]);
  return timed.length > 0 ? Plot.ruleX(timed, { ...options, y1, y2, strokeOpacity: 0.7 }) : null;
}

function drawLines(
  runs: Run[],
  { x, y, by, facet }: Settings,
  letters: ReadonlyMap<Run, string>,
): PlotOptions {
  const others = otherAxes(runs, [x, facet]);
  const { colors, symbols } = colorsAndSymbols(runs, others, by);
  const facets = facet === undefined ? undefined : groupByColumn(runs, facet);
  const color = colors?.nameOf ?? FIRST_COLOR;
  const shared = { y, fx: facets?.nameOf };
  // A line joins only runs that differ in nothing but x.
  const lineOf = (run: Run): string => JSON.stringify(others.map((name) => run[name]));
  const points = inOrderOf(runs, x).filter((run) => !isMissing(run[x]));
  const lettered = points.filter((run) => letters.has(run));

  // Plot would drop a row with no x, such as the eager tree in a sweep of lazyDepth. Each becomes a rule.
  const rules = runs.filter((run) => isMissing(run[x]));
  const ruleName = (run: Run): string => {
    const word = missingName(run, x);
    const setting = runName(run, others.length > 0 ? others : ["builder"]);
    // A rule has its series' colour, but cannot have its symbol.
    const name = word === "n/a" ? setting : symbols ? `${word}: ${setting}` : word;
    return [letters.get(run), name].filter(Boolean).join(" ");
  };
  const labels = pointLabels([...points, ...rules], {
    ...shared,
    x: (run) => (isMissing(run[x]) ? points[0][x] : run[x]),
    colorOf: colors?.nameOf,
    nameOf: (run) => (rules.includes(run) ? ruleName(run) : letters.get(run)),
    isRule: (run) => rules.includes(run),
    lineOf,
  });

  return {
    x: { inset: 12, label: labelOf(x), ...axisScale(points.map((run) => run[x] as number)) },
    y: { insetTop: rules.length + lettered.length > 0 ? 16 : 0 },
    fx: facets?.scale,
    color: seriesColors(colors?.scale),
    symbol: symbols?.scale,
    marks: [
      Plot.ruleY(rules, { ...shared, stroke: color, strokeWidth: 1.5, strokeDasharray: "6 4" }),
      whiskers(points, y, { x, fx: shared.fx, stroke: color }),
      Plot.line(points, { ...shared, x, z: lineOf, stroke: color, strokeWidth: 2 }),
      Plot.dot(points, {
        ...shared,
        x,
        fill: color,
        symbol: symbols?.nameOf,
        stroke: theme.paper,
        strokeWidth: 1,
        r: 4.2,
      }),
      Plot.dot(lettered, { ...shared, x, r: 7, stroke: theme.ink, strokeWidth: 1.2 }),
      labels,
    ],
  };
}

function drawBars(
  runs: Run[],
  { x, y, by, facet, plot }: Settings,
  letters: ReadonlyMap<Run, string>,
): PlotOptions {
  const others = otherAxes(runs, [x, facet]);
  const [groups, slots, series] = [
    groupByColumn(runs, x),
    groupBy(runs, others),
    groupBy(runs, by ?? others),
  ];
  const facets = facet === undefined ? undefined : groupByColumn(runs, facet);
  // With several bars for each value of x, those values are facets. Bars are never stacked.
  const place = slots ? { fx: groups.nameOf, x: slots.nameOf } : { x: groups.nameOf };
  const shared = { ...place, fy: facets?.nameOf };
  // A log axis has no 0, so there the bars rise from the power of ten below the shortest.
  const shortest = min(runs, (run) => run[y] as number) ?? 1;
  const base = plot?.y?.type === "log" ? 10 ** Math.ceil(Math.log10(shortest) - 1) : 0;
  const top = (run: Run): number => whiskerEnds(run, y)[1];
  const text = (run: Run): string => formatMeasure(run[y] as number);
  return {
    x: slots ? { domain: slots.scale.domain, axis: null } : { ...groups.scale, padding: 0.25 },
    y: { insetTop: letters.size > 0 ? 26 : 12 },
    fx: slots && { ...groups.scale, axis: "bottom", padding: 0.15 },
    fy: facets && { ...facets.scale, padding: 0.15 },
    color: seriesColors(series?.scale),
    marks: [
      Plot.barY(runs, { ...shared, y1: base, y2: y, fill: series?.nameOf ?? FIRST_COLOR }),
      whiskers(runs, y, { ...shared, stroke: theme.ink }),
      barLabels(runs, { ...shared, y: top }, text),
      Plot.text([...letters.keys()], { ...shared, y: top, text: (run) => letters.get(run), dy: -22 }),
    ],
  };
}

/** `letters` marks the rows that have a heatmap below the plot. */
export function drawMetric(
  { runs, leftOut }: Selection,
  settings: Settings,
  letters: ReadonlyMap<Run, string>,
): Figure {
  const isNumeric = runs.some((run) => Number.isFinite(run[settings.x]));
  const own = (isNumeric ? drawLines : drawBars)(runs, settings, letters);
  const zero = settings.plot?.y?.type !== "log";
  const hasWhiskers = runs.some((run) => spreadOf(run, settings.y) > 0);
  const key = hasWhiskers ? "Medians. A whisker is as long as the spread of the repeats." : undefined;
  return finishPlot(
    { ...own, y: { ...own.y, label: labelOf(settings.y), zero, nice: zero } },
    settings,
    key,
    leftOut,
  );
}

export function selectMetricRuns(
  results: Rows,
  { x, y, by = [], facet, where, plot }: Settings,
  owner: string,
): Selection {
  const logarithmic = [plot?.x?.type === "log" && x, plot?.y?.type === "log" && y].filter(
    (name) => name !== false,
  );
  return selectRuns(results, where, { settings: [x, facet, ...by], measured: [y], logarithmic }, owner);
}

/** One column of a sweep against another, with a line or a bar for each combination of the other settings. */
export function metricPlot(results: Rows, options: MetricPlotOptions): Figure {
  const { y: columns, ...given } = parseOptions(panelsOptions, options, "metricPlot");
  const selections = columns.map((y) => selectMetricRuns(results, { ...given, y }, "metricPlot"));
  if (columns.length === 1) return drawMetric(selections[0], { ...given, y: columns[0] }, new Map());

  const { title, subtitle, caption, ...settings } = given;
  const ratios = columns.flatMap((y, at) =>
    y.endsWith("Ratio") ? selections[at].runs.flatMap((run) => whiskerEnds(run, y)) : [],
  );
  const own = settings.plot?.y;
  const domain = extent(own?.type === "log" || own?.zero === false ? ratios : [0, ...ratios]);
  const panels = columns.map((y, at) => {
    const plot = y.endsWith("Ratio") ? { ...settings.plot, y: { domain, ...own } } : settings.plot;
    return drawMetric(selections[at], { ...settings, y, plot }, new Map());
  });
  return grid(panels, { columns: 2, title, subtitle, caption });
}
