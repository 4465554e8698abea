/** Which runs are worth choosing, when two columns pull against each other. */
import type { ScaleOptions } from "@observablehq/plot";
import { group } from "d3-array";
import { z } from "zod";
import { raySettingColumns } from "../../experiment/columns.js";
import { settingColumns } from "../../experiment/roles.js";
import type { Rows } from "../../experiment/rows.js";
import { parseOptions, unknownName } from "../../runtime/options.js";
import { theme } from "../drawing.js";
import type { Figure } from "../figure.js";
import { labelOf } from "../labels.js";
import { Plot } from "../plot-library.js";
import { byOption, spreadingScale } from "./metric.js";
import { pointLabels } from "./mark-labels.js";
import {
  FIRST_COLOR,
  finishPlot,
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

/** The scene and the rays set the task. The other settings are choices, and only those compete. */
function setsTheTask(column: string): boolean {
  const columns = settingColumns();
  return (
    columns.indexOf(column) < columns.indexOf("builder") || raySettingColumns.some((name) => name === column)
  );
}

/** Every run as a dot, with the front drawn and named. Each scene and view has a panel and a front of its own. */
export function paretoPlot(results: Rows, options: ParetoPlotOptions = {}): Figure {
  const { x, y, by, maximize, ...given } = parseOptions(paretoOptions, options, "paretoPlot");
  const unplotted = maximize?.find((name) => name !== x && name !== y);
  if (unplotted !== undefined) throw unknownName("column to maximize", unplotted, [x, y]);
  const { runs, leftOut } = selectRuns(
    results,
    given.where,
    { settings: by ?? [], measured: [x, y] },
    "paretoPlot",
  );
  const axes = otherAxes(runs, []);
  const tasks = groupBy(
    runs,
    axes.filter((name) => setsTheTask(name) && name !== x && name !== y),
  );
  const choices = axes.filter((name) => !setsTheTask(name));
  const series = groupBy(runs, by ?? choices.slice(0, 1));

  const cost = (name: string) => (run: Run) =>
    (maximize?.includes(name) ?? name.endsWith("PerSecond")) ? -(run[name] as number) : (run[name] as number);
  const byTask = group(runs, (run) => tasks?.nameOf(run));
  const front = [...byTask.values()].flatMap((rivals) => paretoFront(rivals, cost(x), cost(y)));
  const beaten = runs.filter((run) => !front.includes(run));

  const scaleOf = (name: string): ScaleOptions => {
    const isLog = spreadingScale(runs.map((run) => run[name] as number)).type === "log";
    return { label: labelOf(name), inset: 18, ...(isLog && { type: "log" }) };
  };
  const shared = { x, y, fx: tasks?.nameOf };
  const color = series?.nameOf ?? FIRST_COLOR;
  const nameOf = (run: Run): string | undefined =>
    choices.length > 0 && front.includes(run) ? runName(run, choices) : undefined;
  const own = {
    ...(tasks && { width: Math.min(1000, 80 + 380 * byTask.size) }),
    x: scaleOf(x),
    y: scaleOf(y),
    fx: tasks?.scale,
    color: seriesColors(series?.scale),
    marks: [
      Plot.line(front, { ...shared, curve: "step-after", stroke: theme.muted, strokeWidth: 1.2 }),
      Plot.dot(beaten, { ...shared, stroke: color, r: 3.5 }),
      Plot.dot(front, { ...shared, fill: color, stroke: theme.paper, r: 5.5 }),
      pointLabels([...front, ...beaten], {
        ...shared,
        nameOf,
        lineOf: (run) => front.includes(run) || run,
        isStepped: true,
        mayOmit: true,
      }),
    ],
  };
  return finishPlot(own, given, leftOut);
}
