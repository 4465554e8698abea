import fc from "fast-check";
import { expect, test } from "vitest";
import { RaycostError } from "../../../src/runtime/errors.js";
import { expectDamageIsReported } from "./damage.js";
import { load, write } from "./files.js";

const SAMPLE = `LookAt 0 0 5  0 0 0  0 1 0 # the "eye" [is here
Camera "perspective" "float fov" [40]
Film "rgb" "string filename" "a #1.exr" "bool savefp16" true
WorldBegin
Texture "t" "spectrum" "imagemap" "string filename" ["missing.png"]
AttributeBegin
  Translate 100 0.5 -2
  Shape "trianglemesh" "point3 P" [0 0 0  1.5 0 0  0 1 0] "integer indices" [0 1 2]
AttributeEnd
ObjectBegin "ring"
  Shape "disk" "float phimax" 10
ObjectEnd
Rotate 30 1 0 0
ObjectInstance "ring"
Shape "heightfield" "integer nu" 2 "integer nv" 2 "float Pz" [0 1 2 3]
Shape "loopsubdiv" "point3 P" [0 0 0  1 0 0  0 1 0] "integer indices" [0 1 2] "integer levels" [1]
`;

test.each([
  ["CRLF", SAMPLE.replaceAll("\n", "\r\n")],
  ["CR", SAMPLE.replaceAll("\n", "\r")],
  ["a byte-order mark", `\ufeff${SAMPLE}`],
  ["UTF-16", Buffer.from(`\ufeff${SAMPLE}`, "utf16le")],
  ["no-break spaces", SAMPLE.replaceAll(" ", "\u00a0")],
  ["tabs", SAMPLE.replaceAll(" ", "\t")],
  ["no last line break", SAMPLE.trimEnd()],
  ["no spaces by brackets", SAMPLE.replaceAll('" [', '"[').replaceAll('] "', ']"')],
  ["backslash continuations", SAMPLE.replaceAll("] ", "] \\\n")],
  ["exponents and bare points", SAMPLE.replace("100 0.5 -2", "1E+02 +.5 -2.")],
  ["NaN in unused normals", `${SAMPLE} "normal N" [nan -nan(ind) inf]`],
  ["the spelling of version 3", `${SAMPLE.replaceAll("point3", "point").replace("true", '"true"')}WorldEnd`],
])("a file with %s gives the same scene", async (_, text) => {
  const [clean, saved] = [await load("clean.pbrt", SAMPLE), await load("Saved é.PBRT", text)];
  expect([saved.triangleCount, saved.hash(), saved.views]).toEqual([9, clean.hash(), clean.views]);
});

test("a token may lie across two of the chunks in which a file is read", async () => {
  const tail = 'Translate -12.5 1e1 0 # a\r\nShape "disk" "float phimax" [10]';
  const expected = (await load("short.pbrt", tail)).hash();
  for (let inFirst = 1; inFirst < tail.length; inFirst += 2) {
    expect((await load("long.pbrt", " ".repeat(2 ** 20 - inFirst) + tail)).hash()).toBe(expected);
  }
});

test("numbers are read as the language reads them", async () => {
  const number = fc.stringMatching(/^-?\d{1,12}(\.\d{0,12})?(e-?1?\d)?$/);
  const same = fc.asyncProperty(fc.array(number, { minLength: 9, maxLength: 9 }), async (words) => {
    const scene = await load("numbers.pbrt", `Shape "trianglemesh" "point P" [${words.join(" ")}]`);
    expect(scene.triangles()).toEqual(Float32Array.from(words, Number));
  });
  await fc.assert(same, { seed: 6, numRuns: 100 });
});

const upTo = (text) => SAMPLE.slice(0, SAMPLE.indexOf(text));

test.each([
  [upTo("1.5"), /line 8: .*truncated/],
  [upTo("indices"), /line 8: .*no closing quote/],
  [upTo("AttributeEnd"), /line 6: AttributeBegin is never ended/],
  [upTo(" 10\n"), /line 11: .*has no value/],
  [upTo("AttributeBegin"), /no triangles/],
  [SAMPLE.replace("1.5", "1,5"), /line 8: .*decimal comma/],
  [SAMPLE.replace("1.5", "nan"), /line 8: .*triangle 0 is not finite/],
  [SAMPLE.replace("[0 1 2]", "[0 1 7]").replaceAll("\n", "\r\n"), /line 8: .*index 7/],
  [SAMPLE.replace("0.5 -2", "0.5"), /line 7: Translate takes 3/],
  [SAMPLE.replace("Rotate", "Rotat"), /line 13: .*Did you mean "Rotate"/],
  [SAMPLE.replace('Instance "ring"', 'Instance "rung"'), /line 14: no object is named "rung"/],
  [SAMPLE.replace("ObjectEnd", ""), /line 14: .*ObjectEnd missing/],
  [SAMPLE.replace('nu" 2', 'nu" 1000000000'), /line 15: .*has 4 heights/],
  [SAMPLE.replace('levels" [1]', 'levels" [99]'), /line 16: .*99 levels/],
  [SAMPLE.replace("[40]", "[400]"), /line 2: .*fov is 400/],
  [SAMPLE.replace("0 0 5", "0 0 0"), /line 1: LookAt/],
  [`${SAMPLE}Include "absent.pbrt"`, /line 17: .*absent.pbrt: there is no such file/],
  [`${SAMPLE}Include "bad.pbrt"`, /line 17: .*cycle/],
  ["version https://git-lfs.github.com/spec/v1\n", /Git LFS/],
  ["<!DOCTYPE html><html>404</html>", /HTML/],
])("a bad file gets an error with its name, the place and the cause: %#", async (text, message) => {
  const error = await load("bad.pbrt", text).catch((caught) => caught);
  expect(error).toBeInstanceOf(RaycostError);
  expect(error.message).toContain("bad.pbrt");
  expect(error.message).toMatch(message);
});

test("a fault in an included file is placed in that file, and a cycle is spelled out", async () => {
  write("b.pbrt", '\nImport "a.pbrt"');
  await expect(load("a.pbrt", 'Include "b.pbrt"')).rejects.toThrow(
    /b.pbrt, line 2: .*a.pbrt > b.pbrt > a.pbrt/,
  );
});

test("a damaged file loads, or gets an error that names it", async () => {
  await expectDamageIsReported("damaged.pbrt", SAMPLE, '"[]#\\\n\r -.e09\0', 500);
});
