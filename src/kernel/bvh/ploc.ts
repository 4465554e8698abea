/**
 * Parallel locally-ordered clustering (Meister and Bittner 2018). Clusters lie in Morton order, and
 * in each round, any two that are each other's nearest neighbour merge.
 */
import { BOX_BYTES, Box } from "../geometry/box";
import { Vec } from "../geometry/vec";
import { settings } from "../settings";
import { Shape } from "../shapes/shape";
import { Keys } from "../system/keys";
import { MAX_DEPTH } from "../system/layout";
import { List } from "../system/list";
import { Heap } from "../system/store";
import { Team } from "../system/team";
import { Draft } from "./draft";
import { finishBvh, nodesAreTemporary } from "./finish";
import { Leaf } from "./leaf";
import { mortonCode, mortonOrder, refineOrder } from "./morton";
import { BinaryNode } from "./node";
import { Reference, ReferenceList } from "./reference";

const CHUNK_CLUSTERS = 4096;

export function usePloc(searchRadius: i32): void {
  settings.searchRadius = searchRadius;
  settings.build = buildPloc.index;
}

/** The clusters of one round. A cluster is a reference whose index is that of its draft node. */
@unmanaged
class Round {
  clusters: Reference;
  count: i32;
  /** For each cluster, the position of its nearest neighbour. */
  neighbours: List<i32>;
  drafts: Draft;
  draftCount: i32;
}

/**
 * Orders the pairs that a cluster can form: by area, then nearness in the order, then pairs that
 * start at an even place. Both members rank a pair alike, and equal boxes still pair off.
 */
function rank(area: f32, first: i32, distance: i32): u64 {
  return (u64(reinterpret<u32>(abs(area))) << 32) | u32((distance << 2) | ((first & 1) << 1));
}

/** Each pair is measured once, and offered to both of its members. */
function findNeighbours(address: usize, chunk: i32): void {
  const round = changetype<Round>(address);
  const radius = settings.searchRadius;
  const start = chunk * CHUNK_CLUSTERS;
  const end = min(start + CHUNK_CLUSTERS, round.count);
  const from = max(start - radius, 0);
  const best = Keys.allocate(end - from + radius);
  memory.fill(changetype<usize>(best), 0xff, 8 * (end - from + radius));
  for (let index = from; index < end; index++) {
    const lo = round.clusters.plus(index).lo;
    const hi = round.clusters.plus(index).hi;
    const ranks = best.from(index - from);
    let nearest = ranks.at(0);
    const reach = min(radius, round.count - 1 - index);
    for (let distance = 1; distance <= reach; distance++) {
      const other = round.clusters.plus(index + distance);
      const pair = rank(Box.areaOf(Vec.min(lo, other.lo), Vec.max(hi, other.hi)), index, distance);
      // The lowest bit says whether the neighbour lies ahead.
      nearest = min(nearest, pair | 1);
      ranks.put(distance, min(ranks.at(distance), pair));
    }
    const distance = i32(u32(nearest) >> 2);
    if (index >= start) round.neighbours.put(index, nearest & 1 ? index + distance : index - distance);
  }
  best.free();
}

/** Prices the merged subtree as it is and as one leaf, and keeps the cheaper. */
function join(node: Draft, left: Draft, right: Draft): void {
  node.join(left, right);
  node.parent = Draft.none;
  node.count = left.count + right.count;
  node.cost = settings.traversalCost * node.area + left.cost + right.cost;
  const leafCost = settings.intersectionCost * node.area * f32(node.count);
  node.item = u32(node.count <= settings.maxLeafSize && leafCost <= node.cost);
  if (node.item) node.cost = leafCost;
}

