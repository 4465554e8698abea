/** Writes PNG (ISO 15948). The canvas libraries cannot write a palette, and encoders in JavaScript are slow. */
import { crc32, deflateSync } from "node:zlib";
import type { Pixels } from "./drawing.js";
import { toIndexed } from "./palette.js";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const colorTypes = { indexed: 3, rgba: 6 };
const SAME_AS_ROW_ABOVE = 2;

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(name: string, ...content: Uint8Array[]): Buffer {
  const named = Buffer.concat([Buffer.from(name), ...content]);
  return Buffer.concat([word(named.length - 4), named, word(crc32(named))]);
}

/** Each row starts with its filter. An enlarged frame repeats rows, which the "up" filter turns to zeros. */
function filterRows(data: Uint8Array, height: number): Uint8Array {
  const length = data.length / height;
  const rowAt = (row: number): Uint8Array => data.subarray(row * length, (row + 1) * length);
  const filtered = new Uint8Array(data.length + height);
  for (let row = 0; row < height; row++) {
    const start = row * (length + 1);
    if (row > 0 && Buffer.compare(rowAt(row), rowAt(row - 1)) === 0) filtered[start] = SAME_AS_ROW_ABOVE;
    else filtered.set(rowAt(row), start + 1);
  }
  return filtered;
}

/** Encodes opaque pixels. With a palette, colours may move a little. */
export function encodePng({ width, height, rgba }: Pixels, usePalette = true): Uint8Array {
  const indexed = usePalette ? toIndexed(new Int32Array(rgba.buffer, rgba.byteOffset, width * height)) : null;
  const format = Uint8Array.of(8, indexed ? colorTypes.indexed : colorTypes.rgba, 0, 0, 0);
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", word(width), word(height), format),
    ...(indexed ? [chunk("PLTE", indexed.palette)] : []),
    chunk("IDAT", deflateSync(filterRows(indexed?.entries ?? rgba, height))),
    chunk("IEND"),
  ]);
}
