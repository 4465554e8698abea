import { gzipSync } from "node:zlib";
import { test } from "vitest";
import { expectDamageIsReported } from "./damage.js";
import { binaryStl, ply, TRIANGLE, textStl } from "./files.js";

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

test.each(Object.entries(samples))("a damaged %s loads, or gets an error that names it", (name, sample) =>
  expectDamageIsReported(name, sample, "\\\n\r #/-.e09\0", 300),
);
