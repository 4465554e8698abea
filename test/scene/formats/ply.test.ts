import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { load, ply, trianglesOf } from "./files.js";

const XYZ = ["float x", "float y", "float z"];
const LIST = "list uchar int vertex_indices";
const POINTS = [
  [0, 0, 0],
  [1, 0, 0],
  [1, 1, 0],
  [0, 1, 0],
  [0, 2, 0],
];
const vertices = ["vertex", XYZ, POINTS];
const faces = (...lists) => ["face", [LIST], lists.map((list) => [list])];
const at = (...indices) => indices.flatMap((index) => POINTS[index]);

describe.each(["ascii", "binary_little_endian", "binary_big_endian"])("%s", (format) => {
  const read = (elements, lineBreak = "\n") => trianglesOf("a.ply", ply(format, elements, lineBreak));

  test("reads triangles among polygons, with faces first and with CRLF", async () => {
    const mixed = faces([0, 1, 2], [0, 1, 2, 3], [1, 2], [2, 4, 3]);
    const expected = at(0, 1, 2, 0, 1, 2, 0, 2, 3, 2, 4, 3);
    expect(await read([vertices, mixed])).toEqual(expected);
    expect(await read([mixed, vertices], "\r\n")).toEqual(expected);
  });

  test("reads strips with one winding", async () => {
    const strips = ["tristrips", ["list int int vertex_indices"], [[[0, 1, 3, 2, -1, 3, 2, 4]]]];
    expect(await read([vertices, strips])).toEqual(at(0, 1, 3, 3, 1, 2, 3, 2, 4));
  });

  test("finds its properties among others, of any type", async () => {
    const extras = fc.subarray(["uchar red", "double quality", "list uchar float texcoord", "short flags"]);
    const axes = fc.constantFrom("xyz", "zxy");
    const types = fc.tuple(
      fc.constantFrom("float", "double", "short"),
      fc.constantFrom("uchar int", "uchar uint", "int ushort"),
    );
    const layouts = fc.asyncProperty(
      extras,
      fc.nat(2),
      axes,
      types,
      async (extra, split, order, [real, list]) => {
        const filler = extra.map((each) => (each.startsWith("list") ? [3, 3] : 3));
        const among = (others, own) => others.toSpliced(split, 0, ...own);
        const reordered = (point) => [...order].map((axis) => point["xyz".indexOf(axis)]);
        const triangles = await read([
          ["camera", extra, extra.length > 0 ? [filler] : []],
          [
            "vertex",
            among(
              extra,
              [...order].map((axis) => `${real} ${axis}`),
            ),
            POINTS.map((point) => among(filler, reordered(point))),
          ],
          [
            "face",
            among(extra, [`list ${list} vertex_index`]),
            [among(filler, [[0, 1, 2]]), among(filler, [[4, 3, 2]])],
          ],
        ]);
        expect(triangles).toEqual(at(0, 1, 2, 4, 3, 2));
      },
    );
    await fc.assert(layouts, { seed: 4, numRuns: 60 });
  });

  test("names the cause of a bad file", async () => {
    const good = ply(format, [vertices, faces([0, 1, 2], [0, 2, 3])]);
    const claim = (count) =>
      load("a.ply", Buffer.from(good.toString("latin1").replace("face 2", `face ${count}`), "latin1"));
    await expect(claim(1e9)).rejects.toThrow(/a\.ply, line 7: the header claims 1000000000/);
    await expect(claim(9e7)).rejects.toThrow(
      /truncated: the header claims 90000000 of "face", and it ends after 2/,
    );
    await expect(claim(1)).rejects.toThrow(/holds more than its header claims/);
    await expect(load("a.ply", good.subarray(0, -4))).rejects.toThrow(/truncated/);
    await expect(load("a.ply", good.subarray(0, 60))).rejects.toThrow(/a\.ply, line/);
    await expect(read([vertices, faces([0, 1, 2], [0, 1, 5])])).rejects.toThrow(
      /(line 16|face 1): index 5 is out of range/,
    );
    await expect(read([vertices, faces([0, 1, -1])])).rejects.toThrow(/index -1 is out of range/);
    await expect(
      read([["vertex", XYZ, [...POINTS, [0, NaN, 0]]], faces([0, 1, 2], [0, 1, 5])]),
    ).rejects.toThrow(/triangle 1/);
    await expect(read([["vertex", XYZ.slice(1), [[0, 0]]]])).rejects.toThrow(/x, y and z/);
    await expect(read([vertices])).rejects.toThrow(/no triangles/);
  });
});

test("binary records may straddle chunks", async () => {
  const count = 90_000;
  const small = ply("binary_little_endian", [vertices, faces([0, 1, 2], [1, 2, 3, 0])]);
  const start = Buffer.from(small.toString("latin1").replace("face 2", `face ${2 * count}`), "latin1");
  const scene = await load("big.ply", Buffer.concat([start, ...Array(count - 1).fill(small.subarray(-30))]));
  const expected = at(0, 1, 2, 1, 2, 3, 1, 3, 0);
  expect(scene.triangleCount).toBe(3 * count);
  expect(scene.triangles().every((value, i) => value === expected[i % 27])).toBe(true);
});
