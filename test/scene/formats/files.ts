import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { loadScene } from "../../../src/scene/load.js";

export const folder = mkdtempSync(join(tmpdir(), "raycost-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

export function write(name, contents) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

export const load = (name, contents, options = {}) => loadScene(write(name, contents), options);

export const trianglesOf = async (name, contents) => [...(await load(name, contents)).triangles()];

/** Each triangle's normal, as long as the triangle's area. */
export function areaVectors(triangles) {
  return Array.from({ length: triangles.length / 9 }, (_, i) => {
    const edge = (corner) => [0, 1, 2].map((k) => triangles[9 * i + 3 * corner + k] - triangles[9 * i + k]);
    const [a, b] = [edge(1), edge(2)];
    return [0, 1, 2].map((k) => (a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]) / 2);
  });
}

export const areaOf = (triangles) =>
  areaVectors(triangles).reduce((sum, each) => sum + Math.hypot(...each), 0);

export const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];
export const TRIANGLE_OBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

const SCALARS = {
  char: "Int8",
  uchar: "Uint8",
  short: "Int16",
  ushort: "Uint16",
  int: "Int32",
  uint: "Uint32",
  float: "Float32",
  double: "Float64",
};

/** A PLY file. Each element is [name, properties as the header spells them, records]. */
export function ply(format, elements, lineBreak = "\n") {
  const header = ["ply", `format ${format} 1.0`];
  const body = [];
  const put = (type, value) => {
    if (format === "ascii") return body.push(Buffer.from(`${value} `));
    const view = new DataView(new ArrayBuffer(globalThis[`${SCALARS[type]}Array`].BYTES_PER_ELEMENT));
    view[`set${SCALARS[type]}`](0, value, format === "binary_little_endian");
    return body.push(Buffer.from(view.buffer));
  };
  for (const [name, properties, records] of elements) {
    header.push(`element ${name} ${records.length}`, ...properties.map((each) => `property ${each}`));
    const words = properties.map((each) => each.split(" "));
    for (const record of records) {
      words.forEach(([type, lengthType, itemType], i) => {
        put(lengthType && type === "list" ? lengthType : type, record[i].length ?? record[i]);
        if (type === "list") for (const item of record[i]) put(itemType, item);
      });
      if (format === "ascii") body.push(Buffer.from(lineBreak));
    }
  }
  return Buffer.concat([Buffer.from([...header, "end_header", ""].join(lineBreak)), ...body]);
}

export function binaryStl(triangles, title = "") {
  const count = triangles.length / 9;
  const bytes = Buffer.alloc(84 + 50 * count);
  bytes.write(title.padEnd(80));
  bytes.writeUint32LE(count, 80);
  triangles.forEach((value, i) => bytes.writeFloatLE(value, 96 + 50 * Math.floor(i / 9) + 4 * (i % 9)));
  return bytes;
}

export function textStl(triangles, name = "part") {
  const lines = [`solid ${name}`];
  for (let i = 0; i < triangles.length; i += 9) {
    const vertices = [0, 3, 6].map((at) => `  vertex ${triangles.slice(i + at, i + at + 3).join(" ")}`);
    lines.push("facet normal 0 0 1", " outer loop", ...vertices, " endloop", "endfacet");
  }
  return `${lines.join("\n")}\nendsolid ${name}\n`;
}
