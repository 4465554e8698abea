/** Small PNG files: notebooks hold dozens of figures, and a palette makes each about a third of the size. */
import type * as FastPng from "fast-png";
import { requireModule } from "../runtime/package.js";
import type { Pixels } from "./drawing.js";

/** How far a channel may move, out of 255, to fit a palette. A figure that needs more keeps full colour. */
const TOLERANCES = [0, 1, 2, 3, 5];

function channels(color: number): [number, number, number] {
  return [color & 255, (color >> 8) & 255, (color >> 16) & 255];
}

function distance(a: number, b: number): number {
  return Math.max(
    Math.abs((a & 255) - (b & 255)),
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)),
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255)),
  );
}

/** Calls `visit` for each run of equal colours. Most of a figure is long runs. */
function forEachRun(colors: Int32Array, visit: (color: number, start: number, end: number) => void): void {
  for (let start = 0, end = 0; start < colors.length; start = end) {
    const color = colors[start];
    while (end < colors.length && colors[end] === color) end++;
    visit(color & 0xffffff, start, end);
  }
}

/** The commonest colours keep their exact values, and each rarer one takes an entry that is close enough. */
function choosePalette(
  counts: Map<number, number>,
): { palette: number[]; entryOf: Map<number, number> } | null {
  const commonestFirst = [...counts].sort((a, b) => b[1] - a[1]);
  for (const tolerance of TOLERANCES) {
    const palette: number[] = [];
    const entryOf = new Map<number, number>();
    for (const [color] of commonestFirst) {
      const close = palette.findIndex((entry) => distance(entry, color) <= tolerance);
      entryOf.set(color, close >= 0 ? close : palette.push(color) - 1);
      if (palette.length > 256) break;
    }
    if (palette.length <= 256) return { palette, entryOf };
  }
  return null;
}

/** Encodes opaque pixels. */
export function encodePng({ width, height, rgba }: Pixels): Uint8Array {
  const { encode }: typeof FastPng = requireModule("fast-png");
  const colors = new Int32Array(rgba.buffer, rgba.byteOffset, width * height);
  const counts = new Map<number, number>();
  forEachRun(colors, (color, start, end) => counts.set(color, (counts.get(color) ?? 0) + end - start));

  const chosen = choosePalette(counts);
  if (!chosen) return encode({ width, height, data: rgba, channels: 4 }, { zlib: { level: 6 } });
  const data = new Uint8Array(colors.length);
  forEachRun(colors, (color, start, end) => data.fill(chosen.entryOf.get(color) ?? 0, start, end));
  const palette = chosen.palette.map(channels);
  return encode({ width, height, data, channels: 1, palette }, { zlib: { level: 6 } });
}
