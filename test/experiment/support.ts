import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { onTestFinished, vi } from "vitest";
import { timeColumns } from "../../src/experiment/columns.js";
import { cellsOf } from "../../src/experiment/results.js";
import { progressEvents } from "../../src/runtime/progress.js";

/** A quick sweep of a small built-in scene. */
export const small = { scene: "voxel-city", triangles: 1000, size: 16, repeats: 0 };

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "raycost-experiment-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return (name = "") => join(folder, name);
}

/** Collects what is printed with console.warn. */
export function warnings() {
  const lines: string[] = [];
  const spy = vi.spyOn(console, "warn").mockImplementation((line) => lines.push(line));
  onTestFinished(() => spy.mockRestore());
  return lines;
}

export function onProgress(listener) {
  progressEvents.on("progress", listener);
  onTestFinished(() => void progressEvents.off("progress", listener));
}

export function randomNumbers(seed) {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  return () => uniformFloat64(generator);
}

/** Small triangles scattered through a unit cube, nine floats each. */
export function soup(count, seed = 1) {
  const random = randomNumbers(seed);
  const triangles = Array.from({ length: count }, () => {
    const centre = [random(), random(), random()];
    return Array.from({ length: 9 }, (_, at) => centre[at % 3] + 0.2 * random());
  });
  return Float32Array.from(triangles.flat());
}

export function objText(triangles) {
  const lines: string[] = [];
  for (let at = 0; at < triangles.length; at += 3) {
    lines.push(`v ${triangles.slice(at, at + 3).join(" ")}`);
    if (at % 9 === 6) lines.push("f -3 -2 -1");
  }
  return `${lines.join("\n")}\n`;
}

/** A table's rows less their times: what any two runs of one sweep must agree on. */
export function exactRows(table) {
  const isExact = ([name]) => !timeColumns.includes(name);
  return cellsOf(table).map((row) => Object.fromEntries(Object.entries(row).filter(isExact)));
}

/** Two cost functions that give different trees. */
export const evenCounts = ({ leftCount, rightCount }) => Math.abs(leftCount - rightCount);
export const smallAreas = ({ leftArea, rightArea, area }) => (leftArea + rightArea) / area;
