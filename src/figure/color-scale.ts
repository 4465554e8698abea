/** From per-pixel values to colours. */
import { quantile } from "d3-array";
import { rgb } from "d3-color";
import { scaleLinear, scaleLog, scaleSymlog } from "d3-scale";
import * as chromatic from "d3-scale-chromatic";
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";

/** Williams (2021): the hue of an HSV colour, eased by smoothstep. Ours runs from blue to red. */
function smoothstepHue(t: number): string {
  const hue = 240 * (1 - t * t * (3 - 2 * t));
  return `hsl(${hue}, 100%, 50%)`;
}

export type Scheme = "inferno" | "viridis" | "magma" | "cividis" | "turbo" | "hsv";

const schemes: Record<Scheme, (t: number) => string> = {
  inferno: chromatic.interpolateInferno,
  viridis: chromatic.interpolateViridis,
  magma: chromatic.interpolateMagma,
  cividis: chromatic.interpolateCividis,
  turbo: chromatic.interpolateTurbo,
  hsv: smoothstepHue,
};

export interface ColorOptions {
  /** "linear" by default. */
  scale?: "linear" | "log";
  /** "inferno" by default. All but "turbo" and "hsv" are perceptually uniform. */
  scheme?: Scheme;
  /** The bottom of the bar: by default 0, or on a log scale the least value above 0. */
  min?: number;
  /** The top of the bar: by default the highest value. The bar says what lies beyond it. */
  max?: number | "p99";
}

export const colorOptions = z.strictObject({
  scale: z.enum(["linear", "log"]).optional().describe("how values map to colours: linear by default"),
  scheme: z
    .enum(Object.keys(schemes) as Scheme[])
    .optional()
    .describe("the colours: inferno by default"),
  min: z.number().min(0).optional().describe("the bottom of the colour bar"),
  max: z
    .union([z.number().positive(), z.literal("p99")], 'Expected a positive number or "p99"')
    .optional()
    .describe("the top of the colour bar: a number, or p99 for the 99th percentile"),
});

/** A number for each pixel. Fields with one label are compared, and share a scale. NaN is no value. */
export interface Field {
  readonly label: string;
  readonly values: ArrayLike<number>;
  /** Values of either sign, drawn from blue through white at 0 to red. */
  readonly signed?: boolean;
  readonly options?: ColorOptions;
}

/** The values beyond one end of a scale: their share of all, and the farthest. */
export interface Clipped {
  readonly share: number;
  readonly extreme: number;
}

export interface ColorScale {
  readonly label: string;
  readonly signed: boolean;
  readonly domain: readonly [number, number];
  readonly below?: Clipped;
  readonly above?: Clipped;
  /** Whether some values are 0 on a log scale, which has no place for them. */
  readonly hasZeros: boolean;
  /** From 0 at the bottom of the bar to 1 at its top. */
  position(value: number): number;
  /** Round values to label, the most important first. */
  ticks(count: number): number[];
  /** Colours from the bottom to the top, packed as pixels are. */
  readonly ramp: Int32Array;
  color(value: number): number;
}

export const NO_VALUE = "#c8c8c8";

/** Odd, so that a signed scale has a step for 0; and few enough to leave room in a PNG's palette. */
const STEPS = 161;

/** A CSS colour as the four bytes of an opaque pixel. */
export function packColor(color: string): number {
  const { r, g, b } = rgb(color).clamp();
  return r | (g << 8) | (b << 16) | (255 << 24);
}

interface Survey {
  count: number;
  least: number;
  leastPositive: number;
  most: number;
  whole: boolean;
}

function survey(fields: readonly Field[]): Survey {
  let [count, least, leastPositive, most, whole] = [0, Infinity, Infinity, -Infinity, true];
  for (const { values } of fields) {
    for (let pixel = 0; pixel < values.length; pixel++) {
      const value = values[pixel];
      if (Number.isNaN(value)) continue;
      count++;
      if (value < least) least = value;
      if (value > most) most = value;
      if (value > 0 && value < leastPositive) leastPositive = value;
      whole &&= Number.isInteger(value);
    }
  }
  return { count, least, leastPositive, most, whole };
}

