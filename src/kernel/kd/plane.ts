/** Sweeps a cell's events for the cheapest plane. */
import { Box } from "../geometry/box";
import { Vec } from "../geometry/vec";
import { settings } from "../settings";
import { splitCost } from "../system/host";
import { Keys } from "../system/keys";
import { Thread } from "../system/layout";
import { Cell, Event } from "./cell";

/**
 * A plane is a cut in a sorted list of events: just before a start, or just after an end. Pieces
 * that start before the cut are below it, and those that end after it are above.
 */
@unmanaged
export class Plane {
  /** Infinity while there is no candidate. */
  cost: f32;
  axis: i32;
  position: f32;
  /** The number of events before the cut. */
  cut: i32;
  belowCount: i32;
  aboveCount: i32;
  /** The cell's count of bad splits, as its children will inherit it. */
  badSplits: i32;

  @inline static begin(cell: Cell): Plane {
    const plane = changetype<Plane>(Thread.objectBins);
    plane.cost = Infinity;
    plane.badSplits = cell.badSplits;
    return plane;
  }

  @inline get exists(): bool {
    return this.cost < Infinity;
  }

  /** Takes the best plane on `axis` if it is cheaper than this one. Four events are priced at a time. */
  search(cell: Cell, axis: i32): void {
    const bounds = cell.bounds;
    const lo = f32x4.splat(bounds.loOn(axis));
    const hi = f32x4.splat(bounds.hiOn(axis));
    // A child's area is that of its cap, plus the girth times its length.
    const second = Vec.rotate(bounds.extent);
    const third = Vec.rotate(second);
    const cap = Vec.spread(f32x4.mul(second, third), axis);
    const girth = Vec.spread(f32x4.add(second, third), axis);
    const zero = i32x4.splat(0);
    const count = i32x4.splat(cell.count);
    const total = i32x4.splat(2 * cell.count);
    // Regular scenes are full of near ties, so costs are rounded in the same steps as pbrt's.
    const faces = f32x4.mul(bounds.extent, second);
    const perArea = f32x4.splat(1 / (Vec.x(faces) + Vec.z(faces) + Vec.y(faces)));
    const nodePrice = f32x4.splat(settings.traversalCost);
    const price = f32x4.splat(settings.intersectionCost);
    const lowPrice = Vec.scale(price, 1 - settings.emptyBonus);
    const allowFaces = i32x4.splat(-i32(settings.clip));

    let indices = i32x4(0, 1, 2, 3);
    let startsBefore = zero;
    let bestCosts = Box.emptyLo;
    let bestIndices = zero;
    let bestBelow = zero;
    const events = changetype<usize>(cell.events(axis));
    const end = events + 16 * cell.count;
    let address = events;
    do {
      const first = v128.load(address);
      const last = v128.load(address, 16);
      const positions = Keys.values(v128.shuffle<i32>(first, last, 1, 3, 5, 7));
      const starts = Event.startsInLanes(v128.shuffle<i32>(first, last, 0, 2, 4, 6));
      let started = i32x4.add(starts, v128.shuffle<i32>(zero, starts, 3, 4, 5, 6));
      started = i32x4.add(i32x4.add(started, v128.shuffle<i32>(zero, started, 2, 3, 4, 5)), startsBefore);
      startsBefore = v128.shuffle<i32>(started, started, 3, 3, 3, 3);
      const below = i32x4.sub(started, starts);
      // The events so far that are not starts are ends.
      const above = i32x4.add(i32x4.add(count, started), v128.not(indices));

      // A plane in a face of the cell is of use only if it cuts off pieces that lie in that face.
      const offLo = v128.or(f32x4.gt(positions, lo), v128.and(allowFaces, i32x4.gt_s(count, above)));
      const offHi = v128.or(f32x4.lt(positions, hi), v128.and(allowFaces, i32x4.gt_s(count, below)));
      const valid = v128.and(v128.and(offLo, offHi), i32x4.gt_s(total, indices));
      const belowShare = f32x4.mul(f32x4.add(cap, f32x4.mul(girth, f32x4.sub(positions, lo))), perArea);
      const aboveShare = f32x4.mul(f32x4.add(cap, f32x4.mul(girth, f32x4.sub(hi, positions))), perArea);
      const tests = f32x4.add(
        f32x4.mul(belowShare, f32x4.convert_i32x4_s(below)),
        f32x4.mul(aboveShare, f32x4.convert_i32x4_s(above)),
      );
      const hasEmptySide = i32x4.eq(i32x4.min_s(below, above), zero);
      let costs = f32x4.add(nodePrice, f32x4.mul(v128.bitselect(lowPrice, price, hasEmptySide), tests));
      costs = v128.or(costs, v128.not(valid));

      const cheaper = f32x4.lt(costs, bestCosts);
      bestCosts = Vec.min(bestCosts, costs);
      bestIndices = v128.bitselect(indices, bestIndices, cheaper);
      bestBelow = v128.bitselect(below, bestBelow, cheaper);
      indices = i32x4.add(indices, i32x4.splat(4));
      address += 32;
    } while (address < end);

    // Of equal planes, the first. The count below a plane never falls along the list.
    const pairs = Vec.min(bestCosts, v128.shuffle<f32>(bestCosts, bestCosts, 1, 0, 3, 2));
    const least = Vec.min(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
    const dearer = f32x4.ne(bestCosts, least);
    const cost = Vec.x(least);
    if (cost < this.cost) {
      this.take(
        cell,
        axis,
        cost,
        leastLane(v128.or(bestIndices, dearer)),
        leastLane(v128.or(bestBelow, dearer)),
      );
    }
  }

  /** As `search`, but the user's function prices each plane that is strictly inside the cell. */
  askHost(cell: Cell, axis: i32): void {
    const bounds = cell.bounds;
    const events = cell.events(axis);
    let below = 0;
    for (let index = 0; index < 2 * cell.count; index++) {
      const position = Keys.value(events.at(index));
      const starts = i32(Event.starts(events.item(index)));
      if (position > bounds.loOn(axis) && position < bounds.hiOn(axis)) {
        const plane = f32x4.splat(position);
        const belowArea = Box.areaOf(bounds.lo, Vec.replace(bounds.hi, axis, plane));
        const aboveArea = Box.areaOf(Vec.replace(bounds.lo, axis, plane), bounds.hi);
        const above = cell.count - (index + 1 - below - starts);
        const cost = splitCost(axis, position, cell.depth, bounds.area, belowArea, below, aboveArea, above);
        if (cost < this.cost) this.take(cell, axis, cost, index, below);
      }
      below += starts;
    }
  }

  @inline private take(cell: Cell, axis: i32, cost: f32, index: i32, belowCount: i32): void {
    const event = cell.events(axis).at(index);
    this.cost = cost;
    this.axis = axis;
    this.position = Keys.value(event);
    this.cut = index + 1 - Event.starts(u32(event));
    this.belowCount = belowCount;
    this.aboveCount = cell.count - (this.cut - belowCount);
  }
}

function leastLane(values: v128): i32 {
  const pairs = i32x4.min_u(values, v128.shuffle<i32>(values, values, 1, 0, 3, 2));
  return i32x4.extract_lane(i32x4.min_u(pairs, v128.shuffle<i32>(pairs, pairs, 2, 3, 0, 1)), 0);
}
