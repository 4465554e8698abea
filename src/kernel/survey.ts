/** Walks what is built of the stored tree, to total it and, if asked, to tell the host of each node. */
import { Leaf } from "./bvh/leaf";
import { BinaryNode, Child, Interior } from "./bvh/node";
import { LIST_HEADER_BYTES, ReferenceList } from "./bvh/reference";
import { BOX_BYTES, Box } from "./geometry/box";
import { TRIANGLE_BYTES } from "./geometry/triangle";
import { Vec } from "./geometry/vec";
import { Cell } from "./kd/cell";
import { KD_NODE_BYTES, KdNode } from "./kd/node";
import { settings } from "./settings";
import { SHAPE_BYTES, Shape, ShapeKind, ShapeState } from "./shapes/shape";
import { onBounds, onCell, onEvent, onInstance, onNode, onReference } from "./system/host";
import { Keys } from "./system/keys";
import { Thread } from "./system/layout";

/** In the order of `nodeKinds` in the host. */
export enum Kind {
  Interior,
  Leaf,
  ShapeLeaf,
  Pending,
  Unrefined,
  Instance,
}

/** The host reads these doubles in this order. */
@unmanaged
class Totals {
  nodes: f64;
  leaves: f64;
  pending: f64;
  references: f64;
  pieces: f64;
  depth: f64;
  bytes: f64;
  triangleBytes: f64;
  refinedShapes: f64;
  unrefinedShapes: f64;
  interiorCost: f64;
  leafCost: f64;
}

let totals = changetype<Totals>(0);
let tellsHost: bool = false;
/** The host is told what pending nodes hold too, and items are the numbers of pieces within their shape. */
let saves: bool = false;

/** In doubles, so that neither a tiny scene nor a huge one leaves the range. */
function areaOf(lo: v128, hi: v128): f64 {
  const x = f64(Vec.x(hi)) - Vec.x(lo);
  const y = f64(Vec.y(hi)) - Vec.y(lo);
  const z = f64(Vec.z(hi)) - Vec.z(lo);
  return x * y + y * z + z * x;
}

/** The share of a shape's rays that enter a box. Where the shape has no area, all of them do. */
function share(shape: Shape, lo: v128, hi: v128): f64 {
  const whole = areaOf(shape.bounds.lo, shape.bounds.hi);
  return whole > 0 ? areaOf(lo, hi) / whole : 1;
}

function tell(
  kind: Kind,
  slot: usize,
  depth: i32,
  size: i32,
  lo: v128,
  hi: v128,
  axis: i32 = -1,
  plane: f32 = NaN,
): void {
  if (!tellsHost) return;
  onNode(kind, slot, depth, size, axis, plane);
  onBounds(Vec.x(lo), Vec.y(lo), Vec.z(lo), Vec.x(hi), Vec.y(hi), Vec.z(hi));
}

/** Counts a leaf or a pending node, which costs what a leaf of its references would. */
function countEnd(shape: Shape, pending: bool, slot: usize, depth: i32, size: i32, lo: v128, hi: v128): void {
  totals.nodes++;
  totals.references += size;
  if (pending) totals.pending++;
  else totals.leaves++;
  shape.depth = max(shape.depth, depth);
  shape.leafCost += share(shape, lo, hi) * size;
  tell(pending ? Kind.Pending : shape.holdsShapes ? Kind.ShapeLeaf : Kind.Leaf, slot, depth, size, lo, hi);
}

function countReference(shape: Shape, piece: u32, depth: i32): void {
  if (shape.holdsShapes) shape.piece(piece).holderDepth = max(shape.piece(piece).holderDepth, depth + 1);
  if (saves) onReference(piece);
  else if (tellsHost)
    onReference(shape.holdsShapes ? u32(shape.piece(piece).rootSlot) : shape.triangleIndex(piece));
}

function walkBvh(shape: Shape, slot: usize, depth: i32, pendingSize: i32, lo: v128, hi: v128): void {
  const node = load<u32>(slot);
  if (Child.isPending(node)) {
    totals.bytes += f64(LIST_HEADER_BYTES + BOX_BYTES * pendingSize);
    countEnd(shape, true, slot, depth, pendingSize, lo, hi);
    const list = ReferenceList.at(Child.address(node));
    for (let position = 0; saves && position < pendingSize; position++) onReference(list.at(position).index);
  } else if (!Child.isInterior(node)) {
    const size = Leaf.size(node, shape);
    totals.bytes += 4 * size;
    totals.triangleBytes += f64((Leaf.itemBytes(shape) - 4) * size);
    countEnd(shape, false, slot, depth, size, lo, hi);
    if (!tellsHost && !shape.holdsShapes) return;
    for (let position = 0; position < size; position++)
      countReference(shape, Leaf.piece(node, shape, position), depth);
  } else {
    const arity = settings.arity;
    totals.nodes++;
    totals.bytes += f64(Interior.bytes(node, arity));
    shape.interiorCost += share(shape, lo, hi);
    tell(Kind.Interior, slot, depth, Interior.count(node, arity), lo, hi);
    const box = Box.at(Thread.temporary);
    for (let child = 0; child < Interior.count(node, arity); child++) {
      Interior.getBounds(node, child, box, arity);
      const size = arity === 2 ? BinaryNode.of(node).count(child) : 0;
      walkBvh(shape, Interior.slot(node, child, arity), depth + 1, size, box.lo, box.hi);
    }
  }
}

