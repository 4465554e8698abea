/** Pictures of what each ray cost. */
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { parseOptions } from "../runtime/options.js";
import { type Counter, counterNames } from "../trace/counters.js";
import type { Frame } from "../trace/render.js";
import { type ColorOptions, colorOptions } from "./color-scale.js";
import type { Figure } from "./figure.js";
import { formatNumber } from "./format.js";
import { perRayLabelOf } from "./labels.js";
import { pictureFigure } from "./layout.js";
import type { Picture } from "./picture.js";
import { wrongInput } from "./records.js";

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
  title: z.string().optional(),
  note: z.string().optional(),
  panelWidth: z.number().min(16).max(4096).optional(),
});

export const heatmapOptions = z.strictObject({
  counter: z.enum(counterNames).default("tests"),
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

/** The mean is over the pixels that had a ray, and every ray makes a test. */
function summarize(
  values: ArrayLike<number>,
  { tests }: Frame,
): { mean: number; least: number; most: number } {
  let [sum, rays, least, most] = [0, 0, Infinity, -Infinity];
  for (let pixel = 0; pixel < values.length; pixel++) {
    sum += values[pixel];
    if (tests[pixel] > 0) rays++;
    least = Math.min(least, values[pixel]);
    most = Math.max(most, values[pixel]);
  }
  return { mean: sum / Math.max(1, rays), least, most };
}

/** Colours each pixel of a frame by one of its ray's counters. */
export function heatmap(frame: Frame, options: HeatmapOptions = {}): Figure {
  checkFrame(frame, "heatmap");
  const { counter, title, note, panelWidth, ...colors } = parseOptions(heatmapOptions, options, "heatmap");
  const values = frame[counter];
  const { mean, most } = summarize(values, frame);
  const picture: Picture = {
    width: frame.width,
    height: frame.height,
    field: { label: perRayLabelOf(counter), values, options: colors },
    title,
    note: note ?? `mean ${formatNumber(mean)}, max ${formatNumber(most)}`,
  };
  return pictureFigure(picture, { panelWidth });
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
  const values = Float64Array.from(after[counter]);
  const subtracted = before[counter];
  for (let pixel = 0; pixel < values.length; pixel++) values[pixel] -= subtracted[pixel];

  const { mean, least, most } = summarize(values, after);
  const [meanText, from, to] = [mean, least, most].map(
    (value) => (value > 0 ? "+" : "") + formatNumber(value),
  );
  const quantity = perRayLabelOf(counter);
  const label = names ? `${quantity}: ${names[1]} − ${names[0]}` : `Change in ${quantity.toLowerCase()}`;
  const field = { label, values, signed: true, options: colors };
  const picture = { width, height, field, title, note: note ?? `mean ${meanText}, from ${from} to ${to}` };
  return pictureFigure(picture, { panelWidth });
}
