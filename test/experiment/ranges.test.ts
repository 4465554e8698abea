import fc from "fast-check";
import { expect, test } from "vitest";
import { linearRange, logRange } from "../../src/experiment/ranges.js";

test("ranges give the round numbers that a person would write", () => {
  expect(linearRange(0, 0.5, 6)).toEqual([0, 0.1, 0.2, 0.3, 0.4, 0.5]);
  expect(linearRange(0.3, -0.1, 5)).toEqual([0.3, 0.2, 0.1, 0, -0.1]);
  expect(logRange(2, 64, 6)).toEqual([2, 4, 8, 16, 32, 64]);
  expect(logRange(1e-6, 1, 7)).toEqual([1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1]);
});

test("a log range has its ends and a constant ratio", () => {
  const end = fc.double({ min: 1e-9, max: 1e9, noNaN: true });
  const property = fc.property(end, end, fc.integer({ min: 2, max: 30 }), (from, to, count) => {
    const values = logRange(from, to, count);
    expect([values.length, values[0], values.at(-1)]).toEqual([count, from, to]);
    const ratio = (to / from) ** (1 / (count - 1));
    for (let at = 1; at < count; at++) expect(values[at] / values[at - 1] / ratio).toBeCloseTo(1, 9);
  });
  fc.assert(property, { seed: 1 });
});

test("bad ends and counts are named", () => {
  expect(() => logRange(0, 1, 3)).toThrow(/logRange option "from": 0/);
  expect(() => linearRange(0, 1, 0.1)).toThrow(/"count": 0.1/);
});
