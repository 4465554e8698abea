/**
 * The driver of both kd-tree builders, which only choose planes. The eager build and a ray that
 * meets a pending node take the same step, so a lazy tree grows into the eager one.
 */
import { Box } from "../geometry/box";
import { TRIANGLE_BYTES } from "../geometry/triangle";
import { settings } from "../settings";
import { Shape } from "../shapes/shape";
import { Claim } from "../system/claim";
import { Thread } from "../system/layout";
import { Arena } from "../system/store";
import { Team } from "../system/team";
import { Cell, Event } from "./cell";
import { divide } from "./divide";
import { KdNode } from "./node";
import { Plane } from "./plane";

/** Searches for a plane, and says whether to split there. */
export type Chooser = (cell: Cell, plane: Plane) => bool;

export function useKdDriver(
  chooser: Chooser,
  emptyBonus: f32,
  maxDepth: i32,
  duplicationBudget: f32,
  mailbox: bool,
): void {
  settings.build = buildKd.index;
  settings.split = chooser.index;
  settings.emptyBonus = emptyBonus;
  settings.maxDepth = maxDepth;
  settings.duplicationBudget = duplicationBudget;
  settings.mailbox = mailbox;
}

function makeLeaf(cell: Cell): u64 {
  let leaf = KdNode.leaf(cell.count);
  const events = cell.events(0);
  // Each event's piece is written, but only a start moves on to the next place.
  for (let index = 0, position = 0; position < cell.count; index++) {
    leaf = KdNode.withPiece(leaf, position, Event.piece(events.item(index)));
    position += Event.starts(events.item(index));
  }
  return leaf;
}

/** Makes a leaf of the cell, or a node with two pending children. */
function step(cell: Cell): u64 {
  if (!cell.sorted) cell.sort();
  if (cell.isFinal) return makeLeaf(cell);
  const plane = Plane.begin(cell);
  if (!call_indirect<bool>(settings.split, cell, plane)) return makeLeaf(cell);
  // A fan of long triangles straddles every plane. The budget is what ends its splitting.
  if (f32(plane.belowCount + plane.aboveCount) > cell.growth * f32(cell.count)) return makeLeaf(cell);
  return divide(cell, plane);
}

/** Builds what is pending in `levels` levels, from the node in `slot` down. */
export function growKd(slot: usize, levels: i32): void {
  if (levels === 0) return;
  let node = load<u64>(slot);
  if (!KdNode.isInterior(node) && KdNode.isPending(node)) {
    const cell = Cell.at(KdNode.cell(node));
    node = step(cell);
    store<u64>(slot, node);
    cell.free();
  }
  if (!KdNode.isInterior(node)) return;
  Team.check();
  growChild(KdNode.below(node), levels - 1);
  growChild(KdNode.above(node), levels - 1);
}

function growChild(slot: usize, levels: i32): void {
  const node = load<u64>(slot);
  if (!KdNode.isInterior(node) && Team.shares(4 * KdNode.count(node))) Team.spawn(growKd, slot, levels);
  else growKd(slot, levels);
}

/** For a ray that has found `node` pending in `slot`. Returns whether this thread built it. */
export function expandKdNode(slot: usize, node: u64): bool {
  if (!Claim.take<u64>(slot, node, KdNode.busy(node))) return false;
  const cell = Cell.at(KdNode.cell(node));
  atomic.store<u64>(slot, step(cell));
  Claim.settle();
  cell.free();
  return true;
}

/** Leaves share their triangles, so the shape keeps one array of them. A flattened scene learns its bounds here. */
export function storeTriangles(shape: Shape): void {
  if (shape.holdsShapes) return;
  const box = Box.at(Thread.temporary);
  shape.triangles = Arena.data(TRIANGLE_BYTES * shape.count);
  for (let index = 0; index < shape.count; index++) {
    shape.triangle(index).set(shape.cornersOf(index), index, false);
    shape.cornersOf(index).bound(box);
    shape.bounds.grow(box);
  }
}

function buildKd(shape: Shape): void {
  storeTriangles(shape);
  store<u64>(shape.rootSlot, KdNode.pending(shape.count, Cell.root(shape).address));
  Team.spawn(growKd, shape.rootSlot, settings.lazyDepth);
  // The host runs the tasks of a build that calls it.
  if (!settings.customCost) Team.finish();
}
