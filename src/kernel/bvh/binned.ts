/** The surface area heuristic, tried at the planes between bins of centroids (Wald 2007). */
import { settings } from "../settings";
import { Leaf } from "./leaf";
import { splitAtMedian } from "./median";
import { ObjectSplit } from "./object-split";
import { ReferenceList } from "./reference";
import { useTopDown } from "./top-down";

export function useBinned(bins: i32): void {
  settings.bins = bins;
  useTopDown(splitByBins);
}

function splitByBins(list: ReferenceList): bool {
  if (list.count === 2 && !settings.customCost) return splitPair(list);
  return takeObjectSplit(list, ObjectSplit.find(list));
}

/** Applies the split, unless a leaf is cheaper. With no split to apply, a large node is halved. */
export function takeObjectSplit(list: ReferenceList, split: ObjectSplit): bool {
  const cost = split.bins.cost;
  const leafWins = settings.customCost
    ? list.count <= settings.maxLeafSize && settings.intersectionCost * f32(list.count) <= cost
    : Leaf.beatsSplit(list.count, list.bounds.area, cost);
  if (leafWins || cost === Infinity) {
    split.discard();
    return splitAtMedian(list);
  }
  split.apply(list);
  return true;
}

/** Two references can be split in only one way, and a third of all nodes hold two. */
function splitPair(list: ReferenceList): bool {
  if (Leaf.beatsSplit(2, list.bounds.area, list.at(0).area + list.at(1).area)) return false;
  list.left = single(list, 0);
  list.right = single(list, 1);
  return true;
}

function single(list: ReferenceList, index: i32): ReferenceList {
  const half = list.child(1);
  half.first.copy(list.at(index));
  half.bounds.copy(half.first);
  return half;
}
