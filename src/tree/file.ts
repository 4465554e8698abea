/** The bytes of a tree file. `docs/your-own-trees.md` describes them. */
import { createHash } from "node:crypto";
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { version } from "../runtime/package.js";

const MAGIC = Buffer.from("RAYCOSTT");
const FORMAT_VERSION = 1;
/** The magic, the version and the header's length. */
const PREFIX_BYTES = 16;
const CHECKSUM_BYTES = 32;
/** The most that Node reads at once. */
const MAX_FILE_BYTES = 2 ** 31 - 1;

/** Every array that a file may have, in the order that they are stored. Node runs little-endian. */
const arrayTypes = {
  size: Int32Array,
  items: Uint32Array,
  bounds: Float32Array,
  split: Float32Array,
  cells: Float32Array,
  events: Uint32Array,
  positions: Float32Array,
  axis: Int8Array,
  kind: Uint8Array,
  refined: Uint8Array,
};
type ArrayName = keyof typeof arrayTypes;
const arrayNames = Object.keys(arrayTypes) as ArrayName[];

export type StoredArrays = { [Name in ArrayName]: (typeof arrayTypes)[Name]["prototype"] };
export type Lengths = Record<ArrayName, number>;

const headerSchema = z.object({
  /** The version of raycost that wrote the file. */
  library: z.string(),
  scene: z.object({ name: z.string(), hash: z.string(), triangleCount: z.int() }),
  options: z.looseObject({ imported: z.literal(true).optional() }),
  lengths: z.record(z.enum(arrayNames), z.int().min(0)),
});
export type Header = Omit<z.output<typeof headerSchema>, "lengths" | "library">;

function sha256(parts: readonly NodeJS.ArrayBufferView[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();
}

function mapArrays<Value>(valueOf: (name: ArrayName) => Value): Record<ArrayName, Value> {
  return Object.fromEntries(arrayNames.map((name) => [name, valueOf(name)])) as Record<ArrayName, Value>;
}

export function noLengths(): Lengths {
  return mapArrays(() => 0);
}

export function blankArrays(lengths: Lengths): StoredArrays {
  return mapArrays((name) => new arrayTypes[name](lengths[name])) as StoredArrays;
}

export function encodeTree(header: Header, arrays: StoredArrays): Buffer {
  const lengths = mapArrays((name) => arrays[name].length);
  const json = Buffer.from(JSON.stringify({ library: version, ...header, lengths }));
  const body = [Uint32Array.of(FORMAT_VERSION, json.length), json, ...arrayNames.map((name) => arrays[name])];
  const parts = [MAGIC, ...body.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength))];
  const bytes = parts.reduce((sum, part) => sum + part.length, CHECKSUM_BYTES);
  if (bytes > MAX_FILE_BYTES)
    throw new RaycostError(`This tree needs ${bytes} bytes, and a tree file holds at most 2 GiB.`);
  return Buffer.concat([...parts, sha256(parts)]);
}

/** Errors are the end of a sentence that begins with the file's name. */
export function decodeTree(file: Buffer): { header: Header; arrays: StoredArrays } {
  if (!file.subarray(0, MAGIC.length).equals(MAGIC)) throw new Error("it is not a tree that saveTree wrote");
  const found = file.length >= PREFIX_BYTES ? file.readUInt32LE(8) : FORMAT_VERSION;
  if (found !== FORMAT_VERSION) {
    throw new Error(`it has format version ${found}, and raycost ${version} reads version ${FORMAT_VERSION}`);
  }
  const content = file.subarray(0, -CHECKSUM_BYTES);
  if (!sha256([content]).equals(file.subarray(-CHECKSUM_BYTES))) {
    throw new Error("it is cut short or damaged, for its checksum is wrong");
  }

  let offset = PREFIX_BYTES + file.readUInt32LE(12);
  const parsed = headerSchema.safeParse(JSON.parse(content.toString("utf8", PREFIX_BYTES, offset)));
  if (!parsed.success) throw new Error(`its header is not valid. ${z.prettifyError(parsed.error)}`);
  const { lengths } = parsed.data;
  const bytesOf = (name: ArrayName): number => lengths[name] * arrayTypes[name].BYTES_PER_ELEMENT;
  if (arrayNames.reduce((sum, name) => sum + bytesOf(name), offset) !== content.length) {
    throw new Error("its arrays are not as long as its header says");
  }
  const arrays = blankArrays(lengths);
  for (const name of arrayNames) offset += content.copy(new Uint8Array(arrays[name].buffer), 0, offset);
  return { header: parsed.data, arrays };
}
