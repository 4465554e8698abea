import { Box } from "../geometry/box";
import { MATRIX_BYTES, Matrix } from "../geometry/transform";
import { Corners, Triangle } from "../geometry/triangle";
import { settings } from "../settings";
import { Arena } from "../system/store";

export enum ShapeKind {
  Mesh = 0,
  Subdivision = 1,
  Heightfield = 2,
  /** A rectangle of a heightfield's cells. */
  Tile = 3,
  Group = 4,
  Instance = 5,
}

export enum ShapeState {
  Unrefined = 0,
  Refining = 1,
  Refined = 2,
}

export const SHAPE_BYTES: usize = 144;

/**
 * Some geometry, and the tree over it. A shape starts as its bounds alone. Refining it gives
 * pieces, which are all triangles or all smaller shapes, and a tree over those. A scene that has
 * been flattened is one mesh.
 */
@unmanaged
export class Shape {
  private lo: v128;
  private hi: v128;
  /** The root: a BVH's child word, or a kd-tree's node. */
  private root: u64;
  state: ShapeState;
  kind: ShapeKind;
  /** The number of pieces. */
  count: i32;
  /** The index of its first triangle, in the scene or, within an instance, in the prototype. */
  firstTriangle: u32;

  /** An array of shapes; for an instance, the one that it shares. */
  pieces: usize;
  /** Triangles as builders read them. */
  corners: usize;
  /** Triangles as a kd-tree's leaves refer to them. */
  triangles: usize;

  /** Three floats a vertex; for an instance, the matrix to the world and then its inverse. */
  positions: usize;
  vertexCount: i32;
  /** Zero if every three vertices are a face. */
  indices: usize;
  faceCount: i32;
  levels: i32;
  /** The cells of a heightfield or a tile, and the cells in a row of the whole field. */
  columns: i32;
  rows: i32;
  fieldColumns: i32;

  /** Nothing in it or below it is pending. */
  expanded: bool;

  /** What the survey with this number found. */
  surveyed: i32;
  depth: i32;
  holderDepth: i32;
  interiorCost: f64;
  leafCost: f64;

  /** An array of `count` blank shapes. */
  static allocate(count: i32): usize {
    const first = Arena.data(SHAPE_BYTES * count);
    memory.fill(first, 0, SHAPE_BYTES * count);
    return first;
  }
  @inline static at(first: usize, index: u32): Shape {
    return changetype<Shape>(first + SHAPE_BYTES * index);
  }
  @inline static get scene(): Shape {
    return changetype<Shape>(settings.scene);
  }

  @inline get bounds(): Box {
    return changetype<Box>(this);
  }
  @inline get rootSlot(): usize {
    return changetype<usize>(this) + offsetof<Shape>("root");
  }
  @inline get stateAddress(): usize {
    return changetype<usize>(this) + offsetof<Shape>("state");
  }
  @inline get holdsShapes(): bool {
    return this.kind === ShapeKind.Group || this.kind === ShapeKind.Heightfield;
  }
  /** Of an instance. */
  @inline get toWorld(): Matrix {
    return changetype<Matrix>(this.positions);
  }
  @inline get toObject(): Matrix {
    return changetype<Matrix>(this.positions + MATRIX_BYTES);
  }
  @inline piece(index: u32): Shape {
    return Shape.at(this.pieces, index);
  }
  @inline cornersOf(index: u32): Corners {
    return Corners.at(this.corners, index);
  }
  @inline triangle(index: u32): Triangle {
    return Triangle.at(this.triangles, index);
  }

  @inline boundPiece(index: u32, box: Box): void {
    if (this.holdsShapes) box.copy(this.piece(index).bounds);
    else this.cornersOf(index).bound(box);
  }

  /** Heightfields number their triangles row by row, so a tile's are not consecutive. */
  @inline triangleIndex(piece: u32): u32 {
    if (this.kind !== ShapeKind.Tile) return this.firstTriangle + piece;
    const row = piece / u32(2 * this.columns);
    return this.firstTriangle + piece + 2 * row * (this.fieldColumns - this.columns);
  }

  /** The vertex at one corner of a mesh's face. */
  @inline faceVertex(face: i32, corner: i32): v128 {
    const position = 3 * face + corner;
    return this.vertex(this.indices ? load<u32>(this.indices + 4 * position) : position);
  }

  /** One vertex. Its fourth lane is zero, and nothing past it is read. */
  @inline vertex(index: u32): v128 {
    const address = this.positions + 12 * index;
    return v128.load32_lane(address + 8, v128.load64_zero(address), 2);
  }
}
