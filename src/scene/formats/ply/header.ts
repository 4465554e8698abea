import type { Input } from "../input.js";
import { MAX_FILE_ELEMENTS } from "../mesh-builder.js";
import { quote, type Scanner } from "../scanner.js";

export enum Scalar {
  Int8,
  Uint8,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Float32,
  Float64,
}

/** The bytes that each `Scalar` takes. */
export const SCALAR_BYTES: readonly number[] = [1, 1, 2, 2, 4, 4, 4, 8];

/** The two names of each `Scalar`. */
const SCALAR_NAMES = [
  ["char", "int8"],
  ["uchar", "uint8"],
  ["short", "int16"],
  ["ushort", "uint16"],
  ["int", "int32"],
  ["uint", "uint32"],
  ["float", "float32"],
  ["double", "float64"],
];

/** What a property is to us. The first three are also axes. */
export enum Role {
  X,
  Y,
  Z,
  Face,
  Strips,
  Unused,
}

const ROLES = new Map([
  ["vertex x", Role.X],
  ["vertex y", Role.Y],
  ["vertex z", Role.Z],
  ["face list vertex_indices", Role.Face],
  ["face list vertex_index", Role.Face],
  ["tristrips list vertex_indices", Role.Strips],
]);

export interface Property {
  readonly role: Role;
  readonly type: Scalar;
  /** The type of a list's length. Absent for a single value. */
  readonly lengthType: Scalar | undefined;
}

export interface Element {
  readonly name: string;
  readonly count: number;
  readonly properties: Property[];
}

const FORMATS = ["ascii", "binary_little_endian", "binary_big_endian"] as const;

export interface Header {
  readonly format: (typeof FORMATS)[number];
  /** Those that have records, in the order of the file. */
  readonly elements: readonly Element[];
}

/** Reads a PLY header, and leaves `input` at the first record. */
export async function readHeader(input: Input, scanner: Scanner): Promise<Header> {
  const elements: Element[] = [];
  let format: Header["format"] | undefined;
  let begun = false;
  let ended = false;
  await scanner.eachLine(input, () => {
    const keyword = nextWord(scanner);
    if (!begun && keyword !== "ply") throw scanner.error('a PLY file begins with "ply", and this does not');
    begun = true;
    if (keyword === "format") format = readFormat(scanner);
    else if (keyword === "element") elements.push(readElement(scanner));
    else if (keyword === "property") readProperty(scanner, elements.at(-1));
    // Any other line is a comment: some exporters leave out the keyword.
    ended = keyword === "end_header";
    return !ended;
  });
  if (!ended) throw scanner.error('the header has no "end_header". Is the file truncated?');
  if (!format) throw scanner.error('the header has no "format" line');

  const present = elements.filter(({ count }) => count > 0);
  for (const element of present) checkProperties(scanner, element);
  if (present.filter(({ name }) => name === "vertex").length > 1) {
    throw scanner.error('the header has two "vertex" elements');
  }
  return { format, elements: present.filter(({ properties }) => properties.length > 0) };
}

function nextWord(scanner: Scanner): string {
  return scanner.word().toLowerCase();
}

function readFormat(scanner: Scanner): Header["format"] {
  const word = nextWord(scanner);
  const format = FORMATS.find((each) => each === word);
  if (!format) throw scanner.error(`${quote(word)} is not a PLY format`);
  return format;
}

function readElement(scanner: Scanner): Element {
  const name = nextWord(scanner);
  const count = scanner.integer();
  if (count < 0 || count > MAX_FILE_ELEMENTS) {
    throw scanner.error(
      `the header claims ${count} of ${quote(name)}, and the limit is ${MAX_FILE_ELEMENTS}`,
    );
  }
  return { name, count, properties: [] };
}

function readProperty(scanner: Scanner, element: Element | undefined): void {
  if (!element) throw scanner.error("a property comes before any element");
  const isList = scanner.hasWord() && scanner.take("list");
  const lengthType = isList ? readScalar(scanner) : undefined;
  const type = readScalar(scanner);
  const role = ROLES.get(`${element.name}${isList ? " list" : ""} ${nextWord(scanner)}`) ?? Role.Unused;
  element.properties.push({ role, type, lengthType });
}

function readScalar(scanner: Scanner): Scalar {
  const word = nextWord(scanner);
  const type = SCALAR_NAMES.findIndex((names) => names.includes(word));
  if (type < 0) throw scanner.error(`${quote(word)} is not a PLY type`);
  return type;
}

function checkProperties(scanner: Scanner, { name, properties }: Element): void {
  const hasOne = (role: Role): boolean => properties.filter((each) => each.role === role).length === 1;
  if (name === "vertex" && ![Role.X, Role.Y, Role.Z].every(hasOne)) {
    throw scanner.error('the header must give "vertex" the properties x, y and z');
  }
  if ((name === "face" && !hasOne(Role.Face)) || (name === "tristrips" && !hasOne(Role.Strips))) {
    throw scanner.error(`the header must give "${name}" a list called vertex_indices`);
  }
}
