/** Turns a shape into its pieces, and builds the tree over them. */
import { growBvh } from "../bvh/top-down";
import { CORNERS_BYTES, Corners } from "../geometry/triangle";
import { growKd } from "../kd/build";
import { settings } from "../settings";
import { Claim } from "../system/claim";
import { MAX_DEPTH } from "../system/layout";
import { Heap } from "../system/store";
import { Shared, Team } from "../system/team";
import { innerShapes } from "./compose";
import { triangulateCells } from "./heightfield";
import { subdivide } from "./loop";
import { Shape, ShapeKind, ShapeState } from "./shape";

/** All the triangles of a mesh, a subdivision surface, a heightfield or a tile, on the heap. */
export function triangulate(shape: Shape): usize {
  if (shape.kind === ShapeKind.Mesh && !shape.indices) return shape.positions;
  const isGrid = shape.kind === ShapeKind.Heightfield || shape.kind === ShapeKind.Tile;
  const corners = Heap.array(isGrid ? 2 * shape.columns * shape.rows : shape.count, u32(CORNERS_BYTES));
  if (isGrid) triangulateCells(shape, corners);
  else if (shape.kind === ShapeKind.Subdivision) subdivide(shape, corners);
  else {
    for (let face = 0; face < shape.count; face++) {
      Corners.at(corners, face).set(
        shape.faceVertex(face, 0),
        shape.faceVertex(face, 1),
        shape.faceVertex(face, 2),
      );
    }
  }
  return corners;
}

function runBuilder(shape: Shape): void {
  call_indirect<void>(settings.build, shape);
}

function refine(shape: Shape): void {
  refineWith(shape, runBuilder);
}

/** Refines a shape by one level, and lets `build` give it a root. Nothing that it came with is freed before it is whole. */
export function refineWith(shape: Shape, build: (shape: Shape) => void): void {
  if (shape.holdsShapes) shape.pieces = innerShapes(shape);
  else shape.corners = triangulate(shape);
  if (shape.count > 0) build(shape);
  Shared.at(shape.stateAddress).value = ShapeState.Refined;

  if (shape.indices) {
    Heap.free(shape.indices);
    Heap.free(shape.positions);
  }
  // Pending nodes still read the corners. Leaves have their own copies.
  if (shape.corners && settings.lazyDepth >= MAX_DEPTH && !settings.customCost) Heap.free(shape.corners);
}

/** For a ray that has entered an unrefined shape. Returns whether this thread did the work. */
export function refineOnDemand(shape: Shape): bool {
  if (!Claim.take<u32>(shape.stateAddress, ShapeState.Unrefined, ShapeState.Refining)) return false;
  refine(shape);
  Claim.settle();
  return true;
}

export function buildScene(): void {
  refine(Shape.scene);
}

function expandShape(shape: Shape): void {
  Team.check();
  if (shape.state !== ShapeState.Refined) refine(shape);
  if (shape.count === 0 || shape.expanded) return;
  if (shape.kind !== ShapeKind.Instance && settings.lazyDepth < MAX_DEPTH) {
    if (settings.isKd) growKd(shape.rootSlot, MAX_DEPTH);
    else growBvh(shape.rootSlot, MAX_DEPTH);
    Team.finish();
  }
  if (shape.pieces) {
    for (let index = 0; index < shape.count; index++) expandShape(shape.piece(index));
  }
  shape.expanded = true;
}

/** Refines every shape, and builds every pending node. */
export function expandScene(): void {
  expandShape(Shape.scene);
}
