/** The split BVH of Stich, Friedrich and Dietrich (2009): object splits, and planes that cut triangles. */
import { Box } from "../geometry/box";
import { Slicer } from "../geometry/slicer";
import { Vec } from "../geometry/vec";
import { settings } from "../settings";
import { Thread } from "../system/layout";
import { Team } from "../system/team";
import { takeObjectSplit } from "./binned";
import { BIN_BYTES, Bins } from "./bins";
import { Leaf } from "./leaf";
import { ObjectSplit } from "./object-split";
import { Reference, ReferenceList } from "./reference";
import { useTopDown } from "./top-down";

export function useSbvh(bins: i32, alpha: f32, duplicationBudget: f32): void {
  settings.bins = bins;
  settings.alpha = alpha;
  settings.duplicationBudget = duplicationBudget;
  useTopDown(splitBySpaceOrObject);
}

function temporaryBox(index: i32): Box {
  return Box.at(Thread.temporary + 256 + 32 * index);
}

function splitBySpaceOrObject(list: ReferenceList): bool {
  const object = ObjectSplit.find(list);
  let splits: bool = false;
  if (list.budget > 0 && !list.shape.holdsShapes && overlapsMuch(list, object.bins)) {
    const bins = chopIntoBins(list);
    const wins = bins.cost < object.bins.cost && !Leaf.beatsSplit(list.count, list.bounds.area, bins.cost);
    splits = wins && splitAtPlane(list, bins);
  }
  if (splits) object.discard();
  else splits = takeObjectSplit(list, object);
  if (splits) shareBudget(list);
  return splits;
}

/** Section 4.5: a spatial split is tried only where the object split's children overlap enough. */
function overlapsMuch(list: ReferenceList, bins: Bins): bool {
  const overlap = temporaryBox(0);
  overlap.copy(list.bounds);
  if (bins.cost < Infinity) {
    bins.gather(0, bins.plane, overlap);
    bins.gather(bins.plane, bins.count, temporaryBox(1));
    overlap.intersect(temporaryBox(1));
  }
  return !overlap.isEmpty && overlap.area > settings.alpha * list.shape.bounds.area;
}

/**
 * What is left of the budget goes to the children, so the part of a scene that is built first
 * cannot use it all. A child's share follows its area times its references: what splits can save.
 */
function shareBudget(list: ReferenceList): void {
  const left = list.left;
  const right = list.right;
  const budget = list.budget - (left.count + right.count - list.count);
  const leftNeed = sqrt<f64>(left.bounds.area) * left.count;
  const rightNeed = sqrt<f64>(right.bounds.area) * right.count;
  const share = leftNeed / (leftNeed + rightNeed);
  left.budget = share >= 0 ? i32(nearest(share * budget)) : budget / 2;
  right.budget = budget - left.budget;
}

/** Section 4.2: each reference adds to every bin that it crosses only the part that lies there. */
function chopIntoBins(list: ReferenceList): Bins {
  const bins = Bins.at(Thread.spatialBins);
  bins.reset(list.bounds, min(settings.bins, 4 + list.count));
  for (let reference = list.first; reference !== list.end; reference = reference.next) {
    Team.check();
    const firsts = Bins.offsets(reference.lo, bins.origin, bins.scale);
    const lasts = Bins.offsets(reference.hi, bins.origin, bins.scale);
    Chopper.add(bins, list, reference, 0, i32x4.extract_lane(firsts, 0), i32x4.extract_lane(lasts, 0));
    Chopper.add(bins, list, reference, 1, i32x4.extract_lane(firsts, 1), i32x4.extract_lane(lasts, 1));
    Chopper.add(bins, list, reference, 2, i32x4.extract_lane(firsts, 2), i32x4.extract_lane(lasts, 2));
  }
  bins.choosePlane(list, true);
  return bins;
}

