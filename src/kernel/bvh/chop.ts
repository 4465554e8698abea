/** Chopped binning (Stich, Friedrich and Dietrich 2009, section 4.2), which prices spatial splits. */
import { Slicer } from "../geometry/slicer";
import { Vec } from "../geometry/vec";
import { settings } from "../settings";
import { Thread } from "../system/layout";
import { Team } from "../system/team";
import { BIN_BYTES, Bin, Bins } from "./bins";
import { Reference, ReferenceList } from "./reference";

/** Each reference adds to every bin that it crosses only the part that lies there. */
export function chopIntoBins(list: ReferenceList): Bins {
  const bins = Bins.at(Thread.spatialBins);
  bins.reset(list.bounds, min(settings.bins, 4 + (list.count >> 3)));
  const widths = f32x4.div(f32x4.splat(1), bins.scale);
  let reference = list.first;
  do {
    Team.check();
    const firsts = bins.offsetsOf(reference.lo);
    const lasts = bins.offsetsOf(reference.hi);
    Chopper.add(
      bins,
      list,
      reference,
      0,
      i32x4.extract_lane(firsts, 0),
      i32x4.extract_lane(lasts, 0),
      widths,
    );
    Chopper.add(
      bins,
      list,
      reference,
      1,
      i32x4.extract_lane(firsts, 1),
      i32x4.extract_lane(lasts, 1),
      widths,
    );
    Chopper.add(
      bins,
      list,
      reference,
      2,
      i32x4.extract_lane(firsts, 2),
      i32x4.extract_lane(lasts, 2),
      widths,
    );
    reference = reference.next;
  } while (reference !== list.end);
  bins.choosePlane(list, true);
  return bins;
}

class Chopper {
  /** `first` and `last` are the offsets of the bins where the reference starts and ends on this axis. */
  @inline static add(
    bins: Bins,
    list: ReferenceList,
    reference: Reference,
    axis: i32,
    first: usize,
    last: usize,
    widths: v128,
  ): void {
    let bin = bins.binAt(axis, first);
    const lastBin = bins.binAt(axis, last);
    bin.entries++;
    lastBin.exits++;
    if (first === last) {
      bin.grow(reference);
      return;
    }

    // These boxes only price planes, so they need no outward rounding.
    const slicer = changetype<Slicer>(Thread.temporary);
    slicer.load(list.shape.cornersOf(reference.index), axis);
    const width = Vec.spread(widths, axis);
    const origin = Vec.spread(bins.origin, axis);
    let planeNumber = f32x4.splat(f32(i32(first / BIN_BYTES)));
    let lo = slicer.lowest;
    let hi = lo;
    do {
      planeNumber = f32x4.add(planeNumber, f32x4.splat(1));
      const plane = f32x4.add(origin, f32x4.mul(planeNumber, width));
      const long = slicer.onLongEdge(plane);
      const short = slicer.onShortEdge(plane);
      const cutLo = Vec.min(long, short);
      const cutHi = Vec.max(long, short);
      Chopper.addPart(bin, reference, Vec.min(lo, cutLo), Vec.max(hi, cutHi));
      lo = cutLo;
      hi = cutHi;
      bin = bin.next;
    } while (bin !== lastBin);
    Chopper.addPart(lastBin, reference, Vec.min(lo, slicer.highest), Vec.max(hi, slicer.highest));

    const middle = Vec.min(reference.hi, Vec.max(reference.lo, slicer.between));
    const offset = reinterpret<u32>(Vec.get(bins.offsetsOf(middle), axis));
    Chopper.addPart(bins.binAt(axis, offset), reference, slicer.between, slicer.between);
  }

  @inline private static addPart(bin: Bin, reference: Reference, lo: v128, hi: v128): void {
    bin.include(Vec.max(reference.lo, lo), Vec.min(reference.hi, hi));
  }
}
