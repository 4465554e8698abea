/** Turns what Plot returns, which is meant for a web page, into drawings that stand alone. */
import type * as PlotModule from "@observablehq/plot";
import { column, type Drawing, legend, nothing, row, theme } from "./drawing.js";
import { oneLine } from "./format.js";
import { parseSvg } from "./resvg.js";
import { documentAttributes, element } from "./to-svg.js";

const PLOT_FONT_SIZE = 12;

/** Takes an `<svg>` with all that it draws. A page lets a long label stick out; a file would cut it off. */
export function svgDrawing(svg: Element): Drawing {
  for (const style of svg.querySelectorAll("style")) style.remove();
  for (const name of ["xmlns", "font-family", "font-size"]) svg.removeAttribute(name);
  svg.setAttribute("overflow", "visible");
  const inner = oneLine(svg.outerHTML).replaceAll("var(--plot-background)", theme.paper);
  const framed = (x: number, y: number, width: number, height: number): string => {
    const size = { width, height, viewBox: `${x} ${y} ${width} ${height}`, "font-size": PLOT_FONT_SIZE };
    return element("svg", { ...documentAttributes, ...size }, inner);
  };

  const [ownWidth, ownHeight] = ["width", "height"].map((side) => Math.ceil(Number(svg.getAttribute(side))));
  const ink = parseSvg(framed(0, 0, ownWidth, ownHeight)).getBBox() ?? { x: 0, y: 0, width: 0, height: 0 };
  // Marks far outside a chosen domain must not stretch the figure without end.
  const overhang = (length: number): number => (length > 0.5 ? Math.min(Math.ceil(length) + 1, 160) : 0);
  const [left, top] = [overhang(-ink.x), overhang(-ink.y)];
  const width = left + ownWidth + overhang(ink.x + ink.width - ownWidth);
  const height = top + ownHeight + overhang(ink.y + ink.height - ownHeight);
  return {
    width,
    height,
    shapes: [{ kind: "svg", x: 0, y: 0, width, height, markup: framed(-left, -top, width, height) }],
  };
}

export type LegendScale = "symbol" | "color" | "opacity";

/** Plot makes a ramp as SVG, but swatches as HTML: those are set again here, from Plot's own keys and words. */
export function drawLegend(
  plotted: PlotModule.Plot,
  scale: LegendScale,
  options: PlotModule.ScaleOptions,
  width: number,
): Drawing {
  const style = typeof options.legend === "string" ? options.legend : undefined;
  const drawn = plotted.legend(scale, { legend: style, swatchSize: scale === "symbol" ? 15 : 11 });
  if (!drawn) return nothing;
  if (drawn.localName === "svg") return svgDrawing(drawn);
  const keys = [...drawn.querySelectorAll("svg")].map((key) => ({
    label: key.parentElement?.textContent ?? "",
    key: svgDrawing(key),
  }));
  return legend(keys, width, options.label ?? "");
}

/** Sets a plot's legends above it, in line with its frame. */
export function withLegends(body: Drawing, legends: readonly Drawing[], indent: number): Drawing {
  const keys = column(legends, 4);
  return column([row([{ ...nothing, width: indent }, keys], 0), body], 4);
}