class Chopper {
  @inline static add(
    bins: Bins,
    list: ReferenceList,
    reference: Reference,
    axis: i32,
    first: usize,
    last: usize,
  ): void {
    bins.binAt(axis, first).entries++;
    bins.binAt(axis, last).exits++;
    if (first === last) bins.binAt(axis, first).grow(reference);
    else chop(bins, list, reference, axis, i32(first / BIN_BYTES), i32(last / BIN_BYTES));
  }
}

/** These boxes only price planes, so they need no outward rounding. */
function chop(bins: Bins, list: ReferenceList, reference: Reference, axis: i32, first: i32, last: i32): void {
  const slicer = changetype<Slicer>(Thread.temporary);
  slicer.load(list.shape.cornersOf(reference.index), axis);
  const origin = Vec.get(bins.origin, axis);
  const width: f32 = 1 / Vec.get(bins.scale, axis);
  let lo = slicer.lowest;
  let hi = lo;
  let passedMiddle = false;
  for (let index = first; index <= last; index++) {
    const plane = origin + f32(index + 1) * width;
    const long = index < last ? slicer.onLongEdge(plane) : slicer.highest;
    const short = index < last ? slicer.onShortEdge(plane) : long;
    if (!passedMiddle && (slicer.middleAt <= plane || index === last)) {
      lo = Vec.min(lo, slicer.between);
      hi = Vec.max(hi, slicer.between);
      passedMiddle = true;
    }
    const cutLo = Vec.min(long, short);
    const cutHi = Vec.max(long, short);
    bins
      .bin(axis, index)
      .include(Vec.max(reference.lo, Vec.min(lo, cutLo)), Vec.min(reference.hi, Vec.max(hi, cutHi)));
    lo = cutLo;
    hi = cutHi;
  }
}

function append(list: ReferenceList, box: Box, index: u32): void {
  list.at(list.count++).assign(box.lo, box.hi, index);
}

/** Deals the references to the sides of the chosen plane. Returns false if that does not divide them. */
function splitAtPlane(list: ReferenceList, bins: Bins): bool {
  const axis = bins.axis;
  const plane = bins.position(axis, bins.plane);
  let leftCount = 0;
  let rightCount = 0;
  for (let reference = list.first; reference !== list.end; reference = reference.next) {
    leftCount += i32(reference.loOn(axis) < plane || reference.hiOn(axis) <= plane);
    rightCount += i32(reference.hiOn(axis) > plane);
  }
  if (leftCount + rightCount > list.count + list.budget) return false;

  const left = list.child(leftCount);
  const right = list.child(rightCount);
  left.count = right.count = 0;
  bins.gather(0, bins.plane, left.bounds);
  bins.gather(bins.plane, bins.count, right.bounds);
  const below = temporaryBox(0);
  const above = temporaryBox(1);
  const slicer = changetype<Slicer>(Thread.temporary);
  for (let reference = list.first; reference !== list.end; reference = reference.next) {
    if (reference.hiOn(axis) <= plane) append(left, reference, reference.index);
    else if (reference.loOn(axis) >= plane) append(right, reference, reference.index);
    else {
      // Section 4.4: moving the whole reference to one side may be cheaper than cutting it.
      const leftCost = left.bounds.area * f32(leftCount);
      const rightCost = right.bounds.area * f32(rightCount);
      const allLeft = left.bounds.areaWith(reference) * f32(leftCount) + rightCost - right.bounds.area;
      const allRight = right.bounds.areaWith(reference) * f32(rightCount) + leftCost - left.bounds.area;
      if (min(allLeft, allRight) < leftCost + rightCost) {
        const side = allLeft <= allRight ? left : right;
        append(side, reference, reference.index);
        side.bounds.grow(reference);
        if (side === left) rightCount--;
        else leftCount--;
        continue;
      }
      slicer.load(list.shape.cornersOf(reference.index), axis);
      slicer.cut(plane, axis, reference, below, above);
      if (!below.isEmpty) append(left, below, reference.index);
      if (!above.isEmpty) append(right, above, reference.index);
    }
  }

  if (left.count === 0 || right.count === 0) {
    left.free();
    right.free();
    return false;
  }
  left.measure();
  right.measure();
  list.left = left;
  list.right = right;
  return true;
}
