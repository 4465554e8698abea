import { countTriangles, type MeshGeometry, type Placement } from "../../runtime/geometry.js";
import type { Bounds } from "../bounds.js";
import { length, mix, subtract, times, type Vector, vertexAt } from "../vector.js";

const CELLS_ALONG = 64;
/** A triangle that spans more cells than this along an axis is a wall. The others are detail. */
const WALL_SPAN = 4;
const WALL = -1;
/** A scene whose walls take more points than this to draw is a tangle, not a room. */
const MAX_WALL_POINTS = 4_000_000;

export interface Sighting {
  readonly cell: number;
  readonly distance: number;
}

/** A coarse grid of a scene's plain meshes: enough to guess what a camera would see, with no tree. */
export class Sketch {
  private readonly cellSize: number;
  private readonly corner: Vector;
  private readonly sides: number[];
  /** The number of small triangles in each cell, or `WALL`. */
  private readonly cells: Int32Array;
  private wallPoints = 0;

  constructor(placements: readonly Placement[], bounds: Bounds) {
    const size = subtract(bounds.max, bounds.min);
    this.cellSize = Math.max(...size) / CELLS_ALONG || 1;
    // A margin keeps outer walls in the grid, however their points round.
    this.corner = subtract(bounds.min, times([1, 1, 1], this.cellSize / 2));
    this.sides = size.map((side) => Math.ceil(side / this.cellSize) + 1);
    this.cells = new Int32Array(this.sides[0] * this.sides[1] * this.sides[2]);
    const meshes = placements
      .flatMap(({ geometries, transform }) => (transform ? [] : geometries))
      .filter((geometry) => geometry.kind === "mesh");
    for (const mesh of meshes) this.addWalls(mesh);
    if (this.hasWalls) for (const mesh of meshes) this.addDetail(mesh);
  }

  get hasWalls(): boolean {
    return this.wallPoints > 0 && this.wallPoints <= MAX_WALL_POINTS;
  }

  /** How much there is to see in a cell. The fourth root keeps one dense object from outweighing the rest. */
  interestOf(cell: number): number {
    return Math.sqrt(Math.sqrt(Math.max(this.cells[cell], 0)));
  }

  totalInterest(): number {
    return this.cells.reduce((sum, count, cell) => (count > 0 ? sum + this.interestOf(cell) : sum), 0);
  }

  /** The first cell that is not empty on a ray with a unit direction. */
  cast(origin: Vector, direction: Vector, reach: number): Sighting | undefined {
    const [x, y, z] = origin;
    const [dx, dy, dz] = direction;
    for (let t = 0; t <= reach; t += this.cellSize / 2) {
      const cell = this.cellAt(x + t * dx, y + t * dy, z + t * dz);
      if (cell >= 0 && this.cells[cell] !== 0) return { cell, distance: t };
    }
    return undefined;
  }

  private addWalls(mesh: MeshGeometry): void {
    const { positions, indices } = mesh;
    const limit = WALL_SPAN * this.cellSize;
    for (let at = 0, end = 3 * countTriangles(mesh); at < end; at += 3) {
      const a = indices ? indices[at] : at;
      const b = indices ? indices[at + 1] : at + 1;
      const c = indices ? indices[at + 2] : at + 2;
      if (this.wallPoints > MAX_WALL_POINTS) return;
      if (liesApart(positions, a, b, limit) || liesApart(positions, a, c, limit)) {
        this.addWall([a, b, c].map((vertex) => vertexAt(positions, vertex)));
      }
    }
  }

  /** Marks points half a cell apart, on lines from one corner to the shortest edge. */
  private addWall(corners: Vector[]): void {
    const steps = corners.map(
      (_, i) =>
        Math.ceil((2 * length(subtract(corners[(i + 1) % 3], corners[(i + 2) % 3]))) / this.cellSize) || 1,
    );
    const across = Math.min(...steps);
    const along = Math.max(...steps);
    const apex = steps.indexOf(across);
    const [x, y, z] = corners[apex];
    this.wallPoints += (across + 1) * (along + 1);
    for (let line = 0; line <= across; line++) {
      const foot = mix(corners[(apex + 1) % 3], corners[(apex + 2) % 3], line / across);
      const [dx, dy, dz] = times(subtract(foot, corners[apex]), 1 / along);
      for (let i = 0; i <= along; i++) {
        const cell = this.cellAt(x + i * dx, y + i * dy, z + i * dz);
        if (cell >= 0) this.cells[cell] = WALL;
      }
    }
  }

  private addDetail(mesh: MeshGeometry): void {
    const { positions, indices } = mesh;
    for (let at = 0, end = 3 * countTriangles(mesh); at < end; at += 3) {
      const first = 3 * (indices ? indices[at] : at);
      const cell = this.cellAt(positions[first], positions[first + 1], positions[first + 2]);
      if (this.cells[cell] !== WALL) this.cells[cell]++;
    }
  }

  /** The cell that holds a point, or -1. */
  private cellAt(x: number, y: number, z: number): number {
    const { sides, cellSize, corner } = this;
    const i = Math.floor((x - corner[0]) / cellSize);
    const j = Math.floor((y - corner[1]) / cellSize);
    const k = Math.floor((z - corner[2]) / cellSize);
    const isInside = i >= 0 && j >= 0 && k >= 0 && i < sides[0] && j < sides[1] && k < sides[2];
    return isInside ? (k * sides[1] + j) * sides[0] + i : -1;
  }
}

/** Whether two vertices differ by more than `limit` along some axis. */
function liesApart(positions: Float32Array, a: number, b: number, limit: number): boolean {
  return (
    Math.abs(positions[3 * a] - positions[3 * b]) > limit ||
    Math.abs(positions[3 * a + 1] - positions[3 * b + 1]) > limit ||
    Math.abs(positions[3 * a + 2] - positions[3 * b + 2]) > limit
  );
}
