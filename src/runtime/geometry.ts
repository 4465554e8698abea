/** A triangle mesh. Without `indices`, every three vertices are a triangle. */
export interface MeshGeometry {
  readonly kind: "mesh";
  readonly positions: Float32Array;
  readonly indices?: Uint32Array;
}

/** The control mesh of a Loop subdivision surface. Each level makes four triangles of one. */
export interface SubdivisionGeometry {
  readonly kind: "subdivision";
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  readonly levels: number;
}

/** A grid of `columns` x `rows` vertices, row by row. Each cell is two triangles. */
export interface HeightfieldGeometry {
  readonly kind: "heightfield";
  readonly positions: Float32Array;
  readonly columns: number;
  readonly rows: number;
}

/** A shape as the kernel refines it. Positions are three floats a vertex, and finite. */
export type Geometry = MeshGeometry | SubdivisionGeometry | HeightfieldGeometry;

/** Geometry placed in a scene. Instances share one `geometries` array, and so one nested tree. */
export interface Placement {
  readonly geometries: readonly Geometry[];
  /** Object to world: 16 numbers by columns, affine and invertible. Absent for geometry in world space. */
  readonly transform?: Float64Array;
  readonly firstTriangle: number;
  readonly triangleCount: number;
}

/** The most triangles that a scene may have, after refinement and instancing. */
export const MAX_TRIANGLES = 2 ** 31 - 1;

/** The most triangles that one tree, or one array of them, may hold. */
export const MAX_FLAT_TRIANGLES = 20_000_000;

export function countTriangles(geometry: Geometry): number {
  switch (geometry.kind) {
    case "mesh":
      return (geometry.indices?.length ?? geometry.positions.length / 3) / 3;
    case "subdivision":
      return (geometry.indices.length / 3) * 4 ** geometry.levels;
    case "heightfield":
      return 2 * (geometry.columns - 1) * (geometry.rows - 1);
  }
}

/** Copies the vertex of each index into `target`, from `offset` on. */
export function gather(
  positions: Float32Array,
  indices: Uint32Array,
  target: Float32Array,
  offset: number,
): void {
  for (let i = 0, to = offset; i < indices.length; i++, to += 3) {
    const from = 3 * indices[i];
    target[to] = positions[from];
    target[to + 1] = positions[from + 1];
    target[to + 2] = positions[from + 2];
  }
}
