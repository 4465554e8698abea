/** The linear BVH (Lauterbach et al. 2009): sort by Morton code, and split where the highest bit changes. */
import { BOX_BYTES, Box } from "../geometry/box";
import { settings } from "../settings";
import { Shape } from "../shapes/shape";
import { Keys } from "../system/keys";
import { MAX_DEPTH, Thread } from "../system/layout";
import { Heap } from "../system/store";
import { Team } from "../system/team";
import { finishBvh, nodesAreTemporary } from "./finish";
import { Leaf } from "./leaf";
import { mortonCode, mortonOrder, refineOrder } from "./morton";
import { BinaryNode } from "./node";
import { ReferenceList } from "./reference";

/** Runs of up to this many keys are built whole, by one thread. */
const TASK_KEYS = 4096;

export function useLbvh(): void {
  settings.build = buildLbvh.index;
}

/** A run of keys, and the side of the node that its subtree goes in. */
@unmanaged
class Run {
  list: ReferenceList;
  keys: Keys;
  parent: BinaryNode;
  side: i32;
}

/** How many of the keys go left. */
function findSplit(list: ReferenceList, keys: Keys, count: i32): i32 {
  if (mortonCode(keys.at(0)) === mortonCode(keys.at(count - 1))) refineOrder(list, keys, count);
  const differing = mortonCode(keys.at(0)) ^ mortonCode(keys.at(count - 1));
  if (differing === 0) return count / 2;

  const bit: u32 = 1 << (31 - clz(differing));
  let last = 0;
  for (let span = count; span > 1; span -= span >> 1) {
    const probe = last + (span >> 1);
    last = select<i32>(last, probe, mortonCode(keys.at(probe)) & bit);
  }
  return last + 1;
}

/** Builds a subtree and sets `bounds` around it. The boxes after `bounds` are scratch. */
function emit(list: ReferenceList, keys: Keys, count: i32, bounds: Box): u32 {
  if (count <= settings.maxLeafSize) {
    const leaf = Leaf.allocate(list.shape, count);
    bounds.clear();
    for (let index = 0; index < count; index++) {
      list.shape.boundPiece(keys.item(index), bounds.following);
      bounds.grow(bounds.following);
      Leaf.put(leaf, list.shape, index, keys.item(index), index === count - 1);
    }
    return leaf;
  }
  const leftCount = findSplit(list, keys, count);
  const node = BinaryNode.create(nodesAreTemporary());
  const rightBounds = bounds.following;
  node.left = emit(list, keys, leftCount, bounds);
  node.right = emit(list, keys.from(leftCount), count - leftCount, rightBounds);
  node.setBounds(bounds, rightBounds);
  bounds.grow(rightBounds);
  return node.word;
}

/** As `ReferenceList.preload`, for a run of keys. */
function preload(shape: Shape, keys: Keys, count: i32): void {
  let bits = 0;
  for (let index = 0; index < count && !shape.holdsShapes; index++)
    bits ^= shape.cornersOf(keys.item(index)).touch();
  store<i32>(Thread.temporary, bits);
}

/** Makes the nodes above the runs, without their boxes, and a task of each run. */
function emitRun(address: usize, count: i32): void {
  const run = changetype<Run>(address);
  if (count <= max(TASK_KEYS, settings.maxLeafSize)) {
    const boxes = Box.at(Heap.array(min(count, MAX_DEPTH) + 2, u32(BOX_BYTES)));
    preload(run.list.shape, run.keys, count);
    store<u32>(run.parent.slot(run.side), emit(run.list, run.keys, count, boxes));
    run.parent.setSideBounds(run.side, boxes);
    Heap.free(changetype<usize>(boxes));
  } else {
    const node = BinaryNode.create(nodesAreTemporary());
    store<u32>(run.parent.slot(run.side), node.word);
    node.leftCount = findSplit(run.list, run.keys, count);
    node.rightCount = count - node.leftCount;
    spawnRun(run.list, run.keys, node, 0);
    spawnRun(run.list, run.keys.from(node.leftCount), node, 1);
  }
  Heap.free(address);
}

function spawnRun(list: ReferenceList, keys: Keys, parent: BinaryNode, side: i32): void {
  const run = changetype<Run>(Heap.allocate(offsetof<Run>()));
  run.list = list;
  run.keys = keys;
  run.parent = parent;
  run.side = side;
  Team.spawn(emitRun, changetype<usize>(run), parent.count(side));
}

/** Gives the nodes above the runs their boxes. */
function fit(parent: BinaryNode, side: i32, scratch: Box): void {
  if (parent.count(side) <= max(TASK_KEYS, settings.maxLeafSize)) return;
  const node = BinaryNode.of(load<u32>(parent.slot(side)));
  fit(node, 0, scratch);
  fit(node, 1, scratch);
  node.getBounds(0, scratch);
  node.getBounds(1, scratch.following);
  scratch.grow(scratch.following);
  parent.setSideBounds(side, scratch);
}

function buildLbvh(shape: Shape): void {
  const list = ReferenceList.of(shape);
  const keys = mortonOrder(list);
  const aboveRoot = BinaryNode.create(true);
  aboveRoot.leftCount = list.count;
  spawnRun(list, keys, aboveRoot, 0);
  Team.finish();
  fit(aboveRoot, 0, list.bounds);
  store<u32>(shape.rootSlot, aboveRoot.left);
  Heap.free(aboveRoot.word);
  keys.free();
  list.free();
  finishBvh(shape);
}
