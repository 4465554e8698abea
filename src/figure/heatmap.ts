/** Pictures of what each ray cost. */
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { wrongInput } from "../runtime/messages.js";
import { parseOptions } from "../runtime/options.js";
import { type Counter, counterNames } from "../trace/counters.js";
import type { Frame } from "../trace/render.js";
import type { Trace } from "../trace/result.js";
import { type ColorOptions, colorOptions, type Field, packColor } from "./color-scale.js";
import type { Figure } from "./figure.js";
import { formatNumber, formatSigned } from "./format.js";
import { perRayLabelOf } from "./labels.js";
import { pictureFigure } from "./layout.js";
import type { Picture } from "./picture.js";

export interface PanelOptions {
  title?: string;
  /** Small print under the picture. A heatmap gives its mean and its range there, unless this is "". */
  note?: string;
  /** The width of the picture, in CSS pixels. */
  panelWidth?: number;
}

export interface HeatmapOptions extends PanelOptions, ColorOptions {
  /** "tests" by default. */
  counter?: Counter;
}

export interface DifferenceOptions extends Omit<HeatmapOptions, "scheme" | "min"> {
  /** What to call the two frames on the bar, in the order given. */
  names?: readonly string[];
}

export const panelOptions = z.strictObject({
  title: z.string().optional().describe("a heading above the picture"),
  note: z.string().optional().describe("small print under the picture"),
  panelWidth: z
    .number()
    .min(16)
    .max(4096)
    .optional()
    .describe("the width to show the picture at, in CSS pixels"),
});

export const heatmapOptions = z.strictObject({
  counter: z.enum(counterNames).default("tests").describe("what to colour by"),
  ...colorOptions.shape,
  ...panelOptions.shape,
});

const differenceOptions = heatmapOptions
  .omit({ scheme: true, min: true })
  .extend({ names: z.array(z.string()).length(2).optional() });

export function isFrame(value: unknown): value is Frame {
  const { width = NaN, height = NaN, tests } = (value ?? {}) as Partial<Frame>;
  return tests?.length === width * height;
}

export function checkFrame(value: unknown, owner: string): void {
  if (!isFrame(value)) throw wrongInput(owner, "a frame, as render(tree) gives", value);
}

/** A pixel of a path-traced frame holds the sum of its path's rays. */
export function unitOf(traces: readonly Trace[]): "ray" | "path" {
  return traces.some((traced) => (traced as Frame).kind === "path") ? "path" : "ray";
}

const noRay = { label: "no ray", color: "#9db0bb" };

/** A counter for each pixel, and NaN where there was no ray, as there is no bounce from the sky. */
function valuesOf(frame: Frame, counter: Counter): ArrayLike<number> {
  // Every ray makes a test.
  const { tests } = frame;
  return tests.includes(0)
    ? new Float64Array(frame[counter]).map((value, pixel) => (tests[pixel] > 0 ? value : NaN))
    : frame[counter];
}

interface Summary {
  mean: number;
  least: number;
  most: number;
}

/** `describe` writes the note, from the pixels that have a value. */
function fieldPicture(
  { width, height }: Frame,
  field: Field,
  describe: (summary: Summary) => string,
): Picture {
  const { values } = field;
  let [sum, count, least, most] = [0, 0, Infinity, -Infinity];
  for (let pixel = 0; pixel < values.length; pixel++) {
    const value = values[pixel];
    if (Number.isNaN(value)) continue;
    sum += value;
    count++;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  const picture = {
    width,
    height,
    field,
    note: count > 0 ? describe({ mean: sum / count, least, most }) : "",
  };
  if (count === values.length) return picture;
  return { ...picture, colors: new Int32Array(values.length).fill(packColor(noRay.color)), legend: [noRay] };
}

/** Colours each pixel of a frame by one of its ray's counters. */
export function heatmap(frame: Frame, options: HeatmapOptions = {}): Figure {
  checkFrame(frame, "heatmap");
  const { counter, title, note, panelWidth, ...colors } = parseOptions(heatmapOptions, options, "heatmap");
  const picture = fieldPicture(
    frame,
    { label: perRayLabelOf(counter, unitOf([frame])), values: valuesOf(frame, counter), options: colors },
    ({ mean, most }) => `mean ${formatNumber(mean)}, max ${formatNumber(most)}`,
  );
  return pictureFigure({ ...picture, title, note: note ?? picture.note }, { panelWidth });
}

/** `after` minus `before`, pixel by pixel: blue where `after` is cheaper, red where it is dearer. */
export function difference(before: Frame, after: Frame, options: DifferenceOptions = {}): Figure {
  for (const frame of [before, after]) checkFrame(frame, "difference");
  const parsed = parseOptions(differenceOptions, options, "difference");
  const { counter, names, title, note, panelWidth, ...colors } = parsed;
  const { width, height } = before;
  if (after.width !== width || after.height !== height) {
    throw new RaycostError(
      `difference needs frames of one size, not ${width} x ${height} and ${after.width} x ${after.height}.`,
    );
  }
  const subtracted = valuesOf(before, counter);
  const values = new Float64Array(valuesOf(after, counter)).map((value, pixel) => value - subtracted[pixel]);

  const quantity = perRayLabelOf(counter, unitOf([before, after]));
  const label = names ? `${quantity}: ${names[1]} − ${names[0]}` : `Change in ${quantity.toLowerCase()}`;
  const picture = fieldPicture(
    after,
    { label, values, signed: true, options: colors },
    ({ mean, least, most }) =>
      `mean ${formatSigned(mean)}, from ${formatSigned(least)} to ${formatSigned(most)}`,
  );
  return pictureFigure({ ...picture, title, note: note ?? picture.note }, { panelWidth });
}
