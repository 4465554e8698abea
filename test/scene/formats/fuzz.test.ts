import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { RaycostError } from "../../../src/runtime/errors.js";
import { binaryStl, load, ply, TRIANGLE, textStl } from "./files.js";

const elements = [
  [
    "vertex",
    ["float x", "float y", "float z", "uchar red"],
    [
      [0, 0, 0, 1],
      [2, 0, 0, 1],
      [0.5, 0.5, 0, 1],
      [0, 2, 0, 1],
    ],
  ],
  ["face", ["list uchar int vertex_indices"], [[[0, 1, 2]], [[1, 2, 3, 0]]]],
  ["tristrips", ["list int int vertex_indices"], [[[0, 1, 2, 3, -1]]]],
];
const obj =
  "o a\nv 0 0 0\nv 2e0 0 0\nv .5 .5 0\nv 0 2 \\\n0\nvn 0 0 1\nf 1//1 2//1 3//1\ng b\nf -3 -2 -1 -4\n";
const samples = {
  "a.obj": obj,
  "a.obj.gz": gzipSync(obj),
  "text.ply": ply("ascii", elements),
  "binary.ply": ply("binary_little_endian", elements),
  "text.stl": textStl([...TRIANGLE, ...TRIANGLE]),
  "binary.stl": binaryStl([...TRIANGLE, ...TRIANGLE]),
};

test.each(Object.entries(samples))(
  "a damaged %s loads, or gets an error that names it",
  async (name, sample) => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from("\\\n\r #/-.e09\0")));
    const edit = fc.tuple(
      fc.nat(sample.length),
      fc.constantFrom(0, 1, 1, 4, 1000),
      fc.array(byte, { maxLength: 3 }),
    );
    const damage = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      const bytes = [...Buffer.from(sample)];
      for (const [at, removed, added] of edits) bytes.splice(at, removed, ...added);
      const result = await load(name, Buffer.from(bytes)).catch((error) => error);
      if (result instanceof Error) {
        expect(result).toBeInstanceOf(RaycostError);
        expect(result.message).toContain(name);
      } else {
        expect(result.triangles().every(Number.isFinite)).toBe(true);
      }
    });
    await fc.assert(damage, { seed: 5, numRuns: 300 });
  },
);
