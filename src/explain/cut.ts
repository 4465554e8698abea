/** Cuts long diagonal triangles into pieces that fill their boxes better. The surfaces stay where they are. */
import { max, maxIndex, sum } from "d3-array";
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { breathe, interruptible } from "../runtime/interrupt.js";
import { grouped } from "../runtime/messages.js";
import { parseOptions } from "../runtime/options.js";
import { workOptions } from "../runtime/pool.js";
import { boxAround } from "../scene/box.js";
import type { Part } from "../scene/placement.js";
import { Scene } from "../scene/scene.js";
import { length, subtract, type Vector, vertexAt } from "../scene/vector.js";
import { requireScene } from "../tree/build.js";
import { clipPolygon } from "./boxes.js";
import { shapeChecker } from "./health.js";

export interface CutOptions {
  /** Each piece fits in a cube of this side. By default 1/32 of the scene's diagonal, or more if pieces would abound. */
  size?: number;
  signal?: AbortSignal;
}

const cutOptions = z.strictObject({ size: z.number().positive().optional(), signal: workOptions.signal });

const SIZE_SHARE = 1 / 32;
/** The default size grows until the triangles' lengths come to no more than this many sizes. */
const USUAL_CUTS = 100_000;
const MAX_PIECES = 2_000_000;

function sidesOf(box: readonly number[]): number[] {
  return [0, 1, 2].map((axis) => box[axis + 3] - box[axis]);
}

/** Halves a polygon's box across its longest side, until it is small enough. */
function chop(polygon: Vector[], size: number, emit: (corners: Vector[]) => void): void {
  const box = boxAround(polygon.flat());
  const sides = sidesOf(box);
  const axis = maxIndex(sides);
  const middle = box[axis] + sides[axis] / 2;
  if (sides[axis] > size && box[axis] < middle && middle < box[axis + 3]) {
    for (const face of [axis, axis + 3]) chop(clipPolygon(polygon, face, middle), size, emit);
  } else for (let at = 2; at < polygon.length; at++) emit([polygon[0], polygon[at - 1], polygon[at]]);
}

/** The scene with the triangles that `sceneHealth` calls "long diagonal" in pieces. Names and cameras are kept. */
export async function cutLongTriangles(scene: Scene, options: CutOptions = {}): Promise<Scene> {
  requireScene(scene, "cutLongTriangles");
  const settings = parseOptions(cutOptions, options, "cutLongTriangles");
  const triangles = scene.triangles();
  const floatsOf = (first: number, end = first + 1): Float32Array => triangles.subarray(9 * first, 9 * end);
  const problemOf = shapeChecker(scene, triangles);
  const longOf = scene.placements.map(({ firstTriangle, triangleCount }) => {
    const long: number[] = [];
    for (let index = firstTriangle; index < firstTriangle + triangleCount; index++)
      if (problemOf(index) === "long diagonal") long.push(index);
    return long;
  });
  const bounds = scene.bounds();
  const totalLength = sum(longOf.flat(), (index) => max(sidesOf(boxAround(floatsOf(index)))));
  const size =
    settings.size ??
    Math.max(SIZE_SHARE * length(subtract(bounds.max, bounds.min)), totalLength / USUAL_CUTS);

  function checkCount(count: number): void {
    if (count <= MAX_PIECES) return;
    throw new RaycostError(
      `A "size" of ${size} makes over ${grouped(MAX_PIECES)} pieces. Give a larger one.`,
    );
  }
  checkCount(totalLength / size);

  let pieceCount = 0;
  async function cutPart(at: number, signal: AbortSignal): Promise<Part> {
    const { name, firstTriangle, triangleCount } = scene.placements[at];
    const runs: Float32Array[] = [];
    let next = firstTriangle;
    for (const index of longOf[at]) {
      const pieces: number[] = [];
      const corners = [0, 1, 2].map((corner) => vertexAt(floatsOf(index), corner));
      chop(corners, size, ([a, b, c]) => {
        checkCount(++pieceCount);
        pieces.push(...a, ...b, ...c);
      });
      runs.push(floatsOf(next, index), new Float32Array(pieces));
      next = index + 1;
      await breathe(signal);
    }
    runs.push(floatsOf(next, firstTriangle + triangleCount));
    const positions = new Float32Array(sum(runs, (run) => run.length));
    let filled = 0;
    for (const run of runs) {
      positions.set(run, filled);
      filled += run.length;
    }
    return { name, geometries: [{ kind: "mesh", positions }] };
  }

  return interruptible(async (signal) => {
    const parts: Part[] = [];
    for (const [at, placement] of scene.placements.entries())
      parts.push(longOf[at].length > 0 ? await cutPart(at, signal) : placement);
    const { name, credit, views } = scene;
    return new Scene({ name, credit, parts, views, automaticCamera: scene.camera() });
  }, settings.signal);
}
