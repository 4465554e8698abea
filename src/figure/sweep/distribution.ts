/** How cost is spread over rays. A mean hides the few dear rays that a whole frame may wait for. */
import { isUint32Array } from "node:util/types";
import type { Markish } from "@observablehq/plot";
import { max, sort } from "d3-array";
import { z } from "zod";
import type { Rows } from "../../experiment/rows.js";
import { RaycostError } from "../../runtime/errors.js";
import { wrongInput } from "../../runtime/messages.js";
import { parseOptions } from "../../runtime/options.js";
import type { Counter } from "../../trace/counters.js";
import type { Trace } from "../../trace/result.js";
import type { Figure } from "../figure.js";
import { formatNumber } from "../format.js";
import { heatmapOptions, unitOf } from "../heatmap.js";
import { perRayLabelOf } from "../labels.js";
import { Plot } from "../plot-library.js";
import { isKeyed } from "../records.js";
import { mapFrames } from "./frames.js";
import {
  FIRST_COLOR,
  finishPlot,
  groupBy,
  otherAxes,
  type SweepFigureOptions,
  selectRuns,
  seriesColors,
  sweepFigureOptions,
} from "./runs.js";

export interface DistributionPlotOptions extends SweepFigureOptions {
  /** "tests" by default. */
  counter?: Counter;
  /** "histogram" by default. "tail" gives the share of rays that cost at least so much, on a log axis. */
  kind?: "histogram" | "tail";
}

const distributionOptions = z.strictObject({
  counter: heatmapOptions.shape.counter,
  kind: z.enum(["histogram", "tail"]).default("histogram"),
  ...sweepFigureOptions.shape,
});

/** The percentage of rays at each cost. */
export type Shares = ReadonlyMap<number, number>;

export interface Step {
  readonly cost: number;
  readonly percent: number;
}

function isTrace(value: unknown): value is Trace {
  return isUint32Array((value as Partial<Trace> | null)?.tests);
}

export function sharesOf(frame: Trace, counter: Counter): Shares {
  const counts = new Map<number, number>();
  let rays = 0;
  for (const [pixel, cost] of frame[counter].entries()) {
    // Every ray makes a test, so a pixel with none had no ray.
    if (frame.tests[pixel] === 0) continue;
    counts.set(cost, (counts.get(cost) ?? 0) + 1);
    rays++;
  }
  return new Map([...counts].map(([cost, count]) => [cost, (100 * count) / rays]));
}

/** Bins hold a whole number of costs each, or some would look fuller than others. The last step closes the outline. */
export function histogramSteps(shares: Shares, binWidth: number): Step[] {
  const bins = new Float64Array(Math.floor((max(shares.keys()) ?? 0) / binWidth) + 2);
  for (const [cost, percent] of shares) bins[Math.floor(cost / binWidth)] += percent;
  return Array.from(bins, (percent, bin) => ({ cost: bin * binWidth, percent }));
}

export function tailSteps(shares: Shares): Step[] {
  let percent = 0;
  const dearestFirst = sort(shares, ([cost]) => -cost);
  return dearestFirst.map(([cost, share]) => ({ cost, percent: (percent += share) })).reverse();
}

interface Series {
  readonly shares: readonly (readonly [name: string, shares: Shares])[];
  readonly label: string | null;
  readonly unit: "ray" | "path";
  readonly leftOut?: string;
}

async function gather(source: unknown, counter: Counter, { where }: SweepFigureOptions): Promise<Series> {
  const frames = isTrace(source) ? { "": source } : source;
  if (isKeyed(frames)) {
    if (where) throw new RaycostError('The distributionPlot option "where" is for a table, not for frames.');
    const shares = Object.entries(frames).map(([name, frame]) => {
      if (!isTrace(frame))
        throw wrongInput("distributionPlot", "a sweep's table, or what render or trace gives", frame);
      return [name, sharesOf(frame, counter)] as const;
    });
    return { shares, label: null, unit: unitOf(Object.values(frames) as Trace[]) };
  }
  if (Array.isArray(source) && source.some(isTrace)) {
    throw new RaycostError(
      "distributionPlot needs a name for each frame, as in { binned: first, sbvh: second }.",
    );
  }
  const { runs, leftOut } = selectRuns(
    source as Rows,
    where,
    { settings: [], measured: [] },
    "distributionPlot",
  );
  const series = groupBy(runs, otherAxes(runs, []));
  const shares = await mapFrames(
    runs,
    24,
    (frame, run) => [series?.nameOf(run) ?? "", sharesOf(frame, counter)] as const,
  );
  const unit = runs.some((run) => run.rays === "path") ? "path" : "ray";
  return { shares, label: series?.scale.label ?? null, unit, leftOut };
}

/** The distribution of cost over the rays of a frame, of several frames by name, or of each row of a sweep. */
export async function distributionPlot(
  source: Rows | Trace | Readonly<Record<string, Trace>>,
  options: DistributionPlotOptions = {},
): Promise<Figure> {
  const { counter, kind, ...given } = parseOptions(distributionOptions, options, "distributionPlot");
  const { shares, label, unit, leftOut } = await gather(source, counter, given);
  const highest = max(shares, ([, each]) => max(each.keys())) ?? 0;
  // An even width, since a binary tree tests boxes in pairs.
  const binWidth = highest <= 40 ? 1 : 2 * Math.ceil(highest / 160);
  const isNamed = shares.some(([name]) => name !== "");
  const color = isNamed ? "name" : FIRST_COLOR;

  const steps = shares.flatMap(([name, each]) =>
    (kind === "tail" ? tailSteps(each) : histogramSteps(each, binWidth)).map((step) => ({ ...step, name })),
  );
  const shared = { x: "cost", z: "name", curve: kind === "tail" ? "step-before" : "step-after" } as const;
  const marks: Markish[] = [
    kind === "tail"
      ? null
      : Plot.areaY(steps, { ...shared, y1: 0, y2: "percent", fill: color, fillOpacity: 0.12 }),
    Plot.line(steps, { ...shared, y: "percent", stroke: color, strokeWidth: 1.6 }),
  ];
  const counted = unit === "path" ? "Paths" : "Rays";
  const y =
    kind === "tail"
      ? ({ type: "log", label: `${counted} that cost at least this much (%)` } as const)
      : { nice: true, label: `${counted} in each bin of ${formatNumber(binWidth)} (%)` };
  const names = isNamed ? { domain: shares.map(([name]) => name), label } : undefined;
  return finishPlot(
    { x: { label: perRayLabelOf(counter, unit) }, y, color: seriesColors(names), marks },
    given,
    leftOut,
  );
}
