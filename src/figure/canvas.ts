/** Loads a canvas library on first use, and gives it the font that ships with raycost. */
import type * as Skia from "@napi-rs/canvas";
import { requireModule } from "../runtime/package.js";

/** A family for each weight: given one for both, each library keeps to a single weight at times. */
export const canvasFamilies = { normal: "RaycostText", bold: "RaycostTitle" } as const;

export function fontFile(weight: "normal" | "bold"): string {
  return requireModule.resolve(
    `dejavu-fonts-ttf/ttf/DejaVuSansCondensed${weight === "bold" ? "-Bold" : ""}.ttf`,
  );
}

/** The part of the interface that `canvas` and `@napi-rs/canvas` have in common. */
interface CanvasLibrary {
  createCanvas(width: number, height: number): HTMLCanvasElement;
}

/** `canvas` is optional, because it needs a download or cairo's headers. `@napi-rs/canvas` always installs. */
function loadCanvas(): CanvasLibrary {
  const weights = ["normal", "bold"] as const;
  try {
    const cairo = requireModule("canvas") as CanvasLibrary & {
      registerFont(file: string, face: object): void;
    };
    for (const weight of weights)
      cairo.registerFont(fontFile(weight), { family: canvasFamilies[weight], weight });
    return cairo;
  } catch {
    const skia = requireModule("@napi-rs/canvas") as CanvasLibrary & Pick<typeof Skia, "GlobalFonts">;
    for (const weight of weights) skia.GlobalFonts.registerFromPath(fontFile(weight), canvasFamilies[weight]);
    return skia;
  }
}

let library: CanvasLibrary | undefined;

/** A new, transparent canvas. */
export function createContext(width: number, height: number): CanvasRenderingContext2D {
  library ??= loadCanvas();
  return library.createCanvas(width, height).getContext("2d") as CanvasRenderingContext2D;
}
