import { breathe, interruptible } from "../../runtime/interrupt.js";
import { firstNonFiniteVertex } from "../convert.js";
import type { MeshShape } from "../shape.js";
import { fileError } from "./input.js";
import { isSoundFan, mendFan } from "./polygon.js";
import type { Scanner } from "./scanner.js";

/** The most triangles, and the most vertices, that a mesh file may hold. */
export const MAX_FILE_ELEMENTS = 100_000_000;

/** Bad vertices past this many are still errors, but name no line. */
const MAX_FLAWS = 1000;
/** Ear clipping can take time quadratic in the corners: about a second for this many. */
const MAX_CONCAVE_CORNERS = 50_000;
/** In triangles, roughly. */
const WORK_PER_BREATH = 2 ** 17;

export interface FileMesh {
  kind: "mesh";
  name?: string;
  positions: Float32Array;
  indices: Uint32Array;
}

/** Gathers the vertices and faces of a file, in any order. Memory follows the data, never a header's claim. */
export class MeshBuilder {
  vertexCount = 0;
  triangleCount = 0;
  private positions: Float32Array = new Float32Array(3 * 1024);
  private indices: Uint32Array = new Uint32Array(3 * 1024);
  /** The first triangle, and the number of triangles, of each face with over three corners. */
  private polygons: Uint32Array = new Uint32Array(2 * 1024);
  private polygonCount = 0;
  private readonly groups: { name?: string; start: number }[] = [{ start: 0 }];
  /** What is wrong with a vertex. It is an error only if a face uses the vertex. */
  private readonly flaws = new Map<number, { line: number; cause: string }>();
  private corners = 0;
  private firstCorner = 0;
  private lastCorner = 0;

  constructor(private readonly path: string) {}

  /** Makes room at the start, which spares growing. Callers bound the counts by the size of the file. */
  reserve(vertices: number, triangles: number): void {
    if (vertices > 0) this.positions = new Float32Array(3 * Math.min(vertices, MAX_FILE_ELEMENTS));
    if (triangles > 0) this.indices = new Uint32Array(3 * Math.min(triangles, MAX_FILE_ELEMENTS));
  }

  addVertex(x: number, y: number, z: number): void {
    const at = 3 * this.vertexCount++;
    if (at === this.positions.length) this.positions = this.grown(this.positions, Float32Array, "vertices");
    this.positions[at] = x;
    this.positions[at + 1] = y;
    this.positions[at + 2] = z;
  }

  /** Reads one coordinate of the next vertex from text. */
  readCoordinate(scanner: Scanner): number {
    const value = scanner.float();
    if (!Number.isFinite(value)) {
      const cause = scanner.describeBadNumber();
      if (this.flaws.size < MAX_FLAWS) this.flaws.set(this.vertexCount, { line: scanner.line, cause });
    }
    return value;
  }

  readVertex(scanner: Scanner): void {
    this.addVertex(this.readCoordinate(scanner), this.readCoordinate(scanner), this.readCoordinate(scanner));
  }

  addTriangle(a: number, b: number, c: number): void {
    const at = 3 * this.triangleCount++;
    if (at === this.indices.length) this.indices = this.grown(this.indices, Uint32Array, "triangles");
    this.indices[at] = a;
    this.indices[at + 1] = b;
    this.indices[at + 2] = c;
  }

  /** Adds a corner to the present face. The caller checks that the file has such a vertex. */
  addCorner(vertex: number): void {
    if (this.corners === 0) this.firstCorner = vertex;
    if (++this.corners >= 3) this.addTriangle(this.firstCorner, this.lastCorner, vertex);
    this.lastCorner = vertex;
  }

  /** Ends the present face, and returns how many corners it has. */
  endFace(): number {
    const { corners } = this;
    if (corners > 3) {
      const at = 2 * this.polygonCount++;
      if (at === this.polygons.length) this.polygons = this.grown(this.polygons, Uint32Array, "polygons");
      this.polygons[at] = this.triangleCount - (corners - 2);
      this.polygons[at + 1] = corners - 2;
    }
    this.corners = 0;
    return corners;
  }

  /** Names the faces that follow. */
  setName(name: string | undefined): void {
    if (this.groups.at(-1)?.start === this.triangleCount) this.groups.pop();
    if (this.groups.length === 0 || this.groups.at(-1)?.name !== name) {
      this.groups.push({ name, start: this.triangleCount });
    }
  }

