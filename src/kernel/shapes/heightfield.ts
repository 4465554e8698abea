/** A heightfield refines to tiles, and a tile to two triangles a cell. */
import { Corners } from "../geometry/triangle";
import { Shape, ShapeKind } from "./shape";

/** Saved trees refer to tiles and to their triangles by number, so this is part of the file format. */
const TILE_CELLS = 16;

function tilesAlong(cells: i32): i32 {
  return (cells + TILE_CELLS - 1) / TILE_CELLS;
}

export function tileCount(field: Shape): i32 {
  return tilesAlong(field.columns) * tilesAlong(field.rows);
}

function gridVertex(grid: Shape, column: i32, row: i32): v128 {
  return grid.vertex(row * (grid.fieldColumns + 1) + column);
}

export function boundCells(grid: Shape): void {
  grid.bounds.clear();
  for (let row = 0; row <= grid.rows; row++) {
    for (let column = 0; column <= grid.columns; column++) {
      const vertex = gridVertex(grid, column, row);
      grid.bounds.include(vertex, vertex);
    }
  }
}

export function cutIntoTiles(field: Shape): usize {
  const tiles = Shape.allocate(field.count);
  let index = 0;
  for (let row = 0; row < field.rows; row += TILE_CELLS) {
    for (let column = 0; column < field.columns; column += TILE_CELLS) {
      const tile = Shape.at(tiles, index++);
      tile.kind = ShapeKind.Tile;
      tile.positions = field.positions + 12 * (row * (field.columns + 1) + column);
      tile.firstTriangle = field.firstTriangle + 2 * (row * field.columns + column);
      tile.columns = min(TILE_CELLS, field.columns - column);
      tile.rows = min(TILE_CELLS, field.rows - row);
      tile.fieldColumns = field.columns;
      tile.count = 2 * tile.columns * tile.rows;
      boundCells(tile);
    }
  }
  return tiles;
}

/** Cuts each cell along the diagonal from its first vertex, as pbrt does. */
export function triangulateCells(grid: Shape, corners: usize): void {
  let index = 0;
  for (let row = 0; row < grid.rows; row++) {
    for (let column = 0; column < grid.columns; column++) {
      const first = gridVertex(grid, column, row);
      const opposite = gridVertex(grid, column + 1, row + 1);
      Corners.at(corners, index++).set(first, gridVertex(grid, column + 1, row), opposite);
      Corners.at(corners, index++).set(first, opposite, gridVertex(grid, column, row + 1));
    }
  }
}
