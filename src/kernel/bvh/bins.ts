/** Equal bins along all three axes, and the sweep that prices the planes between them (Wald 2007). */
import { Box } from "../geometry/box";
import { Vec } from "../geometry/vec";
import { splitCost } from "../system/host";
import { Reference, ReferenceList } from "./reference";

/** Read as a float, this is normal, and above the zero that a reference has in that lane. */
const NO_CENTROIDS = 0x3800_0000;
const SPARE_LANE: usize = 28;

const MAX_BINS = 256;
export const BIN_BYTES: usize = 64;
const HEADER_BYTES: usize = 128;
/** The odd extra keeps the three axes out of each other's cache sets. */
const AXIS_BYTES: usize = BIN_BYTES * (MAX_BINS + 21);
export const BINS_BYTES: usize = HEADER_BYTES + 3 * AXIS_BYTES;

@unmanaged
export class Bin extends Box {
  /** References that start and that end in this bin, when they are chopped. */
  entries: i32;
  exits: i32;
  /** The sweep's note of what lies to the right, on all three axes. */
  note: v128;

  /** References binned here by centroid. The count rides in the spare lane of `hi`, which spares a store. */
  @inline get centroids(): i32 {
    return load<i32>(changetype<usize>(this), SPARE_LANE) - NO_CENTROIDS;
  }
  set centroids(count: i32) {
    store<i32>(changetype<usize>(this), NO_CENTROIDS + count, SPARE_LANE);
  }
  @inline get next(): Bin {
    return changetype<Bin>(changetype<usize>(this) + BIN_BYTES);
  }
}

@unmanaged
export class Bins {
  origin: v128;
  scale: v128;
  count: i32;
  /** The cheapest plane: its cost (Infinity if there is none), its axis and the first bin to its right. */
  cost: f32;
  axis: i32;
  plane: i32;

  @inline static at(address: usize): Bins {
    return changetype<Bins>(address);
  }
  @inline bin(axis: i32, index: i32): Bin {
    return this.binAt(axis, BIN_BYTES * index);
  }
  @inline binAt(axis: i32, offset: usize): Bin {
    return changetype<Bin>(changetype<usize>(this) + HEADER_BYTES + AXIS_BYTES * axis + offset);
  }

  /** Spreads `count` empty bins over a box. Its far faces fall just inside the last bin. */
  @inline reset(range: Box, count: i32): void {
    this.origin = range.lo;
    this.scale = f32x4.div(f32x4.splat(f32(count) - 0.02), range.extent);
    this.count = count;
    do {
      Bins.empty(this.bin(0, --count));
      Bins.empty(this.bin(1, count));
      Bins.empty(this.bin(2, count));
    } while (count > 0);
  }

  @inline private static empty(bin: Bin): void {
    bin.set(Box.emptyLo, i32x4.replace_lane(Box.emptyHi, 3, NO_CENTROIDS));
    bin.entries = bin.exits = 0;
  }

  /**
   * The bin of a point on each axis, as an offset for `binAt`. Adding 2^17 leaves the bin's number
   * in the float's bits, with six bits of fraction below it. On an axis with no extent, the sum is
   * NaN or infinite, and those bits give bin 0.
   */
  @inline static offsets(point: v128, origin: v128, scale: v128): v128 {
    const position = f32x4.mul(f32x4.sub(point, origin), scale);
    return v128.and(
      f32x4.add(position, f32x4.splat(f32(1 << 17))),
      i32x4.splat((MAX_BINS - 1) * i32(BIN_BYTES)),
    );
  }

  @inline offsetsOf(point: v128): v128 {
    return Bins.offsets(point, this.origin, this.scale);
  }

  /** The coordinate of the plane to the left of a bin. */
  @inline position(axis: i32, plane: i32): f32 {
    return Vec.get(this.origin, axis) + f32(plane) / Vec.get(this.scale, axis);
  }

  /**
   * Neighbours in a list tend to share a bin, where each would wait for the other's store. So the
   * two halves of the list take turns, and each finds its next bins a step ahead.
   */
  addByCentroid(first: Reference, end: Reference): void {
    const origin = this.origin;
    const scale = this.scale;
    const half = first.distanceTo(end) >> 1;
    if (first.distanceTo(end) & 1)
      this.addOne(end.plus(-1), Bins.offsets(end.plus(-1).centroid, origin, scale));
    if (half === 0) return;
    const middle = first.plus(half);
    let offsets = Bins.offsets(first.centroid, origin, scale);
    let otherOffsets = Bins.offsets(middle.centroid, origin, scale);
    do {
      const next = Bins.offsets(first.next.centroid, origin, scale);
      const otherNext = Bins.offsets(first.plus(half).next.centroid, origin, scale);
      this.addOne(first, offsets);
      this.addOne(first.plus(half), otherOffsets);
      offsets = next;
      otherOffsets = otherNext;
      first = first.next;
    } while (first !== middle);
  }

  @inline private addOne(reference: Reference, offsets: v128): void {
    const lo = reference.lo;
    const hi = reference.hi;
    Bins.add(this.binAt(0, i32x4.extract_lane(offsets, 0)), lo, hi);
    Bins.add(this.binAt(1, i32x4.extract_lane(offsets, 1)), lo, hi);
    Bins.add(this.binAt(2, i32x4.extract_lane(offsets, 2)), lo, hi);
  }