  /** The vertices alone, for a file in which every three are a triangle. */
  finishUnindexed(): MeshShape {
    return { kind: "mesh", positions: this.positions.subarray(0, 3 * this.vertexCount) };
  }

  /** One mesh for each run of faces with the same name. No mesh holds a vertex that is not finite. */
  finish(): Promise<FileMesh[]> {
    return interruptible(async (signal) => {
      await this.mendPolygons(signal);
      const positions = this.positions.subarray(0, 3 * this.vertexCount);
      if (this.groups.length > 1 || this.triangleCount === 0 || firstNonFiniteVertex(positions) >= 0) {
        return this.splitGroups(signal);
      }
      const indices = this.indices.subarray(0, 3 * this.triangleCount);
      return [{ kind: "mesh", name: this.groups[0].name, positions, indices }];
    });
  }

  private async mendPolygons(signal: AbortSignal): Promise<void> {
    const { polygons, positions, indices } = this;
    for (let i = 0, work = 0; i < this.polygonCount; i++) {
      const first = polygons[2 * i];
      const count = polygons[2 * i + 1];
      work += count;
      if (!isSoundFan(positions, indices, 3 * first, count)) {
        if (count + 2 > MAX_CONCAVE_CORNERS) {
          const cause = `a concave face has ${count + 2} corners, and the limit is ${MAX_CONCAVE_CORNERS}`;
          throw fileError(this.path, `triangle ${first}`, cause);
        }
        mendFan(positions, indices, 3 * first, count);
        work += count * count;
      }
      if (work < WORK_PER_BREATH) continue;
      work = 0;
      await breathe(signal);
    }
  }

  private async splitGroups(signal: AbortSignal): Promise<FileMesh[]> {
    const renumbered = new Int32Array(this.vertexCount).fill(-1);
    const used = new Uint32Array(this.vertexCount);
    const meshes: FileMesh[] = [];
    let work = 0;
    for (const [i, { name, start }] of this.groups.entries()) {
      const end = this.groups[i + 1]?.start ?? this.triangleCount;
      if (end > start) meshes.push({ kind: "mesh", name, ...this.extract(start, end, renumbered, used) });
      work += end - start;
      if (work < WORK_PER_BREATH) continue;
      work = 0;
      await breathe(signal);
    }
    return meshes;
  }

  /** Gives some triangles vertices of their own. `renumbered` is all -1 before and after, and `used` is scratch. */
  private extract(
    start: number,
    end: number,
    renumbered: Int32Array,
    used: Uint32Array,
  ): Pick<FileMesh, "positions" | "indices"> {
    const indices = this.indices.subarray(3 * start, 3 * end);
    let count = 0;
    for (let at = 0; at < indices.length; at++) {
      const vertex = indices[at];
      if (renumbered[vertex] < 0) {
        used[count] = vertex;
        renumbered[vertex] = count++;
      }
      indices[at] = renumbered[vertex];
    }

    const source = this.positions;
    const positions = new Float32Array(3 * count);
    for (let i = 0; i < count; i++) {
      const vertex = used[i];
      renumbered[vertex] = -1;
      for (let axis = 0; axis < 3; axis++) {
        const value = source[3 * vertex + axis];
        if (!Number.isFinite(value)) this.refuseVertex(vertex, start + Math.floor(indices.indexOf(i) / 3));
        positions[3 * i + axis] = value;
      }
    }
    return { positions, indices };
  }

  private refuseVertex(vertex: number, triangle: number): never {
    const flaw = this.flaws.get(vertex);
    if (!flaw) throw fileError(this.path, `triangle ${triangle}`, "a vertex is not finite (NaN or infinite)");
    throw fileError(
      this.path,
      `line ${flaw.line}`,
      `${flaw.cause}, and triangle ${triangle} uses that vertex`,
    );
  }

  private grown<T extends Float32Array | Uint32Array>(
    array: T,
    Kind: new (length: number) => T,
    what: string,
  ): T {
    if (array.length === 3 * MAX_FILE_ELEMENTS) {
      throw fileError(this.path, "", `it has more ${what} than the limit of ${MAX_FILE_ELEMENTS}`);
    }
    const larger = new Kind(Math.min(2 * array.length, 3 * MAX_FILE_ELEMENTS));
    larger.set(array);
    return larger;
  }
}
