/** Prices every split between neighbours in centroid order, on all three axes (MacDonald and Booth 1990). */
import { Box } from "../geometry/box";
import { Vec } from "../geometry/vec";
import { Keys } from "../system/keys";
import { List } from "../system/list";
import { Leaf } from "./leaf";
import { sortAlong, splitAtMedian, splitInOrder } from "./median";
import { ReferenceList } from "./reference";
import { useTopDown } from "./top-down";

export function useFullSweep(): void {
  useTopDown(splitBySweep);
}

function splitBySweep(list: ReferenceList): bool {
  const count = list.count;
  const rightCosts = List.allocate<f32>(count);
  let bestCost: f32 = Infinity;
  let bestLeftCount = 0;
  let bestOrder = changetype<Keys>(0);

  for (let axis = 0; axis < 3; axis++) {
    const order = sortAlong(list, axis);
    let lo = Box.emptyLo;
    let hi = Box.emptyHi;
    for (let index = count - 1; index > 0; index--) {
      lo = Vec.min(lo, list.at(order.item(index)).lo);
      hi = Vec.max(hi, list.at(order.item(index)).hi);
      rightCosts.put(index, Box.areaOf(lo, hi) * f32(count - index));
    }

    let improved = false;
    lo = Box.emptyLo;
    hi = Box.emptyHi;
    for (let leftCount = 1; leftCount < count; leftCount++) {
      lo = Vec.min(lo, list.at(order.item(leftCount - 1)).lo);
      hi = Vec.max(hi, list.at(order.item(leftCount - 1)).hi);
      const cost = Box.areaOf(lo, hi) * f32(leftCount) + rightCosts.at(leftCount);
      // Of equal splits, the more even one keeps the tree shallow.
      if (
        cost < bestCost ||
        (cost === bestCost && abs(2 * leftCount - count) < abs(2 * bestLeftCount - count))
      ) {
        bestCost = cost;
        bestLeftCount = leftCount;
        improved = true;
      }
    }
    const loser = improved ? bestOrder : order;
    if (changetype<usize>(loser)) loser.free();
    if (improved) bestOrder = order;
  }
  rightCosts.free();

  if (bestLeftCount === 0) return splitAtMedian(list);
  const splits = !Leaf.beatsSplit(count, list.bounds.area, bestCost);
  if (splits) splitInOrder(list, bestOrder, bestLeftCount);
  bestOrder.free();
  return splits;
}
