/** Finds the triangles that make trouble for any tree. */
import type { Table } from "apache-arrow";
import { sort } from "d3-array";
import { breathe, interruptible } from "../runtime/interrupt.js";
import { withProgress } from "../runtime/progress.js";
import type { Scene } from "../scene/scene.js";
import { cross, dot, length, subtract, vertexAt } from "../scene/vector.js";
import { requireScene } from "../tree/build.js";
import { boxAround, surfaceArea } from "./boxes.js";
import { arrowTable, columnsOf } from "./columns.js";
import { DuplicateFinder } from "./duplicates.js";

/** Each problem, and what it means. */
export const problems = {
  degenerate: "It has no area. No ray can hit it, but rays still test it.",
  duplicate: "It has the same three corners as an earlier triangle, so rays test both.",
  huge: "Its area is over 1% of that of the scene's box. It overlaps many nodes, unless it is a wall or a floor.",
  "long diagonal":
    "It is over 5% as long as the scene, and its box has over 40 times its area. Many rays enter the box, and few hit.",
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
}

function problemOfShape(
  triangles: Float32Array,
  index: number,
  sceneArea: number,
  sceneLength: number,
): Problem | undefined {
  const a = vertexAt(triangles, 3 * index);
  const ab = subtract(vertexAt(triangles, 3 * index + 1), a);
  const ac = subtract(vertexAt(triangles, 3 * index + 2), a);
  const bc = subtract(ac, ab);
  const area = length(cross(ab, ac)) / 2;
  const longestSquared = Math.max(dot(ab, ab), dot(ac, ac), dot(bc, bc));
  if (area <= NO_AREA * longestSquared) return "degenerate";
  if (longestSquared > (LONG_SHARE * sceneLength) ** 2) {
    const box = boxAround(triangles.subarray(9 * index, 9 * index + 9));
    if (surfaceArea(box) > LOOSE_BOX * area) return "long diagonal";
  }
  return area > HUGE_SHARE * sceneArea ? "huge" : undefined;
}

/** In the order of `problems`, and then with the most triangles first. */
export function findProblems(scene: Scene): Promise<Finding[]> {
  const found = new Map<string, Finding>();
  function note(problem: Problem, example: number): void {
    const object = scene.objectOf(example);
    const finding = found.get(`${problem}:${object}`) ?? { problem, object, triangles: 0, example };
    finding.triangles++;
    found.set(`${problem}:${object}`, finding);
  }

  async function check(signal: AbortSignal, report: (done: number) => void): Promise<Finding[]> {
    const triangles = scene.triangles();
    const { min, max } = scene.bounds();
    const [sceneArea, sceneLength] = [surfaceArea([...min, ...max]), length(subtract(max, min))];
    const duplicates = new DuplicateFinder(triangles);
    for (let first = 0; first < scene.triangleCount; first += TRIANGLES_BETWEEN_BREATHS) {
      const end = Math.min(first + TRIANGLES_BETWEEN_BREATHS, scene.triangleCount);
      for (let index = first; index < end; index++) {
        const problem = problemOfShape(triangles, index, sceneArea, sceneLength);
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
