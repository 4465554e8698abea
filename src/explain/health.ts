/** Finds the triangles that make trouble for any tree. */
import type { Table } from "apache-arrow";
import { sort } from "d3-array";
import { breathe, interruptible } from "../runtime/interrupt.js";
import { withProgress } from "../runtime/progress.js";
import { boxAround } from "../scene/box.js";
import type { Scene } from "../scene/scene.js";
import { length, subtract } from "../scene/vector.js";
import { requireScene } from "../tree/build.js";
import { surfaceArea } from "./boxes.js";
import { arrowTable, columnsOf } from "./columns.js";
import { DuplicateFinder } from "./duplicates.js";
import type { Ledger } from "./ledger.js";

/** Each problem, and what it means. */
export const problems = {
  degenerate: "They have no area. No ray can hit them, but rays still test them.",
  duplicate: "Each has the same three corners as an earlier triangle, so rays test both.",
  huge: "Each has over 1% of the area of the scene's box. That is harmless in a flat wall, and costly across other geometry.",
  "long diagonal":
    "Each is over 5% as long as the scene, in a box of over 40 times its area. Many rays enter the box, and few hit. Model them in shorter segments, or use cutLongTriangles.",
} as const;

const HUGE_SHARE = 0.01;
const LONG_SHARE = 0.05;
/** A right triangle along the axes has 4. */
const LOOSE_BOX = 40;
/** Over the square of the longest edge, an area below this is the rounding of doubles. */
const NO_AREA = 2 ** -50;
const TRIANGLES_BETWEEN_BREATHS = 2 ** 16;

export type Problem = keyof typeof problems;

export interface Finding {
  problem: Problem;
  object: string;
  /** How many of the object's triangles have the problem, and the first of them. */
  triangles: number;
  example: number;
  /** The tests that were charged to them, if there was a ledger. */
  wasted: number;
}

function problemOfShape(
  triangles: Float32Array,
  index: number,
  sceneArea: number,
  sceneLength: number,
): Problem | undefined {
  // No vectors here: making them for each of a million triangles takes longer than all the rest.
  let [normalSquared, ab, bc, ca] = [0, 0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const u = 9 * index + axis;
    const v = 9 * index + ((axis + 1) % 3);
    const toB = triangles[u + 3] - triangles[u];
    const toC = triangles[u + 6] - triangles[u];
    normalSquared += (toB * (triangles[v + 6] - triangles[v]) - toC * (triangles[v + 3] - triangles[v])) ** 2;
    ab += toB ** 2;
    bc += (toC - toB) ** 2;
    ca += toC ** 2;
  }
  const area = Math.sqrt(normalSquared) / 2;
  const longestSquared = Math.max(ab, bc, ca);
  if (area <= NO_AREA * longestSquared) return "degenerate";
  if (longestSquared > (LONG_SHARE * sceneLength) ** 2) {
    const box = boxAround(triangles.subarray(9 * index, 9 * index + 9));
    if (surfaceArea(box) > LOOSE_BOX * area) return "long diagonal";
  }
  return area > HUGE_SHARE * sceneArea ? "huge" : undefined;
}

/** Says what is wrong with the shape of one of a scene's `triangles`, if anything. */
export function shapeChecker(scene: Scene, triangles: Float32Array): (index: number) => Problem | undefined {
  const { min, max } = scene.bounds();
  const [sceneArea, sceneLength] = [surfaceArea([...min, ...max]), length(subtract(max, min))];
  return (index) => problemOfShape(triangles, index, sceneArea, sceneLength);
}

/** In the order of `problems`, and then with the most triangles first. */
export function findProblems(scene: Scene, ledger?: Ledger): Promise<Finding[]> {
  const found = new Map<string, Finding>();
  function note(problem: Problem, example: number): void {
    const object = scene.objectOf(example);
    const finding = found.get(`${problem}:${object}`) ?? {
      problem,
      object,
      triangles: 0,
      example,
      wasted: 0,
    };
    finding.triangles++;
    finding.wasted += ledger?.totalOf(example) ?? 0;
    found.set(`${problem}:${object}`, finding);
  }

  async function check(signal: AbortSignal, report: (done: number) => void): Promise<Finding[]> {
    const triangles = scene.triangles();
    const problemOf = shapeChecker(scene, triangles);
    const duplicates = new DuplicateFinder(triangles);
    for (let first = 0; first < scene.triangleCount; first += TRIANGLES_BETWEEN_BREATHS) {
      const end = Math.min(first + TRIANGLES_BETWEEN_BREATHS, scene.triangleCount);
      for (let index = first; index < end; index++) {
        const problem = problemOf(index);
        if (problem) note(problem, index);
        if (duplicates.isRepeat(index)) note("duplicate", index);
      }
      report(end);
      await breathe(signal);
    }
    const order = Object.keys(problems);
    return sort(
      found.values(),
      (a, b) => order.indexOf(a.problem) - order.indexOf(b.problem) || b.triangles - a.triangles,
    );
  }

  const task = { label: "Checking", unit: "triangles", total: scene.triangleCount };
  return interruptible((signal) => withProgress(task, (report) => check(signal, report)));
}

/** Degenerate, duplicate, huge and long diagonal triangles: one row for each problem of each object. */
export async function sceneHealth(scene: Scene): Promise<Table> {
  requireScene(scene, "sceneHealth");
  const findings = await findProblems(scene);
  return arrowTable(
    columnsOf(findings, { problem: "text", object: "text", triangles: "number", example: "number" }),
  );
}
