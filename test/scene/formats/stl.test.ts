import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { binaryStl, load, TRIANGLE, textStl, trianglesOf } from "./files.js";

const TWO = [...TRIANGLE, 0, 0, 2, 1.5, 0, 2, 0, -1, 2];

test.each([
  ["text", "a.stl", textStl(TWO)],
  ["upper-case text", "a.STL", textStl(TWO).toUpperCase()],
  ["binary", "a.stl", binaryStl(TWO)],
  ['binary that begins with "solid"', "a.stl", binaryStl(TWO, "solid part\nfacet normal")],
  ["gzipped binary", "a.stl.gz", gzipSync(binaryStl(TWO, "solid"))],
])("reads %s", async (_, name, contents) => {
  expect(await trianglesOf(name, contents)).toEqual(TWO);
});

test("each solid is an object", async () => {
  const scene = await load(
    "a.stl",
    textStl(TWO, "left vertex") + textStl([], "empty") + textStl(TRIANGLE, "lid"),
  );
  expect(scene.objects).toEqual([
    { name: "left vertex", triangleCount: 2 },
    { name: "lid", triangleCount: 1 },
  ]);
});

test("names the cause of a bad file", async () => {
  const claiming = (count) => {
    const bytes = binaryStl(TWO, "solid");
    bytes.writeUint32LE(count, 80);
    return load("a.stl", bytes);
  };
  await expect(claiming(1e9)).rejects.toThrow(/a\.stl, byte 80: the header claims 1000000000 triangles/);
  await expect(claiming(3)).rejects.toThrow(/triangle 2: .*truncated/);
  await expect(claiming(1)).rejects.toThrow(/holds more/);
  await expect(load("a.stl", binaryStl([...TRIANGLE, ...TRIANGLE.with(4, NaN)]))).rejects.toThrow(
    /a\.stl: .*triangle 1 is not finite/,
  );
  await expect(load("a.stl", textStl(TWO).replace("1.5", "1,5"))).rejects.toThrow(/line 12: .*decimal comma/);
  await expect(load("a.stl", textStl(TWO).split("endsolid")[0])).rejects.toThrow(/truncated/);
  await expect(load("a.stl", textStl([]))).rejects.toThrow(/no triangles/);
});
