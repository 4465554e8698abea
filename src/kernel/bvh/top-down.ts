/**
 * The driver of every top-down BVH builder. A builder only chooses splits. The eager build and a
 * ray that meets a pending node take the same step, so a lazy tree grows into the eager one.
 */
import { settings } from "../settings";
import { Shape } from "../shapes/shape";
import { Claim } from "../system/claim";
import { Shared, Team } from "../system/team";
import { finishBvh, nodesAreTemporary } from "./finish";
import { Leaf } from "./leaf";
import { splitAtMedian } from "./median";
import { BinaryNode, Child } from "./node";
import { ReferenceList } from "./reference";

/** Sets `list.left` and `list.right` and returns true, or returns false for a leaf. It leaves the references as they are. */
export type Splitter = (list: ReferenceList) => bool;

/** From this depth on, nodes are halved, so that no scene gives a tree too deep to traverse. */
const HALVING_DEPTH = 128;
const PRELOAD_REFERENCES = 256;

export function useTopDown(splitter: Splitter): void {
  settings.build = buildTopDown.index;
  settings.split = splitter.index;
}

/** Makes a leaf of the list, or a node with two pending children. */
function step(list: ReferenceList): u32 {
  const splits =
    list.count > 1 &&
    (list.depth < HALVING_DEPTH ? call_indirect<bool>(settings.split, list) : splitAtMedian(list));
  if (!splits) return Leaf.of(list.shape, list.first, list.count);

  const node = BinaryNode.create(nodesAreTemporary());
  node.setBounds(list.left.bounds, list.right.bounds);
  node.left = Child.pending(list.left.address);
  node.right = Child.pending(list.right.address);
  node.leftCount = list.left.count;
  node.rightCount = list.right.count;
  return node.word;
}

/** Takes the step for the node in `slot`, if it is pending, and returns the node. */
export function buildPending(slot: usize): u32 {
  const child = load<u32>(slot);
  if (!Child.isPending(child)) return child;
  const list = ReferenceList.at(Child.address(child));
  if (!list.preloaded && list.count <= PRELOAD_REFERENCES) list.preload();
  const built = step(list);
  store<u32>(slot, built);
  list.free();
  return built;
}

/** Builds what is pending in `levels` levels, from the node in `slot` down. */
export function growBvh(slot: usize, levels: i32): void {
  if (levels === 0) return;
  const child = buildPending(slot);
  if (!Child.isInterior(child)) return;

  const node = BinaryNode.of(child);
  for (let side = 0; side < 2; side++) {
    if (Team.shares(node.count(side))) Team.spawn(growBvh, node.slot(side), levels - 1);
    else growBvh(node.slot(side), levels - 1);
  }
}

/** For a ray that has found `child` pending in `slot`. Returns whether this thread built it. */
export function expandBvhNode(slot: usize, child: u32): bool {
  if (!Claim.take<u32>(slot, child, Child.BUSY)) return false;
  const list = ReferenceList.at(Child.address(child));
  Shared.at(slot).value = step(list);
  Claim.settle();
  list.free();
  return true;
}

function buildTopDown(shape: Shape): void {
  const list = ReferenceList.of(shape);
  list.budget = i32(min<f64>(f64(settings.duplicationBudget) * shape.count, f64(1 << 26)));
  store<u32>(shape.rootSlot, Child.pending(list.address));
  // Widening builds pending nodes as it meets them, while they are in the cache.
  const widensAtOnce = settings.arity > 2 && !settings.optimize && !settings.customCost;
  if (!widensAtOnce) Team.spawn(growBvh, shape.rootSlot, settings.lazyDepth);
  // The host runs the tasks of a build that calls it, and then `finishScene`.
  if (settings.customCost) return;
  Team.finish();
  finishBvh(shape);
}
