import { Box } from "../geometry/box";
import { Vec } from "../geometry/vec";
import { Heap } from "../system/store";

const DRAFT_BYTES: usize = 64;

/** A node of a binary tree that is still being arranged: it has its own box, and knows its parent. */
@unmanaged
export class Draft extends Box {
  parent: Draft;
  left: Draft;
  right: Draft;
  /** Levels below it: zero for a leaf. */
  height: i32;
  /** What a leaf holds: a piece's index, or a finished leaf's child word. */
  item: u32;
  /** For builders that price subtrees: the pieces below it, and their cost. */
  count: i32;
  cost: f32;

  static allocate(count: i32): Draft {
    return changetype<Draft>(Heap.array(count, u32(DRAFT_BYTES)));
  }
  @inline static get none(): Draft {
    return changetype<Draft>(0);
  }
  @inline plus(count: i32): Draft {
    return changetype<Draft>(changetype<usize>(this) + DRAFT_BYTES * count);
  }
  @inline get isLeaf(): bool {
    return this.height === 0;
  }
  @inline get isRoot(): bool {
    return this.parent === Draft.none;
  }
  @inline get sibling(): Draft {
    return this.parent.left === this ? this.parent.right : this.parent.left;
  }

  @inline makeLeaf(bounds: Box, item: u32): void {
    this.copy(bounds);
    this.parent = Draft.none;
    this.height = 0;
    this.item = item;
  }

  @inline join(left: Draft, right: Draft): void {
    this.left = left;
    this.right = right;
    left.parent = right.parent = changetype<Draft>(this);
    this.refit();
  }

  @inline refit(): void {
    this.set(Vec.min(this.left.lo, this.right.lo), Vec.max(this.left.hi, this.right.hi));
    this.height = 1 + max(this.left.height, this.right.height);
  }
}
