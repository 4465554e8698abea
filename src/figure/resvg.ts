import type * as ResvgModule from "@resvg/resvg-js";
import { requireModule } from "../runtime/package.js";
import { fontFile } from "./canvas.js";

/** Fonts for an SVG viewer to try. The later ones are about as wide as ours, so the layout holds. */
export const SVG_FONTS = "'DejaVu Sans Condensed', Helvetica, Arial, sans-serif";

/** Reads SVG, to measure or to paint. resvg sees our font alone, and no font at all unless it is handed one. */
export function parseSvg(markup: string, zoom = 1): ResvgModule.Resvg {
  const { Resvg }: typeof ResvgModule = requireModule("@resvg/resvg-js");
  const fontFiles = [fontFile("normal"), fontFile("bold")];
  return new Resvg(markup, {
    font: {
      loadSystemFonts: false,
      fontFiles,
      defaultFontFamily: "DejaVu Sans",
      sansSerifFamily: "DejaVu Sans",
    },
    fitTo: { mode: "zoom", value: zoom },
    background: "white",
    logLevel: "off",
  });
}