function tellCell(cell: Cell): void {
  const levels = cell.isFinal ? 0 : cell.levels;
  onCell(levels, cell.badSplits, cell.growth);
  for (let axis = 0; axis < cell.savedLists(levels); axis++) {
    const events = cell.events(axis);
    for (let index = 0; index < 2 * cell.count; index++)
      onEvent(Keys.value(events.at(index)), events.item(index));
  }
}

function walkKd(shape: Shape, slot: usize, depth: i32, lo: v128, hi: v128): void {
  const node = KdNode.read(slot);
  totals.bytes += f64(KD_NODE_BYTES);
  if (KdNode.isInterior(node)) {
    const axis = KdNode.axis(node);
    const plane = f32x4.splat(KdNode.plane(node));
    totals.nodes++;
    shape.interiorCost += share(shape, lo, hi);
    tell(Kind.Interior, slot, depth, 2, lo, hi, axis, KdNode.plane(node));
    walkKd(shape, KdNode.below(node), depth + 1, lo, Vec.replace(hi, axis, plane));
    walkKd(shape, KdNode.above(node), depth + 1, Vec.replace(lo, axis, plane), hi);
    return;
  }
  const size = KdNode.count(node);
  countEnd(shape, KdNode.isPending(node), slot, depth, size, lo, hi);
  if (KdNode.isPending(node)) totals.bytes += f64(Cell.bytes(size));
  else if (size > 1) totals.bytes += 4 * size;
  if (KdNode.isPending(node) && saves) tellCell(Cell.at(KdNode.cell(node)));
  if (KdNode.isPending(node) || (!tellsHost && !shape.holdsShapes)) return;
  for (let position = 0; position < size; position++)
    countReference(shape, KdNode.piece(node, position), depth);
}

/** A nested tree is counted once, however many instances share it, but its cost counts for each. */
function walkShape(shape: Shape, stamp: i32): void {
  if (shape.surveyed === stamp) return;
  shape.surveyed = stamp;
  shape.depth = 0;
  shape.interiorCost = shape.leafCost = 0;
  const bounds = shape.bounds;
  if (shape !== Shape.scene) totals.bytes += f64(SHAPE_BYTES);
  if (shape.state !== ShapeState.Refined) {
    totals.unrefinedShapes++;
    tell(Kind.Unrefined, shape.rootSlot, 0, 0, bounds.lo, bounds.hi);
    return;
  }

  if (shape.kind === ShapeKind.Instance) {
    tell(Kind.Instance, shape.rootSlot, 0, 1, bounds.lo, bounds.hi);
    if (tellsHost) onInstance(shape.positions, shape.firstTriangle);
    if (tellsHost && !saves) onReference(u32(shape.piece(0).rootSlot));
  } else {
    if (shape !== Shape.scene) totals.refinedShapes++;
    if (shape.triangles) totals.triangleBytes += f64(TRIANGLE_BYTES) * shape.count;
    totals.pieces += shape.count;
    if (shape.count === 0) countEnd(shape, false, shape.rootSlot, 0, 0, f32x4.splat(0), f32x4.splat(0));
    else if (settings.isKd) walkKd(shape, shape.rootSlot, 0, bounds.lo, bounds.hi);
    else walkBvh(shape, shape.rootSlot, 0, shape.count, bounds.lo, bounds.hi);
  }

  for (let index = 0; shape.pieces && index < shape.count; index++) {
    const piece = shape.piece(index);
    walkShape(piece, stamp);
    const weight = shape.holdsShapes ? share(shape, piece.bounds.lo, piece.bounds.hi) : 1;
    shape.interiorCost += weight * piece.interiorCost;
    shape.leafCost += weight * piece.leafCost;
    shape.depth = max(shape.depth, piece.holderDepth + piece.depth);
  }
}

/** Returns the address of the totals. */
export function survey(tellHost: bool, save: bool): usize {
  const scene = Shape.scene;
  totals = changetype<Totals>(Thread.objectBins);
  memory.fill(changetype<usize>(totals), 0, offsetof<Totals>());
  tellsHost = tellHost;
  saves = save;
  walkShape(scene, scene.surveyed + 1);
  totals.depth = scene.depth;
  totals.interiorCost = scene.interiorCost;
  totals.leafCost = scene.leafCost;
  return changetype<usize>(totals);
}
