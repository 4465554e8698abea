import type * as PlotModule from "@observablehq/plot";
import { z } from "zod";
import { messageOf, RaycostError } from "../runtime/errors.js";
import { parseOptions, unknownName } from "../runtime/options.js";
import { type Captions, captioned, type Drawing, type Size } from "./drawing.js";
import { Figure } from "./figure.js";
import { type FoundScales, withDefaults } from "./plot-defaults.js";
import { createDocument, Plot } from "./plot-library.js";
import { drawLegend, type LegendScale, svgDrawing, withLegends } from "./plot-svg.js";
import { isMissing, readRecords } from "./records.js";

/** Observable Plot's options. Titles are plain text. */
export interface PlotOptions
  extends Omit<PlotModule.PlotOptions, keyof Captions | "document" | "figure">,
    Captions {}

function anyValues(names: string): Record<string, z.ZodOptional<z.ZodUnknown>> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, z.unknown().optional()]));
}

// Plot passes over an option that it does not know, so the names are checked here. Plot checks the values.
const scaleDefaults = `clamp nice zero round align padding axis grid legend label labelArrow
  inset insetTop insetRight insetBottom insetLeft`;
const margins = "margin marginTop marginRight marginBottom marginLeft";
const scaleOptions = z.strictObject(
  anyValues(`${scaleDefaults} ${margins} type domain range unknown reverse transform interval percent scheme
    interpolate exponent base constant n quantiles pivot symmetric paddingInner paddingOuter ticks tickSize
    tickSpacing tickPadding tickFormat tickRotate fontVariant ariaLabel ariaDescription labelAnchor labelOffset line
    width height columns color opacity fill fillOpacity stroke strokeOpacity strokeWidth r className style`),
);
const scaleNames = ["x", "y", "fx", "fy", "r", "color", "opacity", "symbol", "length"] as const;
const plotOptions = z.strictObject({
  ...anyValues(`${scaleDefaults} ${margins} ${scaleNames.join(" ")} marks facet projection aspectRatio clip
    style className ariaLabel ariaDescription`),
  width: z.number().positive().optional(),
  height: z.number().positive().optional(),
  title: z.string().optional(),
  subtitle: z.string().optional(),
  caption: z.string().optional(),
});

const DEFAULT_SIZE: Size = { width: 620, height: 350 };

/** What Plot passes to a mark that is a function, beyond its declared types. */
interface MarkContext {
  getMarkState(
    mark: object,
  ): { channels: Record<string, { value?: Iterable<unknown>; label?: string }> } | undefined;
}

/** A misspelt column gives a channel with a name and no values, which Plot would draw as nothing. */
function checkChannels(marks: PlotModule.Markish, context: MarkContext): void {
  for (const mark of ([marks] as unknown[]).flat(Infinity)) {
    if (!(mark instanceof Plot.Mark)) continue;
    for (const { value, label } of Object.values(context.getMarkState(mark)?.channels ?? {})) {
      if (typeof label !== "string" || !Array.from(value ?? []).every(isMissing)) continue;
      const { columns, length } = readRecords(
        (mark as { data?: unknown }).data ?? [],
        "A mark that names a column",
      );
      if (length > 0 && !columns.includes(label)) throw unknownName("column", label, columns);
    }
  }
}

function callPlot(options: PlotModule.PlotOptions): SVGSVGElement & PlotModule.Plot {
  // A legend would make Plot wrap the SVG in HTML. Ours are drawn afterwards.
  const bare: PlotModule.PlotOptions = {
    ...options,
    legend: false,
    figure: false,
    document: createDocument(),
  };
  for (const name of ["color", "opacity", "symbol"] as const) {
    if (options[name]) bare[name] = { ...options[name], legend: undefined };
  }
  try {
    return Plot.plot(bare) as SVGSVGElement & PlotModule.Plot;
  } catch (error) {
    if (error instanceof RaycostError) throw error;
    throw new RaycostError(`Plot cannot draw this: ${messageOf(error)}`, { cause: error });
  }
}

/** Plots once to learn the scales, since good labels and margins depend on them. */
function findScales(options: PlotModule.PlotOptions): FoundScales {
  const found: FoundScales = {};
  const probe: PlotModule.RenderFunction = (_index, scales, _values, _dimensions, context) => {
    for (const name of scaleNames) {
      const label = (scales[name] as { label?: unknown } | undefined)?.label;
      const scale = scales.scales[name];
      if (scale) found[name] = { ...scale, label: label ? String(label) : undefined };
    }
    checkChannels(options.marks, context as unknown as MarkContext);
    return null;
  };
  callPlot({ ...options, marks: [probe, options.marks] });
  return found;
}

/** Each scale that needs a key has one, unless it is turned off. Symbols that follow the colours carry both. */
function legendScales(options: PlotModule.PlotOptions, found: FoundScales): LegendScale[] {
  const wanted = (["symbol", "color", "opacity"] as const).filter((name) => {
    const byDefault = name !== "opacity";
    return (
      found[name] && found[name].type !== "identity" && (options[name]?.legend ?? options.legend ?? byDefault)
    );
  });
  const isRedundant = wanted.includes("symbol") && found.symbol?.label === found.color?.label;
  return wanted.filter((name) => name !== "color" || !isRedundant || !hasSameDomain(found));
}

function hasSameDomain({ symbol, color }: FoundScales): boolean {
  return String(symbol?.domain) === String(color?.domain);
}

function drawPlot(given: PlotModule.PlotOptions, found: FoundScales, size: Size): Drawing {
  const options = withDefaults(given, found, size);
  const svg = callPlot(options);
  const indent = Math.min(options.marginLeft ?? 0, 80);
  const room = (options.width ?? size.width) - indent;
  const legends = legendScales(options, found).map((name) =>
    drawLegend(svg, name, options[name] ?? {}, room),
  );
  return withLegends(svgDrawing(svg), legends, indent);
}

/** Observable Plot's `plot`, as a figure: with labelled axes, legends and a background of its own. */
export function plot(options: PlotOptions): Figure {
  parseOptions(plotOptions, options, "plot");
  for (const name of scaleNames) parseOptions(scaleOptions, options[name] ?? {}, `plot ${name}`);
  const { title, subtitle, caption, ...given } = options;
  const found = findScales(given);
  const axes = [found.y?.label, found.x?.label].filter(Boolean).join(" against ");
  return new Figure({
    description: title ?? (axes ? `A plot of ${axes}` : "A plot"),
    draw: (room) =>
      captioned(drawPlot(given, found, room ?? DEFAULT_SIZE), { title, subtitle, caption }, !!room),
  });
}