function mergePairs(round: Round): void {
  let kept = 0;
  for (let index = 0; index < round.count; index++) {
    const cluster = round.clusters.plus(index);
    const other = round.neighbours.at(index);
    if (round.neighbours.at(other) !== index || other === index) round.clusters.plus(kept++).copy(cluster);
    else if (index < other) {
      const node = round.drafts.plus(round.draftCount);
      join(node, round.drafts.plus(cluster.index), round.drafts.plus(round.clusters.plus(other).index));
      round.clusters.plus(kept++).assign(node.lo, node.hi, round.draftCount++);
    }
  }
  round.count = kept;
}

/** Puts the pieces below `node` in a leaf, from `position` on. */
function fill(leaf: u32, shape: Shape, node: Draft, position: i32, size: i32): void {
  if (node.isLeaf) {
    Leaf.put(leaf, shape, position, node.item, position === size - 1);
    return;
  }
  fill(leaf, shape, node.left, position, size);
  fill(leaf, shape, node.right, position + node.left.count, size);
}

function emit(shape: Shape, draft: Draft): u32 {
  if (draft.isLeaf || draft.item) {
    const leaf = Leaf.allocate(shape, draft.count);
    fill(leaf, shape, draft, 0, draft.count);
    return leaf;
  }
  Team.check();
  const node = BinaryNode.create(nodesAreTemporary());
  node.setBounds(draft.left, draft.right);
  node.left = emit(shape, draft.left);
  node.right = emit(shape, draft.right);
  return node.word;
}

/** Orders crowded cells in grids of their own, so that neighbours in the order are near in space. */
function refineCrowds(list: ReferenceList, keys: Keys, count: i32): void {
  for (let start = 0, end = 0; start < count; start = end) {
    while (end < count && mortonCode(keys.at(end)) === mortonCode(keys.at(start))) end++;
    if (end - start <= settings.searchRadius || end - start === count) continue;
    refineOrder(list, keys.from(start), end - start);
    refineCrowds(list, keys.from(start), end - start);
  }
}

function firstRound(shape: Shape): Round {
  const list = ReferenceList.of(shape);
  const keys = mortonOrder(list);
  refineCrowds(list, keys, list.count);
  const round = changetype<Round>(Heap.allocate(offsetof<Round>()));
  round.count = round.draftCount = list.count;
  round.drafts = Draft.allocate(2 * list.count);
  for (let index = 0; index < list.count; index++) {
    Team.check();
    const draft = round.drafts.plus(index);
    draft.makeLeaf(list.at(keys.item(index)), keys.item(index));
    draft.count = 1;
    draft.cost = settings.intersectionCost * draft.area;
  }
  keys.free();
  list.free();
  Team.check();
  round.clusters = changetype<Reference>(Heap.array(round.count, u32(BOX_BYTES)));
  round.neighbours = List.allocate<i32>(round.count);
  for (let index = 0; index < round.count; index++) {
    round.clusters.plus(index).assign(round.drafts.plus(index).lo, round.drafts.plus(index).hi, index);
  }
  return round;
}

function buildPloc(shape: Shape): void {
  const round = firstRound(shape);
  // Nested boxes merge one pair a round. Once rounds have cost too much, neighbours simply pair off.
  let allowance = 32 * i64(round.count) + 4096;
  for (let depth = 0; round.count > 1; depth++) {
    Team.check();
    allowance -= round.count;
    if (allowance > 0 && depth < MAX_DEPTH / 2) {
      Team.forEach(
        findNeighbours,
        changetype<usize>(round),
        (round.count + CHUNK_CLUSTERS - 1) / CHUNK_CLUSTERS,
      );
    } else {
      for (let index = 0; index < round.count; index++)
        round.neighbours.put(index, min(index ^ 1, round.count - 1));
    }
    mergePairs(round);
  }
  Heap.free(changetype<usize>(round.clusters));
  round.neighbours.free();
  store<u32>(shape.rootSlot, emit(shape, round.drafts.plus(round.draftCount - 1)));
  Heap.free(changetype<usize>(round.drafts));
  Heap.free(changetype<usize>(round));
  finishBvh(shape);
}
