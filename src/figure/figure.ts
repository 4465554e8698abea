import { inspect } from "node:util";
import { z } from "zod";
import { parseOptions } from "../runtime/options.js";
import { type Drawing, padded, type Size } from "./drawing.js";
import type { Picture } from "./picture.js";
import { saveByExtension } from "./save.js";
import { type PngOptions, toPng } from "./to-png.js";
import { toSvg } from "./to-svg.js";

/** One value in several formats, by media type, as Jupyter stores it. `image/png` is in base64. */
export type MimeBundle = Record<string, string>;

const pngOptions = z.strictObject({
  pixelRatio: z.number().min(0.5).max(16).optional(),
  palette: z.boolean().optional(),
});

export interface FigureContent {
  /** A few words that stand in for the figure where it cannot be shown. */
  readonly description: string;
  /** Lays the figure out. A grid passes the room that it has for the panel. */
  draw(room?: Size): Drawing;
  /** For a figure of one frame: what a grid needs to draw it again, on a shared scale. */
  readonly picture?: Picture;
}

/** A picture that can be shown in a cell, saved, or set in a grid. It is drawn when first needed. */
export class Figure {
  private laidOut?: Drawing;

  constructor(readonly content: FigureContent) {}

  /** The shapes that make up the figure, margins included. */
  get drawing(): Drawing {
    this.laidOut ??= padded(this.content.draw(), 12);
    return this.laidOut;
  }

  /** The width to show it at, in CSS pixels. The PNG has more, to stay sharp. */
  get width(): number {
    return this.drawing.width;
  }

  get height(): number {
    return this.drawing.height;
  }

  png(options: PngOptions = {}): Uint8Array {
    return toPng(this.drawing, parseOptions(pngOptions, options, "PNG"));
  }

  svg(): string {
    return toSvg(this.drawing);
  }

  /** Writes a `.png` or `.svg` file. */
  save(path: string, options: PngOptions = {}): void {
    saveByExtension(path, { ".png": () => this.png(options), ".svg": () => this.svg() });
  }

  /** For a notebook. It holds PNG because JupyterLab blanks SVG in a notebook that is not yet trusted. */
  bundle(): MimeBundle {
    return {
      "image/png": Buffer.from(this.png()).toString("base64"),
      "text/plain": this.content.description,
    };
  }

  toString(): string {
    return `Figure: ${this.content.description}. Pass it to show(), or call save().`;
  }
}

// A cell that ends in a figure prints this line, not a million pixels.
Object.defineProperty(Figure.prototype, inspect.custom, { value: Figure.prototype.toString });
