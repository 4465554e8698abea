import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { areaOf, areaVectors, load, TRIANGLE, TRIANGLE_OBJ, trianglesOf } from "./files.js";

const VERTICES = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

test.each([
  ["CRLF", TRIANGLE_OBJ.replaceAll("\n", "\r\n")],
  ["CR", TRIANGLE_OBJ.replaceAll("\n", "\r")],
  ["a byte-order mark", `\ufeff${TRIANGLE_OBJ}`],
  ["UTF-16", Buffer.from(`\ufeff${TRIANGLE_OBJ}`, "utf16le")],
  ["tabs and indents", `\t${TRIANGLE_OBJ.replaceAll(" ", " \t")}`],
  ["no last line break", TRIANGLE_OBJ.trim()],
  ["continuations", "v 0 0 \\\n 0\nv 1 0 0 \\\n 1\nv 0 1 0\nl 1 \\\n 2\nf 1\\\r\n2 3"],
  ["negative indices", `${VERTICES}f -3 -2 -1\nv 5 5 5\n`],
  ["faces before their vertices", `f 1 2 3\n${VERTICES}`],
  ["textures and normals", `mtllib C:\\a b.mtl\n${VERTICES}vt 0 0\nvn 0 0 1\ns off\nf 1/1/1 2//1 3/1\n`],
  ["colours and exponents", "v 0 0 0 1 1 1\nv 0.01E+02 0 0 1 0 0\nv .0 +1. 0e0 0 0 1\nf 1 2 3\n"],
  ["comments", `# v 9 9 9 \\\n${VERTICES}f 1 2 3# face\n`],
  ["a bad vertex that no face uses", `${TRIANGLE_OBJ}v nan 3.1+e2 0\n`],
])("reads a file with %s", async (_, contents) => {
  expect(await trianglesOf("a.obj", contents)).toEqual(TRIANGLE);
});

test("names faces by object and group, or else by material", async () => {
  const statements = ["usemtl stone", "g left wall", "o Café #2", "g seat", "usemtl wood", "o left wall"];
  const scene = await load("a.obj", VERTICES + statements.map((each) => `${each}\nf 1 2 3\n`).join(""));
  expect(statements.map((_, i) => scene.objectOf(i))).toEqual([
    "stone",
    "left wall",
    "Café #2",
    "Café #2/seat",
    "Café #2/seat",
    "left wall",
  ]);
});

test.each([
  ["v 0,5 0 0\n", /a\.obj, line 1: "0,5" has a decimal comma/],
  [`${VERTICES}f 1 2 4\n`, /line 4: index 4 is out of range: the file has 3 vertices/],
  [`${VERTICES}f 0 1 2\n`, /line 4: index 0 is out of range/],
  [`${VERTICES}f -1 -2 -4\n`, /line 4: index -4 is out of range/],
  [`${VERTICES}f 1 2 4294967299\n`, /index 4294967299 is out of range/],
  [`${VERTICES}f 1 2 3.5\n`, /line 4: "3.5" is not a whole number/],
  [`${VERTICES}f 1 2`, /line 4: .*truncated/],
  [`${TRIANGLE_OBJ}v 1 2`, /line 5: .*truncated/],
  [`v\u00a00 0 0\n${TRIANGLE_OBJ}`, /line 1: .* is not an OBJ statement/],
  [`${TRIANGLE_OBJ}v 1e39 0 0\nf 1 2 4\n`, /line 5: "1e39" is not a finite number, and triangle 1 uses/],
  [`${VERTICES}l 1 2\np 3\n`, /a\.obj: the file has no triangles/],
])("refuses %j", async (contents, message) => {
  await expect(load("a.obj", contents)).rejects.toThrow(message);
});

test("leaves out a free-form surface only when asked", async () => {
  const contents = `${TRIANGLE_OBJ}surf 0 1 0 1 1 2 3\n`;
  await expect(load("a.obj", contents)).rejects.toThrow(/line 5: free-form.*skipUnsupported/);
  expect((await load("a.obj", contents, { skipUnsupported: true })).triangleCount).toBe(1);
});

const polygonObj = (points) =>
  `${points.map((each) => `v ${each.join(" ")}\n`).join("")}f ${points.map((_, i) => i + 1).join(" ")}\n`;

test("a concave polygon keeps its area, its winding and n - 2 triangles, in any plane", async () => {
  const radii = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 4, maxLength: 24 });
  const stars = fc.asyncProperty(radii, fc.nat(2), fc.constantFrom(1, -1), async (radii, axis, turn) => {
    const step = (2 * Math.PI) / radii.length;
    const points = radii.map((radius, i) => {
      const point = [7, 7, 7];
      point[(axis + 1) % 3] = radius * Math.cos(turn * step * i);
      point[(axis + 2) % 3] = radius * Math.sin(turn * step * i);
      return point;
    });
    const area = radii.reduce((sum, radius, i) => sum + (radius * radii.at(i - 1) * Math.sin(step)) / 2, 0);
    const triangles = await trianglesOf("star.obj", polygonObj(points));
    expect(triangles.length).toBe(9 * (radii.length - 2));
    expect(areaOf(triangles) / area).toBeCloseTo(1, 5);
    for (const normal of areaVectors(triangles)) expect(normal[axis] * turn).toBeGreaterThanOrEqual(0);
  });
  await fc.assert(stars, { seed: 3, numRuns: 150 });
});

test("a face past the limit of corners is refused only if it is concave", async () => {
  const arch = Array.from({ length: 50_001 }, (_, i) => [i, i === 0 ? 0 : 9, 0]);
  expect((await load("a.obj", polygonObj(arch))).triangleCount).toBe(49_999);
  await expect(load("a.obj", polygonObj(arch.with(7, [7, 1, 0])))).rejects.toThrow(/50001 corners.*limit/);
});

test("repeated and collinear corners keep their place in the count", async () => {
  const corners = [
    [2, 1],
    [1, 1],
    [1, 1],
    [1, 2],
    [0, 2],
    [0, 1],
    [0, 0],
    [2, 0],
  ];
  const triangles = await trianglesOf("l.obj", polygonObj(corners.map((each) => [...each, 0])));
  expect([triangles.length / 9, areaOf(triangles)]).toEqual([6, 3]);
});

test("a file of several chunks loads whole, gzipped or not", async () => {
  const count = 40_000;
  const text = Array.from(
    { length: count },
    (_, i) => `v ${i} 0.25 0\r\nv ${i} 1.25 0\r\nv ${i} 0.25 1\r\nf -3 -2 -1\r\n`,
  ).join("");
  const expected = Float32Array.from({ length: 9 * count }, (_, i) =>
    i % 3 ? [0, 0.25, 0, 0, 1.25, 0, 0, 0.25, 1][i % 9] : Math.floor(i / 9),
  );
  for (const scene of [await load("big.obj", text), await load("big.obj.gz", gzipSync(text, { level: 0 }))]) {
    expect(Buffer.from(scene.triangles().buffer).equals(Buffer.from(expected.buffer))).toBe(true);
  }
  await expect(load("big.obj", `${text}f 1`)).rejects.toThrow(`line ${4 * count + 1}:`);
});
