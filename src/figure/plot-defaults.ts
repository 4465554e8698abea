/** What `plot` adds to Plot's own defaults: labels with units, short numbers, legends, and room for them. */
import type { PlotOptions, Scale, ScaleOptions } from "@observablehq/plot";
import { max, range, sort } from "d3-array";
import { scaleLinear } from "d3-scale";
import { logTicks } from "./color-scale.js";
import { type Size, textStyles, textWidth } from "./drawing.js";
import { formatTick, formatValue } from "./format.js";
import { labelOf } from "./labels.js";

/** The scales that Plot chose for some marks, each with the name of the column behind it. */
export type FoundScales = Partial<Record<string, Scale>>;

function domainOf<Value>(scale?: Scale): Value[] {
  return [...(scale?.domain ?? [])];
}

function isOrdinal(scale?: Scale): boolean {
  return ["band", "point", "ordinal"].includes(scale?.type ?? "");
}

function isQuantitative(scale?: Scale): boolean {
  return ["linear", "log", "pow", "symlog"].includes(scale?.type ?? "");
}

/** `length` is about that of the axis, in pixels. */
function tickDefaults(scale: Scale, length: number): ScaleOptions {
  if (isOrdinal(scale)) {
    const isPlain = domainOf(scale).every((value) => !(value instanceof Date));
    return isPlain ? { tickFormat: (value) => (value === null ? "–" : formatValue(value)) } : {};
  }
  if (!isQuantitative(scale) && !scale.type?.startsWith("diverging")) return {};
  const ends = domainOf<number>(scale).map(Math.abs);
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const tickFormat = (value: number): string => formatTick(value, most);
  const isPositive = domainOf<number>(scale).every((end) => end > 0);
  if (scale.type !== "log" || scale.base !== 10 || !isPositive || most / least < 8) return { tickFormat };
  const fine = sort(logTicks(least, most).filter((tick) => tick >= least && tick <= most));
  if (most / least < 300 && (fine.length * 36 <= length || most / least < 30))
    return { tickFormat, ticks: fine };
  // Over several decades, the ticks between powers of ten are only clutter.
  const [first, last] = [Math.ceil(Math.log10(least) - 1e-9), Math.floor(Math.log10(most) + 1e-9)];
  const exponents = range(first, last + 1, Math.ceil((last - first + 1) / 9));
  return { tickFormat, ticks: exponents.map((exponent) => Number(`1e${exponent}`)) };
}

function widestTick(scale: Scale | undefined, { tickFormat }: ScaleOptions = {}): number {
  if (!scale) return 0;
  const domain = domainOf<number>(scale);
  const ticks = isQuantitative(scale) ? scaleLinear(domain, [0, 1]).nice().ticks(8) : domain;
  const labels = ticks.map((tick, at) => (typeof tickFormat === "function" ? tickFormat(tick, at) : "0,000"));
  return max(labels, (label) => textWidth(String(label), textStyles.label)) ?? 0;
}

/** Slants the names along the bottom if they would touch, and gives the height that this adds. */
function slantCrowdedTicks(scale: Scale | undefined, options: ScaleOptions, width: number): number {
  if (!isOrdinal(scale) || options.tickRotate !== undefined || options.axis === null) return 0;
  const widest = widestTick(scale, options);
  const step = width / domainOf(scale).length;
  if (widest + 6 <= step) return 0;
  // Where even slanted ones would touch, numbers are thinned out. A word cannot be guessed from its neighbours.
  if (
    step < 18 &&
    domainOf(scale).every((tick) => Number.isFinite(Number(String(tick).replaceAll(",", ""))))
  ) {
    options.ticks ??= domainOf(scale).filter((_, at) => at % Math.ceil((widest + 6) / step) === 0);
    return 0;
  }
  const degrees = step < 18 ? 90 : 35;
  options.tickRotate = -degrees;
  return Math.ceil(widest * Math.sin((degrees * Math.PI) / 180));
}

/** Fills in what the caller left out. The caller's own options always win. */
export function withDefaults(given: PlotOptions, found: FoundScales, size: Size): PlotOptions {
  const width = given.width ?? size.width;
  const panelsAcross = Math.max(1, domainOf(found.fx).length);
  const scales: Record<string, ScaleOptions> = {};
  for (const name of ["x", "y", "fx", "fy", "color", "opacity", "symbol"] as const) {
    const scale = found[name];
    if (!scale || scale.type === "identity") continue;
    const own: ScaleOptions = tickDefaults(scale, name === "x" ? (width - 80) / panelsAcross : 250);
    if (scale.label && given.label === undefined) own.label = labelOf(scale.label);
    if (name === "x" || name === "y") {
      Object.assign(own, { labelAnchor: "center", labelArrow: given.labelArrow ?? "none", tickSize: 4 });
      if (isQuantitative(scale)) own.grid = given.grid ?? true;
    } else if (name === "color" && !isOrdinal(scale)) {
      const { range, interpolate, type } = given.color ?? {};
      if (isQuantitative(scale) && !range && !interpolate && type !== "cyclical") own.scheme = "viridis";
    }
    scales[name] = { ...own, ...given[name] };
    // D3 blanks some labels of a log axis, even at ticks that were asked for, unless its base is large and fractional.
    if (scale.type === "log" && Array.isArray(scales[name].ticks) && !(scales[name].nice ?? given.nice))
      scales[name].base = 1000.5;
  }

  const marginLeft = scales.y ? widestTick(found.y, scales.y) + (scales.y.label ? 32 : 12) : 16;
  const marginRight = scales.fy ? widestTick(found.fy, scales.fy) + 32 : 16;
  // Grouped bars are facets, with their names along the bottom.
  const bottom = scales.fx?.axis === "bottom" ? "fx" : "x";
  const room = (width - marginLeft - marginRight) / (bottom === "x" ? panelsAcross : 1);
  const marginBottom = 40 + slantCrowdedTicks(found[bottom], scales[bottom], room);
  if (bottom === "fx") scales.fx.labelOffset ??= marginBottom - 3;
  const marginTop = scales.fx && bottom === "x" ? (scales.fx.label ? 40 : 24) : 10;
  const margins = { marginLeft, marginRight, marginBottom, marginTop };

  // Rows of bars or facets need a height for each row; a plot with no y axis needs little.
  const facets = Math.max(1, domainOf(found.fy).length);
  const rows = isOrdinal(found.y) ? domainOf(found.y).length * 26 : found.y ? 0 : 50;
  const frame = rows > 0 ? facets * rows : Math.max(size.height - 50, facets * 130);
  const height = given.aspectRatio || given.projection ? undefined : frame + margins.marginTop + marginBottom;
  return { width, height, ...(given.margin === undefined && margins), ...given, ...scales };
}
