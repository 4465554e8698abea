import { expect } from "vitest";
import { inThrees } from "./plain-loop.js";

export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-5) {
  expect(actual.length).toBe(expected.length);
  let worst = 0;
  for (let i = 0; i < actual.length; i++) worst = Math.max(worst, Math.abs(actual[i] - expected[i]));
  expect(worst).toBeLessThanOrEqual(tolerance);
}

/** Whether each edge is run along once in each direction, by vertices that agree to the last bit. */
export function isClosed(triangles: Float32Array): boolean {
  const corners = inThrees(triangles).map(String);
  const next = (i: number) => corners[i % 3 === 2 ? i - 2 : i + 1];
  const edges = new Set(corners.map((corner, i) => `${corner} ${next(i)}`));
  return edges.size === corners.length && corners.every((corner, i) => edges.has(`${next(i)} ${corner}`));
}

export const TETRAHEDRON = {
  positions: [1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1],
  indices: [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2],
};
