import { RaycostError } from "../runtime/errors.js";
import { type Geometry, MAX_FLAT_TRIANGLES } from "../runtime/geometry.js";
import { grouped } from "../runtime/messages.js";
import { once } from "../runtime/once.js";
import type { HeightfieldShape, PlainShape } from "./shape.js";
import { vertexAt } from "./vector.js";

const MAX_LEVELS = 15;

/** The triangles that a shape will have. Throws if its sizes do not fit together. */
export function countShape(shape: PlainShape, name: string): number {
  const demand = (holds: boolean, cause: string): void => {
    if (!holds) throw new RaycostError(`Shape "${name}" ${cause}.`);
  };
  if (shape.kind === "heightfield") {
    const { heights, columns, rows } = shape;
    const isGrid = [columns, rows].every((side) => Number.isInteger(side) && side >= 2);
    demand(isGrid, `is ${columns} by ${rows}, but a heightfield needs a whole number of each, at least 2`);
    demand(heights.length === columns * rows, `is ${columns} by ${rows}, but has ${heights.length} heights`);
    return 2 * (columns - 1) * (rows - 1);
  }
  const { positions, indices } = shape;
  const [each, what] = indices ? [3, "vertex"] : [9, "triangle"];
  demand(
    positions.length % each === 0,
    `has ${positions.length} coordinates, but needs ${each} for each ${what}`,
  );
  if (!indices) return positions.length / 9;

  demand(indices.length % 3 === 0, `has ${indices.length} indices, but needs 3 for each triangle`);
  const levels = shape.kind === "subdivision" ? shape.levels : 0;
  const isLevel = Number.isInteger(levels) && levels >= 0 && levels <= MAX_LEVELS;
  demand(isLevel, `has ${levels} levels, but needs a whole number from 0 to ${MAX_LEVELS}`);

  // Even when it is refined lazily, a surface becomes one tree.
  const countAt = (level: number): number => (indices.length / 3) * 4 ** level;
  let fitting = levels;
  while (fitting > 0 && countAt(fitting) > MAX_FLAT_TRIANGLES) fitting--;
  if (fitting < levels) {
    const [count, limit] = [countAt(levels), MAX_FLAT_TRIANGLES].map(grouped);
    demand(
      false,
      `would have ${count} triangles, and the limit for one surface is ${limit}. Use ${fitting} levels or fewer`,
    );
  }
  return countAt(levels);
}

/** Turns shapes into checked geometry. An array that several shapes share is converted and scanned once. */
export class GeometryConverter {
  private readonly toFloats = once((numbers: ArrayLike<number>) =>
    this.adopt && numbers instanceof Float32Array ? numbers : new Float32Array(numbers),
  );
  private readonly toIndices = once((numbers: ArrayLike<number>) =>
    this.adopt && numbers instanceof Uint32Array ? numbers : new Uint32Array(numbers),
  );
  private readonly findBadVertex = once(firstNonFiniteVertex);

  /** With `adopt`, arrays of the right type are kept instead of copied. */
  constructor(private readonly adopt: boolean) {}

  convert(shape: PlainShape, name: string): Geometry {
    const geometry = this.toGeometry(shape, name);
    const vertex = this.findBadVertex(geometry.positions);
    if (vertex < 0) return geometry;

    const point = vertexAt(geometry.positions, vertex).join(", ");
    throw new RaycostError(`Shape "${name}": ${describeVertex(geometry, vertex)} is not finite: (${point}).`);
  }

  private toGeometry(shape: PlainShape, name: string): Geometry {
    if (shape.kind === "heightfield") {
      return {
        kind: "heightfield",
        positions: gridPositions(shape),
        columns: shape.columns,
        rows: shape.rows,
      };
    }
    const positions = this.toFloats(shape.positions);
    if (!shape.indices) return { kind: "mesh", positions };

    checkIndices(shape.indices, positions.length / 3, name);
    const indices = this.toIndices(shape.indices);
    if (shape.kind === "mesh") return { kind: "mesh", positions, indices };
    return { kind: "subdivision", positions, indices, levels: shape.levels };
  }
}

function gridPositions({ heights, columns, rows }: HeightfieldShape): Float32Array {
  const positions = new Float32Array(3 * heights.length);
  for (let vertex = 0; vertex < heights.length; vertex++) {
    positions[3 * vertex] = (vertex % columns) / (columns - 1);
    positions[3 * vertex + 1] = Math.floor(vertex / columns) / (rows - 1);
    positions[3 * vertex + 2] = heights[vertex];
  }
  return positions;
}

function checkIndices(indices: ArrayLike<number>, vertexCount: number, name: string): void {
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i];
    if (index >>> 0 === index && index < vertexCount) continue;
    const cause = `has index ${index}, but there are ${vertexCount} vertices, numbered from 0`;
    throw new RaycostError(`Shape "${name}": triangle ${Math.floor(i / 3)} ${cause}.`);
  }
}

/** The first vertex with a NaN or infinite coordinate, or -1. */
export function firstNonFiniteVertex(positions: Float32Array): number {
  for (let i = 0; i < positions.length; i += 3) {
    // Three finite floats cannot overflow a double.
    if (!Number.isFinite(positions[i] + positions[i + 1] + positions[i + 2])) return i / 3;
  }
  return -1;
}

function describeVertex(geometry: Geometry, vertex: number): string {
  if (geometry.kind === "heightfield") {
    return `the vertex at column ${vertex % geometry.columns}, row ${Math.floor(vertex / geometry.columns)}`;
  }
  const corner = geometry.indices ? geometry.indices.indexOf(vertex) : vertex;
  return corner < 0 ? `vertex ${vertex}` : `a vertex of triangle ${Math.floor(corner / 3)}`;
}
