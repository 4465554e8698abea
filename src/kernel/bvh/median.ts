/** Sorts a node's references along their longest axis, and halves them. */
import { Vec } from "../geometry/vec";
import { settings } from "../settings";
import { Keys } from "../system/keys";
import { ReferenceList } from "./reference";
import { useTopDown } from "./top-down";

export function useMedian(): void {
  useTopDown(splitAtMedian);
}

/** Other builders fall back on this where their heuristic sees no split. */
export function splitAtMedian(list: ReferenceList): bool {
  if (list.count <= settings.maxLeafSize) return false;
  const order = sortAlong(list, Vec.largestAxis(list.centroids.extent));
  splitInOrder(list, order, list.count / 2);
  order.free();
  return true;
}

/** The positions of the references in the list, in the order of their centroids. */
export function sortAlong(list: ReferenceList, axis: i32): Keys {
  const order = Keys.allocate(list.count);
  for (let index = 0; index < list.count; index++) {
    order.put(index, Keys.of(Vec.get(list.at(index).centroid, axis), index));
  }
  order.sort(list.count, 32);
  return order;
}

export function splitInOrder(list: ReferenceList, order: Keys, leftCount: i32): void {
  list.left = gather(list, order, leftCount);
  list.right = gather(list, order.from(leftCount), list.count - leftCount);
}

function gather(list: ReferenceList, order: Keys, count: i32): ReferenceList {
  const half = list.child(count);
  for (let index = 0; index < count; index++) half.at(index).copy(list.at(order.item(index)));
  half.measure();
  return half;
}
