import type * as FastPng from "fast-png";
import { requireModule } from "../runtime/package.js";
import type { Pixels } from "./drawing.js";
import { toIndexed } from "./palette.js";

/** Encodes opaque pixels. With a palette, colours may move a little. The canvas libraries cannot write one. */
export function encodePng({ width, height, rgba }: Pixels, usePalette = true): Uint8Array {
  const { encode } = requireModule("fast-png") as typeof FastPng;
  const indexed = usePalette ? toIndexed(new Int32Array(rgba.buffer, rgba.byteOffset, width * height)) : null;
  const content = indexed ? { channels: 1, data: indexed.entries, palette: indexed.palette } : { data: rgba };
  return encode({ width, height, ...content }, { zlib: { level: 6 } });
}
