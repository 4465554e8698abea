/** Deals a cell's events to its two children, keeping them sorted (Wald and Havran 2006, section 4.3). */
import { Box } from "../geometry/box";
import { clipTriangle } from "../geometry/clip";
import { Vec } from "../geometry/vec";
import { settings } from "../settings";
import { Keys } from "../system/keys";
import { Thread } from "../system/layout";
import { Heap } from "../system/store";
import { Team } from "../system/team";
import { Cell, EVENT_BITS, Event } from "./cell";
import { KD_NODE_BYTES, KdNode } from "./node";
import { Plane } from "./plane";

/** Where a piece goes. A bit is worth the step that it makes the list of its side take. */
const BELOW: u32 = 1;
const ABOVE: u32 = 2;
const BOTH: u32 = BELOW | ABOVE;

/** A byte for each piece of the shape, and one more to write to in vain. */
@unmanaged
class Sides {
  @inline at(piece: u32): u32 {
    return load<u8>(changetype<usize>(this) + piece);
  }
  @inline put(piece: u32, sides: u32): void {
    store<u8>(changetype<usize>(this) + piece, sides);
  }

  static classify(cell: Cell, plane: Plane): Sides {
    const unused = cell.shape.count;
    const sides = changetype<Sides>(Heap.table(unused + 1));
    const events = cell.events(plane.axis);
    const cut = plane.cut;
    const end = 2 * cell.count;
    for (let index = 0; index < cut; index++) {
      const event = events.item(index);
      sides.put(Event.piece(event), BELOW | (Event.starts(event) * ABOVE));
    }
    for (let index = cut; index < end; index++) {
      const event = events.item(index);
      sides.put(select<u32>(Event.piece(event), unused, Event.starts(event)), ABOVE);
    }
    return sides;
  }

  /** Writes each event to both lists, and advances those that it belongs to: no branch to mispredict. */
  @inline deal(events: Keys, count: i32, below: Keys, above: Keys): void {
    const end = events.from(count);
    for (let next = events; next !== end; next = next.from(1)) {
      const event = next.at(0);
      const sides = this.at(Event.piece(u32(event)));
      below.put(0, event);
      above.put(0, event);
      below = below.from(sides & BELOW);
      above = above.from(sides >> 1);
    }
  }
}

/** The pieces that a plane cuts, clipped to the cell on one side of it. */
@unmanaged
class Clippings extends Box {
  capacity: i32;
  count: i32;

  static create(capacity: i32, lo: v128, hi: v128): Clippings {
    const clippings = changetype<Clippings>(Heap.array(capacity + 1, 48));
    clippings.set(lo, hi);
    clippings.capacity = capacity;
    clippings.count = 0;
    return clippings;
  }
  @inline private events(axis: i32): Keys {
    return changetype<Keys>(changetype<usize>(this) + 48 + 16 * this.capacity * axis);
  }

  add(cell: Cell, piece: u32): void {
    const box = Box.at(Thread.temporary);
    if (cell.shape.holdsShapes) {
      cell.shape.boundPiece(piece, box);
      box.intersect(this);
    } else clipTriangle(cell.shape.cornersOf(piece), this, box);
    if (box.isEmpty) return;
    for (let axis = 0; axis < 3; axis++) {
      this.events(axis).put(2 * this.count, Event.start(box, axis, piece));
      this.events(axis).put(2 * this.count + 1, Event.end(box, axis, piece));
    }
    this.count++;
  }

  /** Merges its events, from the back, into those that `child` has been dealt. */
  mergeInto(child: Cell, axis: i32): void {
    const added = this.events(axis);
    added.sort(2 * this.count, EVENT_BITS);
    const events = child.events(axis);
    let dealt = 2 * (child.count - this.count) - 1;
    for (let next = 2 * this.count - 1; next >= 0; next--) {
      const event = added.at(next);
      for (; dealt >= 0 && events.at(dealt) > event; dealt--) events.put(dealt + next + 1, events.at(dealt));
      events.put(dealt + next + 1, event);
    }
  }
}

/** Clips each piece that is on both sides, and takes it off both: its old events are of no more use. */
function clipStraddlers(cell: Cell, plane: Plane, sides: Sides, below: Clippings, above: Clippings): void {
  const events = cell.events(plane.axis);
  for (let index = 0; index < plane.cut; index++) {
    const piece = Event.piece(events.item(index));
    if (sides.at(piece) !== BOTH) continue;
    Team.check();
    sides.put(piece, 0);
    below.add(cell, piece);
    above.add(cell, piece);
  }
}

/** Makes an interior node with two pending children. */
export function divide(cell: Cell, plane: Plane): u64 {
  const sides = Sides.classify(cell, plane);
  const belowHi = Vec.replace(cell.bounds.hi, plane.axis, f32x4.splat(plane.position));
  const aboveLo = Vec.replace(cell.bounds.lo, plane.axis, f32x4.splat(plane.position));
  let belowCount = plane.belowCount;
  let aboveCount = plane.aboveCount;
  const straddlers = belowCount + aboveCount - cell.count;

  const clips = settings.clip && straddlers > 0;
  const belowParts = clips ? Clippings.create(straddlers, cell.bounds.lo, belowHi) : changetype<Clippings>(0);
  const aboveParts = clips ? Clippings.create(straddlers, aboveLo, cell.bounds.hi) : changetype<Clippings>(0);
  if (clips) {
    clipStraddlers(cell, plane, sides, belowParts, aboveParts);
    belowCount -= straddlers - belowParts.count;
    aboveCount -= straddlers - aboveParts.count;
  }

  const growth = (cell.growth * f32(cell.count)) / f32(max(belowCount + aboveCount, cell.count));
  const below = cell.child(belowCount, plane.badSplits, growth);
  const above = cell.child(aboveCount, plane.badSplits, growth);
  below.bounds.hi = belowHi;
  above.bounds.lo = aboveLo;
  const axes = below.isFinal && above.isFinal ? 1 : 3;
  for (let axis = 0; axis < axes; axis++) {
    sides.deal(cell.events(axis), 2 * cell.count, below.events(axis), above.events(axis));
    if (!clips) continue;
    belowParts.mergeInto(below, axis);
    aboveParts.mergeInto(above, axis);
  }
  if (clips) {
    Heap.free(changetype<usize>(belowParts));
    Heap.free(changetype<usize>(aboveParts));
  }

  const children = KdNode.allocateChildren();
  store<u64>(children, KdNode.pending(belowCount, below.address));
  store<u64>(children + KD_NODE_BYTES, KdNode.pending(aboveCount, above.address));
  return KdNode.interior(plane.axis, plane.position, children);
}
