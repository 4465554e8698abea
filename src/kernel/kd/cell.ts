import { Box } from "../geometry/box";
import { settings } from "../settings";
import { Shape } from "../shapes/shape";
import { Keys } from "../system/keys";
import { Thread } from "../system/layout";
import { Heap } from "../system/store";
import { Team } from "../system/team";

/**
 * How events at one position are ordered. pbrt puts all starts before all ends. Wald and Havran put
 * ends first and starts last, with the pieces that lie in the plane between. Starts are odd.
 * Tree files hold these numbers.
 */
enum Rank {
  End = 0,
  FlatStart = 1,
  FlatEnd = 2,
  Start = 3,
}

export const EVENT_BITS = 34;

/** Where a piece's box starts or ends along an axis: a key of the position, then the rank, then the piece. */
export class Event {
  @inline static start(box: Box, axis: i32, piece: u32): u64 {
    return Keys.of(box.loOn(axis), piece | ((Event.isFlat(box, axis) ? Rank.FlatStart : Rank.Start) << 30));
  }
  @inline static end(box: Box, axis: i32, piece: u32): u64 {
    return Keys.of(box.hiOn(axis), piece | ((Event.isFlat(box, axis) ? Rank.FlatEnd : Rank.End) << 30));
  }
  @inline private static isFlat(box: Box, axis: i32): bool {
    return !settings.clip || box.loOn(axis) === box.hiOn(axis);
  }
  /** These take an event's low word. */
  @inline static piece(event: u32): u32 {
    return event & ((1 << 30) - 1);
  }
  /** 1 for a start, 0 for an end. */
  @inline static starts(event: u32): u32 {
    return (event >> 30) & 1;
  }
  @inline static startsInLanes(events: v128): v128 {
    return i32x4.shr_u(i32x4.shl(events, 1), 31);
  }
}

const HEADER_BYTES: usize = 64;
/** Loops write one event past the end of a list, and read up to two. */
const SLACK_BYTES: usize = 16;

/** A kd node that is not built yet. Three sorted lists follow it, each with two events for every piece. */
@unmanaged
export class Cell {
  private lo: v128;
  private hi: v128;
  shape: Shape;
  count: i32;
  depth: i32;
  /** Levels that may still be added below. */
  levels: i32;
  /** Splits above it that cost more than a leaf would have. */
  badSplits: i32;
  /** How many times over its pieces may still be duplicated. */
  growth: f32;
  /** Only a root waits to be sorted, so that a lazy tree starts at no cost. */
  sorted: bool;

  @inline static at(address: usize): Cell {
    return changetype<Cell>(address);
  }
  @inline static bytes(count: i32): usize {
    return HEADER_BYTES + 3 * Cell.listBytes(count);
  }
  @inline private static listBytes(count: i32): usize {
    return 16 * count + SLACK_BYTES;
  }

  /** A cell with room for the events of `count` pieces. */
  static blank(shape: Shape, count: i32, depth: i32): Cell {
    // At least `bytes(count)`, as a product that is checked for overflow.
    const cell = Cell.at(Heap.array(count + 3, 48));
    cell.shape = shape;
    cell.count = count;
    cell.depth = depth;
    cell.sorted = depth > 0;
    return cell;
  }

  static root(shape: Shape): Cell {
    const cell = Cell.blank(shape, shape.count, 0);
    cell.bounds.copy(shape.bounds);
    cell.badSplits = 0;
    const automatic = i32(8.5 + 1.3 * f64(31 - clz(shape.count)));
    cell.levels = settings.maxDepth < 0 ? automatic : settings.maxDepth;
    cell.growth = 1 + settings.duplicationBudget;
    return cell;
  }

  @inline child(count: i32, badSplits: i32, growth: f32): Cell {
    const cell = Cell.at(Heap.allocate(Cell.bytes(count)));
    cell.bounds.copy(this.bounds);
    cell.shape = this.shape;
    cell.count = count;
    cell.depth = this.depth + 1;
    cell.levels = this.levels - 1;
    cell.badSplits = badSplits;
    cell.growth = growth;
    cell.sorted = true;
    return cell;
  }

  @inline get address(): usize {
    return changetype<usize>(this);
  }
  @inline get bounds(): Box {
    return Box.at(this.address);
  }
  /** Whether it must be a leaf, whatever splits it has. A leaf reads only the events of axis 0. */
  @inline get isFinal(): bool {
    return this.count <= settings.maxLeafSize || this.levels === 0;
  }
  /** How many lists a file holds of a cell with these `levels`. A root's follow from its shape. */
  @inline savedLists(levels: i32): i32 {
    return this.depth === 0 ? 0 : levels === 0 ? 1 : 3;
  }
  @inline events(axis: i32): Keys {
    return changetype<Keys>(this.address + HEADER_BYTES + Cell.listBytes(this.count) * axis);
  }
  @inline free(): void {
    Heap.free(this.address);
  }

  /** The only sort of the whole tree. Children inherit the order. */
  sort(): void {
    Team.forEach(sortAxis, this.address, 3);
    this.sorted = true;
  }
}

function sortAxis(address: usize, axis: i32): void {
  const cell = Cell.at(address);
  const events = cell.events(axis);
  const box = Box.at(Thread.temporary);
  for (let piece = 0; piece < cell.count; piece++) {
    cell.shape.boundPiece(piece, box);
    events.put(2 * piece, Event.start(box, axis, piece));
    events.put(2 * piece + 1, Event.end(box, axis, piece));
  }
  events.sort(2 * cell.count, EVENT_BITS);
}
