/** Paints a drawing on a canvas. */
import { RaycostError } from "../runtime/errors.js";
import { createContext } from "./canvas.js";
import {
  type Drawing,
  LARGE_FONT_SIZE,
  largeFont,
  type PathShape,
  type Pixels,
  type Shape,
  theme,
} from "./drawing.js";
import { encodePng } from "./png.js";
import { parseSvg } from "./resvg.js";

export interface PngOptions {
  /** The least number of PNG pixels for each pixel of `width`. Use 4 or more for print. */
  pixelRatio?: number;
  /** Whether to fit the picture to 256 colours, which halves the file. True by default. */
  palette?: boolean;
}

const MAX_SIDE = 32_000;
const MAX_PIXELS = 150e6;

/**
 * PNG pixels for each CSS pixel: at least `least`, and such that each ray of the finest frame gets a whole
 * number of them. Shrinking a heatmap would drop its hottest pixels or blend them away.
 */
function pixelRatio({ shapes }: Drawing, least: number | undefined): number {
  const densities = shapes.flatMap((shape) =>
    shape.kind === "image" && shape.isFrame ? [shape.pixels.width / shape.width] : [],
  );
  if (densities.length === 0) return least ?? 2;
  const finest = Math.max(...densities);
  return finest * Math.ceil((least ?? 1.3) / finest);
}

/** Copies pixels to a rectangle of the canvas, each taking the nearest source pixel. */
function blit(context: CanvasRenderingContext2D, pixels: Pixels, [x, y, width, height]: number[]): void {
  const image = context.createImageData(width, height);
  const target = new Int32Array(image.data.buffer, image.data.byteOffset, width * height);
  const source = new Int32Array(pixels.rgba.buffer, pixels.rgba.byteOffset, pixels.width * pixels.height);
  const columns = Int32Array.from({ length: width }, (_, column) => ((column + 0.5) * pixels.width) / width);
  for (let row = 0; row < height; row++) {
    const start = Math.floor(((row + 0.5) * pixels.height) / height) * pixels.width;
    for (let column = 0; column < width; column++)
      target[row * width + column] = source[start + columns[column]];
  }
  context.putImageData(image, x, y);
}

function paintPath(context: CanvasRenderingContext2D, path: PathShape): void {
  context.globalAlpha = path.opacity ?? 1;
  context.lineWidth = path.strokeWidth ?? 1;
  context.setLineDash([...(path.dash ?? [])]);
  context.beginPath();
  for (const line of path.lines) {
    context.moveTo(line[0], line[1]);
    for (let at = 2; at < line.length; at += 2) context.lineTo(line[at], line[at + 1]);
  }
  if (path.fill) {
    context.fillStyle = path.fill;
    context.fill();
  }
  if (path.stroke) {
    context.strokeStyle = path.stroke;
    context.stroke();
  }
}

function paintShape(context: CanvasRenderingContext2D, shape: Shape, ratio: number): void {
  const [x, y] = [Math.round(shape.x * ratio), Math.round(shape.y * ratio)];
  if (shape.kind === "image") {
    const size = [shape.width, shape.height].map((side) => Math.max(1, Math.round(side * ratio)));
    blit(context, shape.pixels, [x, y, ...size]);
  } else if (shape.kind === "svg") {
    // The canvas libraries misplace nested SVG, so resvg paints it.
    const { width, height, pixels } = parseSvg(shape.markup, ratio).render();
    blit(context, { width, height, rgba: pixels }, [x, y, width, height]);
  } else {
    context.save();
    context.setTransform(ratio, 0, 0, ratio, x, y);
    if (shape.kind === "path") paintPath(context, shape);
    else {
      if (shape.upward) context.rotate(-Math.PI / 2);
      context.scale(shape.style.size / LARGE_FONT_SIZE, shape.style.size / LARGE_FONT_SIZE);
      context.font = largeFont(shape.style);
      context.fillStyle = shape.style.color;
      context.fillText(shape.text, 0, 0);
    }
    context.restore();
  }
}

export function toPng(drawing: Drawing, options: PngOptions): Uint8Array {
  const ratio = pixelRatio(drawing, options.pixelRatio);
  const [width, height] = [Math.ceil(drawing.width * ratio), Math.ceil(drawing.height * ratio)];
  if (Math.max(width, height) > MAX_SIDE || width * height > MAX_PIXELS) {
    throw new RaycostError(
      `This figure needs ${width} x ${height} pixels, and a PNG may have ${MAX_PIXELS / 1e6} million, ` +
        `with ${MAX_SIDE} on a side. Use fewer or smaller frames, or save it as SVG.`,
    );
  }
  const context = createContext(width, height);
  context.fillStyle = theme.paper;
  context.fillRect(0, 0, width, height);
  for (const shape of drawing.shapes) paintShape(context, shape, ratio);
  const { data } = context.getImageData(0, 0, width, height);
  const rgba = new Uint8Array(data.buffer, data.byteOffset, data.length);
  return encodePng({ width, height, rgba }, options.palette);
}
