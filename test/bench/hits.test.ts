import { describe, expect, it } from "vitest";
import { compareHits } from "../../bench/hits.js";

// Triangles 0 and 1 make a unit square at z = 1. Triangle 2 lies behind triangle 0, at z = 2.
const triangles = new Float32Array(
  [
    [0, 0, 1, 1, 0, 1, 0, 1, 1],
    [1, 0, 1, 1, 1, 1, 0, 1, 1],
    [0, 0, 2, 1, 0, 2, 0, 1, 2],
  ].flat(),
);
const miss = [-1, Infinity];

function compare([x, y], ours, theirs, { query = "closest", tMax = Infinity } = {}) {
  const hits = ([triangle, t]) => ({ triangle: Int32Array.of(triangle), t: Float32Array.of(t) });
  const rays = Float32Array.of(x, y, 0, 0, 0, 0, 1, tMax);
  const { wrong, borderline } = compareHits(triangles, { rays, query }, hits(ours), hits(theirs));
  return wrong[0]?.side ?? (borderline > 0 ? "borderline" : "same");
}

describe("the benchmark's comparison of hits", () => {
  const inside = [0.25, 0.25];

  it("accepts equal answers, and any blocker of a shadow ray", () => {
    expect(compare(inside, [0, 1], [0, 1.0000001])).toBe("same");
    expect(compare([5, 5], miss, miss)).toBe("same");
    expect(compare(inside, [2, 2], [0, 1], { query: "any" })).toBe("same");
  });

  it("puts down to rounding what happens at an edge or at the end of a ray", () => {
    expect(compare([0.5, 0.5], [0, 1], [1, 1])).toBe("borderline");
    expect(compare([0, 0.5], [0, 1], miss)).toBe("borderline");
    expect(compare(inside, miss, [0, 1], { tMax: 1 })).toBe("borderline");
  });

  it("names the side that passed a clear hit", () => {
    expect(compare(inside, miss, [0, 1])).toBe("ours");
    expect(compare(inside, [2, 2], [0, 1])).toBe("ours");
    expect(compare(inside, [0, 1], miss, { query: "any" })).toBe("theirs");
  });

  it("names the side whose hit is not there", () => {
    expect(compare(inside, [1, 1], [0, 1])).toBe("ours");
    expect(compare(inside, [0, 1.01], [0, 1])).toBe("ours");
    expect(compare(inside, [0, NaN], [0, 1])).toBe("ours");
    expect(compare(inside, miss, [0, 1], { tMax: 0.5 })).toBe("theirs");
  });
});
