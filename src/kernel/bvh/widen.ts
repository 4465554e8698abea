/** Collapses a binary tree into one of arity 4 or 8 (Wald, Benthin and Boulos 2008). */
import { Box } from "../geometry/box";
import { Vec } from "../geometry/vec";
import { settings } from "../settings";
import { Thread } from "../system/layout";
import { Heap } from "../system/store";
import { Team } from "../system/team";
import { BinaryNode, Child, WideNode } from "./node";
import { ReferenceList } from "./reference";
import { buildPending } from "./top-down";

/** Built subtrees this near the root become tasks. */
const SHARED_LEVELS = 4;

const CANDIDATE_BYTES = 48;

/** A child of the wide node in the making. */
@unmanaged
class Candidate extends Box {
  child: u32;
  /** Negative for a leaf, which cannot be opened. */
  priority: f32;
  /** Written only so that a built child is on its way to the cache before it is opened. */
  touched: u32;

  @inline static number(index: i32): Candidate {
    return changetype<Candidate>(Thread.wideChildren + CANDIDATE_BYTES * index);
  }

  @inline get slot(): usize {
    return changetype<usize>(this) + offsetof<Candidate>("child");
  }

  @inline take(node: BinaryNode, side: i32): void {
    node.getBounds(side, this);
    this.child = load<u32>(node.slot(side));
    this.priority = Child.isLeaf(this.child) ? -1 : this.area;
    this.touched = select<BinaryNode>(BinaryNode.of(this.child), node, Child.isInterior(this.child)).touch();
  }
}

/** Replaces the candidate at `index` with its left child, and adds its right child at `count`. */
function open(index: i32, count: i32): void {
  const node = BinaryNode.of(Candidate.number(index).child);
  Candidate.number(index).take(node, 0);
  Candidate.number(count).take(node, 1);
  Heap.free(node.word);
}

export function widen(slot: usize, depth: i32): void {
  const root = buildPending(slot);
  if (Child.isLeaf(root)) return;

  // Rays enter the largest child most often, so opening it saves the most visits.
  Candidate.number(0).child = root;
  let count = 1;
  for (let largest = 0; largest >= 0 && count < settings.arity; largest = largestInterior(count)) {
    if (Child.isLeaf(buildPending(Candidate.number(largest).slot))) Candidate.number(largest).priority = -1;
    else open(largest, count++);
  }

  const word = WideNode.create(count);
  const node = WideNode.of(word);
  for (let index = 0; index < count; index++) {
    node.setBounds(index, Candidate.number(index));
    store<u32>(node.slot(index), Candidate.number(index).child);
  }
  store<u32>(slot, word);
  for (let index = 0; index < count; index++) {
    const child = load<u32>(node.slot(index));
    if (Child.isLeaf(child)) continue;
    const isLarge = Child.isPending(child)
      ? Team.shares(ReferenceList.at(Child.address(child)).count)
      : depth < SHARED_LEVELS;
    if (isLarge) Team.spawn(widen, node.slot(index), depth + 1);
    else widen(node.slot(index), depth + 1);
  }
}

function largestInterior(count: i32): i32 {
  let largest = -1;
  let area: f32 = -1;
  for (let index = 0; index < count; index++) {
    // Which is larger is a toss-up, so this does not branch.
    const priority = Candidate.number(index).priority;
    largest = select<i32>(largest, index, priority <= area);
    area = Vec.x(Vec.max(f32x4.splat(area), f32x4.splat(priority)));
  }
  return largest;
}
