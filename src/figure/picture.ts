/** A panel with one value or one colour for each pixel of a frame, and what is drawn over it. */
import type { ColorScale, Field } from "./color-scale.js";
import { type Drawing, type PathStyle, rectangle, type Shape, type Size, theme } from "./drawing.js";

/** Lines in the picture's own pixels: (0, 0) is its top left corner. Widths and dashes are in CSS pixels. */
export interface Overlay extends PathStyle {
  readonly lines: readonly (readonly number[])[];
}

export interface LegendEntry {
  readonly label: string;
  readonly color: string;
}

export interface Picture extends Size {
  /** Values to colour by a scale, which gets a bar. */
  readonly field?: Field;
  /** Packed colours (see `packColor`). They show wherever there is no field, or its value is NaN. */
  readonly colors?: Int32Array;
  /** Darkens the field's colours, from 1 (not at all) to 0, so that shapes show through them. */
  readonly light?: Float32Array;
  readonly overlays?: readonly Overlay[];
  /** Empty if the picture has colours that go unnamed. */
  readonly legend?: readonly LegendEntry[];
  readonly title?: string;
  /** Small print under the picture. */
  readonly note?: string;
}

/** Scales the red, green and blue of a packed colour. */
export function darken(color: number, light: number): number {
  const [red, green, blue] = [color & 255, (color >> 8) & 255, (color >> 16) & 255];
  return (red * light) | ((green * light) << 8) | ((blue * light) << 16) | (255 << 24);
}

function colorPixels({ width, height, field, colors, light }: Picture, scale?: ColorScale): Int32Array {
  const pixels = colors?.slice() ?? new Int32Array(width * height);
  if (!field || !scale) return pixels;
  // Counters take few distinct values, so each is put through the scale once.
  const known = new Int32Array(1 << 16);
  for (let pixel = 0; pixel < pixels.length; pixel++) {
    const value = field.values[pixel];
    if (colors && Number.isNaN(value)) continue;
    const color = value === (value & 0xffff) ? (known[value] ||= scale.color(value)) : scale.color(value);
    pixels[pixel] = light ? darken(color, light[pixel]) : color;
  }
  return pixels;
}

/** The picture and its overlays, `width` CSS pixels wide. */
export function drawPicture(picture: Picture, width: number, scale?: ColorScale): Drawing {
  const zoom = width / picture.width;
  const size = { width, height: picture.height * zoom };
  const rgba = new Uint8Array(colorPixels(picture, scale).buffer);
  const pixels = { width: picture.width, height: picture.height, rgba };
  const overlays = (picture.overlays ?? []).map((overlay): Shape => {
    const lines = overlay.lines.map((line) => line.map((coordinate) => coordinate * zoom));
    return { ...overlay, kind: "path", x: 0, y: 0, lines };
  });
  // The border goes underneath, so that it covers no ray.
  const border = rectangle(size, { stroke: theme.rule, strokeWidth: 1 }).shapes;
  return {
    ...size,
    shapes: [...border, { kind: "image", x: 0, y: 0, ...size, pixels, isFrame: true }, ...overlays],
  };
}
