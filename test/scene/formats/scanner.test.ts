import fc from "fast-check";
import { expect, test } from "vitest";
import { Input } from "../../../src/scene/formats/input.js";
import { Scanner } from "../../../src/scene/formats/scanner.js";

function floatOf(word) {
  const scanner = new Scanner("test");
  scanner.bytes = Buffer.from(`${word}\n`);
  return scanner.float();
}

function agrees(word) {
  expect(floatOf(word)).toBe(Math.fround(Number(word)));
}

test("any decimal gives the float that Number gives", () => {
  const decimal = fc.stringMatching(/^[-+]?(\d{1,40}\.?|\d{0,20}\.\d{1,50})([eE][-+]?0?\d{1,2})?$/);
  fc.assert(fc.property(decimal, agrees), { seed: 1, numRuns: 5000 });
  [
    "-0",
    "1E+02",
    "1e400",
    "1e-400",
    "0e999",
    "16777217",
    "3.4028235677973366e38",
    "7.006492321624085e-46",
  ].forEach(agrees);
});

test("so do decimals at and beside the midpoint of two floats", () => {
  const midpoints = fc.property(fc.integer({ min: 0, max: 0x7f7ffffe }), (bits) => {
    const [low, high] = new Float32Array(Uint32Array.of(bits, bits + 1).buffer);
    for (const digits of [9, 15, 16, 17, 18, 25]) agrees(((low + high) / 2).toPrecision(digits));
  });
  fc.assert(midpoints, { seed: 2, numRuns: 3000 });
});

test.each(["", ".", "-", "e5", "1e", "1e+", "1.2.3", "1,5", "0x10", "1f", "--1", "nan"])(
  "%j is no number",
  (word) => {
    expect(floatOf(word)).toBeNaN();
  },
);

test("words and line numbers do not depend on where chunks end", async () => {
  const text = "a b\r\n\r\nc \\\r\n d\\ \n e # f\rg\\\n\nh \\";
  for (let size = 1; size <= text.length; size++) {
    async function* chunks() {
      for (let at = 0; at < text.length; at += size) yield Buffer.from(text.slice(at, at + size));
    }
    const scanner = new Scanner("test");
    const lines = [];
    await scanner.eachLine(new Input("test", text.length, chunks()), () => {
      const words = [String(scanner.line)];
      while (scanner.hasWord()) words.push(scanner.word());
      return lines.push(words.join("")) > 0;
    });
    expect(lines, `chunks of ${size}`).toEqual(["1ab", "3cde", "6g", "8h"]);
  }
});
