/** Which runs are worth choosing, when two columns pull against each other. */
import type { ScaleOptions } from "@observablehq/plot";
import { groups } from "d3-array";
import { z } from "zod";
import { setsTheTask } from "../../experiment/roles.js";
import { type Rows, taskAxesOf } from "../../experiment/rows.js";
import { parseOptions, unknownName } from "../../runtime/options.js";
import { colorLegend, theme } from "../drawing.js";
import { Figure } from "../figure.js";
import { grid, intoRows } from "../grid.js";
import { labelOf } from "../labels.js";
import type { PlotOptions } from "../plot.js";
import { Plot } from "../plot-library.js";
import { byOption, spreadingScale } from "./metric.js";
import { pointLabels } from "./mark-labels.js";
import {
  FIRST_COLOR,
  finishPlot,
  type Grouping,
  groupBy,
  otherAxes,
  type Run,
  runName,
  type SweepFigureOptions,
  selectRuns,
  seriesColors,
  sweepFigureOptions,
} from "./runs.js";

export interface ParetoPlotOptions extends SweepFigureOptions {
  /** "buildMs" by default. */
  x?: string;
  /** "testsPerRay" by default. */
  y?: string;
  /** The column or columns to colour by. By default, the first option of the tree that varies. */
  by?: string | readonly string[];
  /** The columns in which more is better. By default, the rates: `raysPerSecond` and `testsPerSecond`. */
  maximize?: readonly string[];
}

const paretoOptions = z.strictObject({
  x: z.string().default("buildMs"),
  y: z.string().default("testsPerRay"),
  by: byOption,
  maximize: z.array(z.string()).optional(),
  ...sweepFigureOptions.shape,
});

/** The items that no other beats in one cost without losing in the other, in order of the first cost. */
export function paretoFront<Item>(
  items: readonly Item[],
  first: (item: Item) => number,
  second: (item: Item) => number,
): Item[] {
  const front: Item[] = [];
  for (const item of items.toSorted((a, b) => first(a) - first(b) || second(a) - second(b))) {
    const last = front.at(-1);
    const ties = last !== undefined && first(item) === first(last) && second(item) === second(last);
    if (last === undefined || second(item) < second(last) || ties) front.push(item);
  }
  return front;
}

type Settings = z.output<typeof paretoOptions>;

/** Every run as a dot, with the front drawn and named after the `choices` that made it. */
function drawFront(
  runs: Run[],
  { x, y, maximize, plot }: Settings,
  choices: string[],
  series?: Grouping,
): PlotOptions {
  const cost = (name: string) => (run: Run) =>
    (maximize?.includes(name) ?? name.endsWith("PerSecond")) ? -(run[name] as number) : (run[name] as number);
  const front = paretoFront(runs, cost(x), cost(y));
  const beaten = runs.filter((run) => !front.includes(run));

  const scaleOf = (name: string, given?: ScaleOptions): ScaleOptions => {
    const isLog = (given?.type ?? spreadingScale(runs.map((run) => run[name] as number)).type) === "log";
    return { label: labelOf(name), inset: 22, ...(isLog ? { type: "log" } : { nice: true }) };
  };
  const color = series?.nameOf ?? FIRST_COLOR;
  return {
    x: scaleOf(x, plot?.x),
    y: scaleOf(y, plot?.y),
    color: seriesColors(series?.scale),
    marks: [
      Plot.line(front, { x, y, curve: "step-after", stroke: theme.muted, strokeWidth: 1.2 }),
      Plot.dot(beaten, { x, y, stroke: color, r: 3.5 }),
      Plot.dot(front, { x, y, fill: color, stroke: theme.paper, r: 5.5 }),
      pointLabels([...front, ...beaten], {
        x,
        y,
        nameOf: (run) => (choices.length > 0 && front.includes(run) ? runName(run, choices) : undefined),
        lineOf: (run) => front.includes(run) || run,
        isStepped: true,
        mayOmit: true,
      }),
    ],
  };
}

/** One legend for several panels. */
function sharedLegend({ scale }: Grouping, given: PlotOptions["color"]): Figure {
  const colorOf = Plot.scale({ color: { ...seriesColors(scale), ...given } }).apply;
  const entries = scale.domain.map((label) => ({ label, color: colorOf(label) }));
  return new Figure({
    description: "A legend",
    draw: (room) => colorLegend(entries, room?.width ?? Infinity, scale.label ?? ""),
  });
}

/** The runs that no other beats. Each scene, view and ray set has a panel, axes and a front of its own. */
export function paretoPlot(results: Rows, options: ParetoPlotOptions = {}): Figure {
  const settings = parseOptions(paretoOptions, options, "paretoPlot");
  const { x, y, by, where, plot, title, subtitle, caption } = settings;
  const unplotted = settings.maximize?.find((name) => name !== x && name !== y);
  if (unplotted !== undefined) throw unknownName("column to maximize", unplotted, [x, y]);
  const { runs, leftOut } = selectRuns(
    results,
    where,
    { settings: by ?? [], measured: [x, y] },
    "paretoPlot",
  );

  const taskAxes = taskAxesOf(runs).filter((name) => name !== x && name !== y);
  const choices = otherAxes(runs, []).filter((name) => !setsTheTask(name));
  const series = groupBy(runs, by ?? choices.slice(0, 1));
  if (taskAxes.length === 0) return finishPlot(drawFront(runs, settings, choices, series), settings, leftOut);

  const tasks = groups(runs, (run) => JSON.stringify(taskAxes.map((name) => run[name])));
  const panels = tasks.map(([, rivals]) => {
    const own = { ...drawFront(rivals, settings, choices, series), legend: false };
    return finishPlot(own, { plot, title: runName(rivals[0], taskAxes) });
  });
  const head = series ? [[sharedLegend(series, plot?.color)]] : [];
  const notes = [caption, leftOut].filter(Boolean).join(" ");
  return grid([...head, ...intoRows(panels, 2)], { title, subtitle, caption: notes });
}