  @inline private static add(bin: Bin, lo: v128, hi: v128): void {
    bin.set(Vec.min(bin.lo, lo), i32x4.add(Vec.max(bin.hi, hi), i32x4(0, 0, 0, 1)));
  }

  merge(other: Bins): void {
    for (let axis = 0; axis < 3; axis++) {
      for (let index = 0; index < this.count; index++) {
        const bin = this.bin(axis, index);
        const count = bin.centroids + other.bin(axis, index).centroids;
        bin.grow(other.bin(axis, index));
        bin.centroids = count;
      }
    }
  }

  /** Sets `box` around the bins from `first` up to `end` on the chosen axis, and counts their centroids. */
  @inline gather(first: i32, end: i32, box: Box): i32 {
    let lo = Box.emptyLo;
    let hi = Box.emptyHi;
    let count = 0;
    const stop = this.bin(this.axis, end);
    for (let bin = this.bin(this.axis, first); bin !== stop; bin = bin.next) {
      lo = Vec.min(lo, bin.lo);
      hi = Vec.max(hi, bin.hi);
      count += bin.centroids;
    }
    box.set(lo, hi);
    return count;
  }

  /**
   * Finds the cheapest plane, with the three axes side by side in the lanes of one vector. An empty
   * side has infinite area and no references, and the NaN that this gives is never the cheapest.
   * A `spatial` plane must also keep within the list's budget.
   */
  @inline choosePlane(list: ReferenceList, spatial: bool): void {
    this.sweep(list, -1, spatial);
    this.sweep(list, 1, spatial);
  }

  @inline private sweep(list: ReferenceList, direction: i32, spatial: bool): void {
    let loX = Box.emptyLo;
    let loY = loX;
    let loZ = loX;
    let hiX = Box.emptyHi;
    let hiY = hiX;
    let hiZ = hiX;
    let counts = i32x4.splat(0);
    let bestCosts = Box.emptyLo;
    let bestPlanes = i32x4.splat(0);
    const end = direction < 0 ? 0 : this.count - 1;
    let index = direction < 0 ? this.count - 1 : 0;
    do {
      const x = this.bin(0, index);
      const y = this.bin(1, index);
      const z = this.bin(2, index);
      loX = Vec.min(loX, x.lo);
      hiX = Vec.max(hiX, x.hi);
      loY = Vec.min(loY, y.lo);
      hiY = Vec.max(hiY, y.hi);
      loZ = Vec.min(loZ, z.lo);
      hiZ = Vec.max(hiZ, z.hi);
      const areas = Box.areas(f32x4.sub(hiX, loX), f32x4.sub(hiY, loY), f32x4.sub(hiZ, loZ));
      counts = i32x4.add(counts, spatial ? Bins.tallies(x, y, z, direction < 0) : Bins.centroids(x, y, z));
      if (direction < 0) {
        x.note = areas;
        y.note = counts;
        continue;
      }

      const rightCounts = y.next.note;
      const left = f32x4.mul(areas, f32x4.convert_i32x4_s(counts));
      let costs = f32x4.add(left, f32x4.mul(x.next.note, f32x4.convert_i32x4_s(rightCounts)));
      if (spatial)
        costs = v128.or(
          costs,
          i32x4.gt_s(i32x4.add(counts, rightCounts), i32x4.splat(list.count + list.budget)),
        );
      z.note = areas;
      bestPlanes = v128.bitselect(i32x4.splat(index + 1), bestPlanes, f32x4.lt(costs, bestCosts));
      bestCosts = Vec.min(bestCosts, costs);
    } while ((index += direction) !== end);
    if (direction < 0) return;

    this.axis = Vec.largestAxis(f32x4.neg(bestCosts));
    this.cost = Vec.get(bestCosts, this.axis);
    this.plane = reinterpret<i32>(Vec.get(bestPlanes, this.axis));
  }

  @inline private static centroids(x: Bin, y: Bin, z: Bin): v128 {
    const lanes = v128.shuffle<i32>(v128.shuffle<i32>(x.hi, y.hi, 2, 6, 3, 7), z.hi, 2, 3, 7, 7);
    return i32x4.sub(lanes, i32x4.splat(NO_CENTROIDS));
  }

  @inline private static tallies(x: Bin, y: Bin, z: Bin, exits: bool): v128 {
    const field = exits ? offsetof<Bin>("exits") : offsetof<Bin>("entries");
    const first = v128.load32_zero(changetype<usize>(x) + field);
    return v128.load32_lane(
      changetype<usize>(z) + field,
      v128.load32_lane(changetype<usize>(y) + field, first, 1),
      2,
    );
  }

  /** After `choosePlane`: lets the user's function price the planes that the sweep has measured. */
  askHost(list: ReferenceList): void {
    this.cost = Infinity;
    for (let axis = 0; axis < 3; axis++) {
      for (let plane = 1; plane < this.count; plane++) {
        const rightCount = reinterpret<i32>(Vec.get(this.bin(1, plane).note, axis));
        if (rightCount === 0 || this.bin(axis, plane - 1).centroids === 0) continue;
        const cost = splitCost(
          axis,
          this.position(axis, plane) / 2,
          list.depth,
          list.bounds.area,
          Vec.get(this.bin(2, plane - 1).note, axis),
          list.count - rightCount,
          Vec.get(this.bin(0, plane).note, axis),
          rightCount,
        );
        if (cost >= this.cost) continue;
        this.cost = cost;
        this.axis = axis;
        this.plane = plane;
      }
    }
  }
}
