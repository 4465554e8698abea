/** The split BVH of Stich, Friedrich and Dietrich (2009): object splits, and planes that cut triangles. */
import { Box } from "../geometry/box";
import { Slicer } from "../geometry/slicer";
import { settings } from "../settings";
import { Thread } from "../system/layout";
import { takeObjectSplit } from "./binned";
import { Bins } from "./bins";
import { chopIntoBins } from "./chop";
import { Leaf } from "./leaf";
import { ObjectSplit } from "./object-split";
import { ReferenceList } from "./reference";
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
  const mayCut = list.budget > 0 && !list.shape.holdsShapes && isLarge(list.bounds, list);
  if (mayCut && overlapsMuch(list, object.bins)) {
    const bins = chopIntoBins(list);
    const wins = bins.cost < object.bins.cost && !Leaf.beatsSplit(list.count, list.bounds.area, bins.cost);
    splits = wins && splitAtPlane(list, bins);
  }
  if (splits) object.discard();
  else splits = takeObjectSplit(list, object);
  if (splits && mayCut) shareBudget(list);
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
  return !overlap.isEmpty && isLarge(overlap, list);
}

function isLarge(box: Box, list: ReferenceList): bool {
  return box.area > settings.alpha * list.shape.bounds.area;
}

/**
 * What is left of the budget goes to the children, so the part of a scene that is built first
 * cannot use it all. A child's share follows the areas of its references' boxes, which is what cuts can shrink.
 */
function shareBudget(list: ReferenceList): void {
  const left = list.left;
  const right = list.right;
  const budget = list.budget - (left.count + right.count - list.count);
  const leftNeed = totalArea(left);
  const share = leftNeed / (leftNeed + totalArea(right));
  left.budget = share >= 0 ? i32(nearest(share * budget)) : budget / 2;
  right.budget = budget - left.budget;
}

function totalArea(list: ReferenceList): f64 {
  const end = list.end;
  let sum: f64 = 0;
  for (let reference = list.first; reference !== end; reference = reference.next) sum += reference.area;
  return sum;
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
