/** How the host describes a scene. It fills the heap with vertices and indices, and defines shapes over them. */
import { MATRIX_BYTES } from "../geometry/transform";
import { settings } from "../settings";
import { Arena } from "../system/store";
import { boundCells, cutIntoTiles, tileCount } from "./heightfield";
import { Shape, ShapeKind, ShapeState } from "./shape";

export function createShapes(count: i32): usize {
  return Shape.allocate(count);
}

export function shapeAt(first: usize, index: i32): Shape {
  return Shape.at(first, index);
}

/** With `levels` of -1, a plain mesh. Otherwise a subdivision surface, which its control mesh bounds. */
export function defineMesh(
  shape: Shape,
  firstTriangle: u32,
  positions: usize,
  vertexCount: i32,
  indices: usize,
  faceCount: i32,
  levels: i32,
): void {
  shape.kind = levels < 0 ? ShapeKind.Mesh : ShapeKind.Subdivision;
  shape.firstTriangle = firstTriangle;
  shape.positions = positions;
  shape.vertexCount = vertexCount;
  shape.indices = indices;
  shape.faceCount = faceCount;
  shape.levels = levels;
  shape.count = faceCount << (2 * max(levels, 0));
  shape.bounds.clear();
  for (let face = 0; face < faceCount; face++) {
    for (let corner = 0; corner < 3; corner++) {
      const vertex = shape.faceVertex(face, corner);
      shape.bounds.include(vertex, vertex);
    }
  }
}

/** `columns` and `rows` count cells. */
export function defineHeightfield(
  shape: Shape,
  firstTriangle: u32,
  positions: usize,
  columns: i32,
  rows: i32,
): void {
  shape.kind = ShapeKind.Heightfield;
  shape.firstTriangle = firstTriangle;
  shape.positions = positions;
  shape.fieldColumns = shape.columns = columns;
  shape.rows = rows;
  shape.count = tileCount(shape);
  boundCells(shape);
}

export function defineGroup(shape: Shape, pieces: usize, count: i32): void {
  shape.kind = ShapeKind.Group;
  shape.pieces = pieces;
  shape.count = count;
  shape.bounds.clear();
  for (let index = 0; index < count; index++) shape.bounds.grow(shape.piece(index).bounds);
}

/** Room for the host to write an instance's matrix, and then its inverse. */
export function createMatrices(): usize {
  return Arena.data(2 * MATRIX_BYTES);
}

export function defineInstance(shape: Shape, firstTriangle: u32, prototype: Shape, matrices: usize): void {
  shape.kind = ShapeKind.Instance;
  shape.state = ShapeState.Refined;
  shape.firstTriangle = firstTriangle;
  shape.pieces = changetype<usize>(prototype);
  shape.positions = matrices;
  shape.count = 1;
  shape.toWorld.applyToBox(prototype.bounds, shape.bounds);
}

export function setScene(shape: Shape): void {
  settings.scene = changetype<usize>(shape);
}

export function sceneShape(): Shape {
  return Shape.scene;
}

export function pieceCount(shape: Shape): i32 {
  return shape.count;
}

/** The array of a shape's pieces, or zero if they are triangles. */
export function innerShapes(shape: Shape): usize {
  if (shape.kind === ShapeKind.Heightfield && !shape.pieces) shape.pieces = cutIntoTiles(shape);
  return shape.pieces;
}

/** The prototype of an instance, or any other shape itself. */
export function withoutInstance(shape: Shape): Shape {
  return shape.kind === ShapeKind.Instance ? shape.piece(0) : shape;
}

/** A flattened scene: nine floats a triangle. Its builder bounds it. */
export function setFlatScene(positions: usize, count: i32): void {
  setScene(Shape.at(Shape.allocate(1), 0));
  Shape.scene.positions = Shape.scene.corners = positions;
  Shape.scene.faceCount = Shape.scene.count = count;
  Shape.scene.bounds.clear();
}