function* allValues(fields: readonly Field[]): Generator<number> {
  for (const { values } of fields) for (let pixel = 0; pixel < values.length; pixel++) yield values[pixel];
}

function chooseDomain(fields: readonly Field[], found: Survey, options: ColorOptions): [number, number] {
  const { label, signed } = fields[0];
  const isLog = options.scale === "log" && !signed;
  const top =
    options.max === "p99"
      ? Math.ceil(quantile(allValues(fields), 0.99, (value) => Math.abs(value)) ?? 0)
      : (options.max ?? Math.max(found.most, -found.least));
  if (signed) return top > 0 ? [-top, top] : [-1, 1];

  if (isLog && options.min === 0) throw new RaycostError(`${label}: a log scale needs a min above 0.`);
  const min =
    options.min ?? (!isLog ? 0 : found.leastPositive < top ? found.leastPositive : top > 0 ? top / 10 : 1);
  if (top > min) return [min, top];
  if (typeof options.max === "number") {
    throw new RaycostError(`${label}: min (${min}) must be less than max (${options.max}).`);
  }
  return [min, isLog ? 10 * min : min + 1];
}

/** Powers of ten first, then 5 and 2 times them: the bar labels as many as it has room for. */
export function logTicks(from: number, to: number): number[] {
  const first = Math.floor(Math.log10(from));
  const exponents = Array.from({ length: Math.floor(Math.log10(to)) - first + 1 }, (_, step) => first + step);
  const multiples = to / from > 2000 ? [1] : [1, 5, 2];
  return multiples.flatMap((multiple) => exponents.map((exponent) => Number(`${multiple}e${exponent}`)));
}

/** One scale over all the given fields. */
export function createColorScale(fields: readonly Field[], options: ColorOptions): ColorScale {
  const { label, signed = false } = fields[0];
  const found = survey(fields);
  const [min, max] = chooseDomain(fields, found, options);
  const isLog = options.scale === "log";
  const hasZeros = isLog && !signed && found.least <= 0;
  const position = (!isLog ? scaleLinear() : signed ? scaleSymlog() : scaleLog())
    .domain([min, max])
    .clamp(true);

  const interpolate = signed
    ? (t: number) => chromatic.interpolateRdBu(1 - t)
    : schemes[options.scheme ?? "inferno"];
  const ramp = Int32Array.from({ length: STEPS }, (_, step) => packColor(interpolate(step / (STEPS - 1))));
  const noValue = packColor(NO_VALUE);

  function clipped(extreme: number, isBeyond: (value: number) => boolean): Clipped | undefined {
    let count = 0;
    for (const value of allValues(fields)) if (isBeyond(value)) count++;
    return { share: count / found.count, extreme };
  }

  function ticks(count: number): number[] {
    let round = scaleLinear([min, max], [0, 1]).ticks(count);
    if (isLog && signed) round = [0, ...logTicks(1, Math.max(1, max)).flatMap((tick) => [tick, -tick])];
    else if (isLog && max / min > 4) round = logTicks(min, max);
    return round.filter((tick) => tick >= min && tick <= max && (!found.whole || Number.isInteger(tick)));
  }

  const least = hasZeros ? found.leastPositive : found.least;
  return {
    label,
    signed,
    domain: [min, max],
    below: least < min ? clipped(least, (value) => value < min && value >= least) : undefined,
    above: found.most > max ? clipped(found.most, (value) => value > max) : undefined,
    hasZeros,
    position,
    ticks,
    ramp,
    color: (value) =>
      Number.isNaN(value) || (hasZeros && value <= 0)
        ? noValue
        : ramp[Math.round(position(value) * (STEPS - 1))],
  };
}
