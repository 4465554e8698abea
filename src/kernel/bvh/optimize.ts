/**
 * Reinsertion (Bittner, Hapala and Havran 2013), with the search of Meister and Bittner (2018):
 * move a subtree to wherever that shrinks the sum of the nodes' areas most.
 */
import { Box } from "../geometry/box";
import { Vec } from "../geometry/vec";
import { settings } from "../settings";
import { Shape } from "../shapes/shape";
import { Keys } from "../system/keys";
import { MAX_DEPTH, Thread } from "../system/layout";
import { Heap } from "../system/store";
import { Team } from "../system/team";
import { Draft } from "./draft";
import { BinaryNode, Child } from "./node";

const MAX_PASSES = 12;
/** A pass that saves less than this share of the area is the last. */
const LEAST_PROGRESS = 0.001;
/** Nodes that one search may look at. Only heaps of overlapping boxes need more. */
const SEARCH_LIMIT = 1024;
const CHUNK_NODES = 1024;

/** The best move found for one node. */
@unmanaged
class Move {
  node: Draft;
  target: Draft;
  gain: f32;
  effort: i32;

  static search(node: Draft): Move {
    const move = changetype<Move>(Thread.temporary);
    move.node = node;
    move.target = Draft.none;
    move.effort = 0;
    if (node.isRoot) return move;

    // A gain within rounding error of zero is not worth a move.
    move.gain = node.parent.area * 1e-5;
    // Climb from the parent. `saved` is the area that taking the node out frees below `above`.
    let saved = node.parent.area;
    let lo = node.sibling.lo;
    let hi = node.sibling.hi;
    move.explore(node.sibling, saved);
    for (let above = node.parent; !above.isRoot; above = above.parent) {
      if (above !== node.parent) saved += above.area - Box.areaOf(lo, hi);
      move.explore(above.sibling, saved);
      lo = Vec.min(lo, above.sibling.lo);
      hi = Vec.max(hi, above.sibling.hi);
    }
    return move;
  }

  /** Tries `target` and the nodes below it as the new sibling, while a better gain is possible. */
  private explore(target: Draft, saved: f32): void {
    if (!(saved - this.node.area > this.gain) || this.effort++ > SEARCH_LIMIT) return;
    const gain = saved - target.areaWith(this.node);
    if (gain > this.gain) {
      this.gain = gain;
      this.target = target;
    }
    if (target.isLeaf) return;
    this.explore(target.left, gain + target.area);
    this.explore(target.right, gain + target.area);
  }

  @inline get exists(): bool {
    return this.target !== Draft.none;
  }

  get keepsDepth(): bool {
    let depth = 1 + max(this.node.height, this.target.height);
    for (let above = this.target; !above.isRoot; above = above.parent) depth++;
    return depth < MAX_DEPTH;
  }

  /** The node's old parent is reused as its new one. */
  apply(): void {
    const parent = this.node.parent;
    const sibling = this.node.sibling;
    replace(parent, sibling);
    refitAbove(sibling);
    replace(this.target, parent);
    parent.join(this.node, this.target);
    refitAbove(parent);
  }
}

function replace(node: Draft, other: Draft): void {
  other.parent = node.parent;
  if (node.isRoot) return;
  if (node.parent.left === node) node.parent.left = other;
  else node.parent.right = other;
}

function refitAbove(node: Draft): void {
  for (let above = node.parent; above !== Draft.none; above = above.parent) above.refit();
}

@unmanaged
class Pass {
  drafts: Draft;
  count: i32;
  /** For each node, a key of the gain that it was seen to offer, negated. */
  offers: Keys;
  /** Nodes with less area are left where they are. */
  leastArea: f32;
}

function collectOffers(address: usize, chunk: i32): void {
  const pass = changetype<Pass>(address);
  for (let index = chunk * CHUNK_NODES; index < min((chunk + 1) * CHUNK_NODES, pass.count); index++) {
    const node = pass.drafts.plus(index);
    let gain: f32 = 0;
    if (!node.isRoot && node.parent.area >= pass.leastArea) {
      const move = Move.search(node);
      if (move.exists) gain = move.gain;
    }
    pass.offers.put(index, Keys.of(-gain, index));
  }
}

/** All threads search the unchanged tree. Then the promising nodes move one by one, each searched afresh. */
function runPass(pass: Pass): f64 {
  Team.forEach(collectOffers, changetype<usize>(pass), (pass.count + CHUNK_NODES - 1) / CHUNK_NODES);
  let offers = 0;
  for (let index = 0; index < pass.count; index++) {
    if (Keys.value(pass.offers.at(index)) < 0) pass.offers.put(offers++, pass.offers.at(index));
  }
  pass.offers.sort(offers, 32);
  let gain: f64 = 0;
  for (let index = 0; index < offers; index++) {
    Team.check();
    const move = Move.search(pass.drafts.plus(pass.offers.item(index)));
    if (!move.exists || !move.keepsDepth) continue;
    gain += move.gain;
    move.apply();
  }
  return gain;
}

function countNodes(child: u32): i32 {
  if (!Child.isInterior(child)) return 1;
  return 1 + countNodes(BinaryNode.of(child).left) + countNodes(BinaryNode.of(child).right);
}

/** Moves a subtree into drafts, in depth-first order, and frees its nodes. Its leaves stay as they are. */
function unpack(pass: Pass, child: u32, bounds: Box): Draft {
  const draft = pass.drafts.plus(pass.count++);
  draft.makeLeaf(bounds, child);
  if (!Child.isInterior(child)) return draft;
  Team.check();
  const node = BinaryNode.of(child);
  node.getBounds(0, draft);
  const left = unpack(pass, node.left, draft);
  node.getBounds(1, draft);
  draft.join(left, unpack(pass, node.right, draft));
  Heap.free(child);
  return draft;
}

function pack(draft: Draft): u32 {
  if (draft.isLeaf) return draft.item;
  Team.check();
  const node = BinaryNode.create(settings.arity > 2);
  node.setBounds(draft.left, draft.right);
  node.left = pack(draft.left);
  node.right = pack(draft.right);
  return node.word;
}

export function optimize(shape: Shape): void {
  const child = load<u32>(shape.rootSlot);
  const pass = changetype<Pass>(Heap.allocate(offsetof<Pass>()));
  pass.drafts = Draft.allocate(countNodes(child));
  pass.count = 0;
  let root = unpack(pass, child, shape.bounds);
  pass.offers = Keys.allocate(pass.count);

  let area: f64 = 0;
  for (let index = 0; index < pass.count; index++) area += pass.drafts.plus(index).area;
  // Together, nodes below a tenth of the mean area cannot hold much of the cost.
  pass.leastArea = f32((0.1 * area) / pass.count);
  for (let passes = 0; passes < MAX_PASSES; passes++) {
    if (!(runPass(pass) > LEAST_PROGRESS * area)) break;
  }

  while (!root.isRoot) root = root.parent;
  store<u32>(shape.rootSlot, pack(root));
  pass.offers.free();
  Heap.free(changetype<usize>(pass.drafts));
  Heap.free(changetype<usize>(pass));
}
