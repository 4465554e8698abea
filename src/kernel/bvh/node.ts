import { Box } from "../geometry/box";
import { Vec } from "../geometry/vec";
import { Probe } from "../rays/probe";
import { Ray } from "../rays/ray";
import { Arena, Heap } from "../system/store";

/**
 * The word by which a parent refers to a child: an address, with a tag in its two low bits. The
 * place that holds the word is the child's slot. A pending node is built by rewriting its slot.
 */
export class Child {
  /** A pending node that some thread is building. */
  static readonly BUSY: u32 = 2;

  @inline static leaf(items: usize): u32 {
    return u32(items) | 1;
  }
  @inline static pending(list: usize): u32 {
    return u32(list) | 2;
  }
  @inline static isInterior(child: u32): bool {
    return (child & 3) === 0;
  }
  @inline static isLeaf(child: u32): bool {
    return (child & 1) !== 0;
  }
  @inline static isPending(child: u32): bool {
    return (child & 2) !== 0;
  }
  @inline static address(child: u32): usize {
    return child & ~3;
  }
}

const BINARY_BYTES: usize = 64;

/** Two children in one cache line. The row of each axis is (left lo, right lo, left hi, right hi). */
@unmanaged
export class BinaryNode {
  private x: v128;
  private y: v128;
  private z: v128;
  left: u32;
  right: u32;
  /** References below each child, where a builder or a pending child needs them. */
  leftCount: i32;
  rightCount: i32;

  /** A node that will be rewritten or widened is `temporary`, and whatever does that frees it. */
  @inline static create(temporary: bool): BinaryNode {
    return changetype<BinaryNode>(temporary ? Heap.allocate(BINARY_BYTES) : Arena.node(BINARY_BYTES));
  }
  @inline static of(child: u32): BinaryNode {
    return changetype<BinaryNode>(usize(child));
  }
  @inline get word(): u32 {
    return u32(changetype<usize>(this));
  }
  @inline slot(side: i32): usize {
    return changetype<usize>(this) + offsetof<BinaryNode>("left") + (usize(side) << 2);
  }
  @inline count(side: i32): i32 {
    return side ? this.rightCount : this.leftCount;
  }

  @inline setBounds(left: Box, right: Box): void {
    const lo = v128.shuffle<f32>(left.lo, right.lo, 0, 4, 1, 5);
    const hi = v128.shuffle<f32>(left.hi, right.hi, 0, 4, 1, 5);
    const zLo = v128.shuffle<f32>(left.lo, right.lo, 2, 6, 3, 7);
    const zHi = v128.shuffle<f32>(left.hi, right.hi, 2, 6, 3, 7);
    this.x = v128.shuffle<f32>(lo, hi, 0, 1, 4, 5);
    this.y = v128.shuffle<f32>(lo, hi, 2, 3, 6, 7);
    this.z = v128.shuffle<f32>(zLo, zHi, 0, 1, 4, 5);
  }

  @inline getBounds(side: i32, box: Box): void {
    gatherBox(changetype<usize>(this) + (usize(side) << 2), 16, 8, box);
  }

  @inline setSideBounds(side: i32, box: Box): void {
    scatterBox(changetype<usize>(this) + (usize(side) << 2), 16, 8, box);
  }

  /** One bit for each child that the ray enters. The distances are left in the ray. */
  @inline intersect(ray: Ray, probe: Probe): i32 {
    const x = probe.pairDistances(this.x, 0);
    const y = probe.pairDistances(this.y, 1);
    const z = probe.pairDistances(this.z, 2);
    const interval = v128.shuffle<f32>(ray.start, f32x4.neg(ray.end), 0, 1, 4, 5);
    const distances = Vec.max(Vec.max(Vec.max(interval, x), y), z);
    v128.store(ray.entryDistances, distances);
    const exits = f32x4.neg(v128.shuffle<f32>(distances, distances, 2, 3, 2, 3));
    return i32x4.bitmask(f32x4.le(distances, exits)) & 3;
  }
}

const GROUP_BYTES: usize = 128;
const ROW_BYTES: usize = 16;

/** Up to four children side by side, in two cache lines. A node of more is two such groups. */
@unmanaged
export class WideNode {
  private loX: v128;
  private hiX: v128;
  private loY: v128;
  private hiY: v128;
  private loZ: v128;
  private hiZ: v128;
  private children: v128;
  /** The children of the whole node. */
  count: i32;
  /** One bit for each child. */
  private occupied: i32;

  static create(count: i32): WideNode {
    const bytes = WideNode.bytes(count);
    const node = changetype<WideNode>(Arena.node(bytes));
    node.clear();
    if (count > 4) node.secondGroup.clear();
    node.count = count;
    node.occupied = (1 << count) - 1;
    return node;
  }
  @inline static bytes(count: i32): usize {
    return count > 4 ? 2 * GROUP_BYTES : GROUP_BYTES;
  }
  @inline static of(child: u32): WideNode {
    return changetype<WideNode>(usize(child));
  }
  @inline get word(): u32 {
    return u32(changetype<usize>(this));
  }
  @inline private get secondGroup(): WideNode {
    return changetype<WideNode>(changetype<usize>(this) + GROUP_BYTES);
  }
  @inline private lane(child: i32, arity: i32): usize {
    const address = changetype<usize>(this) + (usize(child) << 2);
    return arity > 4 ? address + usize(child >> 2) * (GROUP_BYTES - ROW_BYTES) : address;
  }
  @inline slot(child: i32, arity: i32): usize {
    return this.lane(child, arity) + offsetof<WideNode>("children");
  }
  @inline private clear(): void {
    this.loX = this.loY = this.loZ = Box.emptyLo;
    this.hiX = this.hiY = this.hiZ = Box.emptyHi;
  }

  @inline getBounds(child: i32, box: Box): void {
    gatherBox(this.lane(child, 8), 2 * ROW_BYTES, ROW_BYTES, box);
  }
  @inline setBounds(child: i32, box: Box): void {
    scatterBox(this.lane(child, 8), 2 * ROW_BYTES, ROW_BYTES, box);
  }

  /** One bit for each child that the ray enters. The distances are left in the ray. */
  @inline intersect(ray: Ray, probe: Probe, arity: i32): i32 {
    let entered = this.intersectGroup(ray, probe, ray.entryDistances);
    if (arity > 4 && this.count > 4) {
      entered |= this.secondGroup.intersectGroup(ray, probe, ray.entryDistances + ROW_BYTES) << 4;
    }
    return entered & this.occupied;
  }

  @inline private intersectGroup(ray: Ray, probe: Probe, distances: usize): i32 {
    const address = changetype<usize>(this);
    const x = address + probe.backwardOffset(0, ROW_BYTES);
    const y = address + probe.backwardOffset(1, ROW_BYTES);
    const z = address + probe.backwardOffset(2, ROW_BYTES);
    const entry = Vec.max(
      Vec.max(ray.start, probe.near(v128.load(x), 0)),
      Vec.max(probe.near(v128.load(y, 32), 1), probe.near(v128.load(z, 64), 2)),
    );
    const exit = Vec.min(
      Vec.min(ray.end, probe.far(v128.load(x ^ ROW_BYTES), 0)),
      Vec.min(probe.far(v128.load(y ^ ROW_BYTES, 32), 1), probe.far(v128.load(z ^ ROW_BYTES, 64), 2)),
    );
    v128.store(distances, entry);
    return i32x4.bitmask(f32x4.le(entry, exit));
  }
}

/** An interior node of either layout. `arity` says which, and is a constant wherever speed matters. */
export class Interior {
  @inline static count(node: u32, arity: i32): i32 {
    return arity === 2 ? 2 : WideNode.of(node).count;
  }
  @inline static slot(node: u32, child: i32, arity: i32): usize {
    return arity === 2 ? BinaryNode.of(node).slot(child) : WideNode.of(node).slot(child, arity);
  }
  /**
   * Returns `slot`, by way of a branch. Rays that follow one another mostly choose the same child, so
   * the processor guesses the branch, and starts on the child while this node's boxes are still being tested.
   */
  @inline static predicted(node: u32, slot: usize, arity: i32): usize {
    if (arity > 4 && slot > Interior.slot(node, 3, arity))
      return Interior.among(Interior.slot(node, 4, arity), slot, 4);
    return Interior.among(Interior.slot(node, 0, arity), slot, arity);
  }
  @inline private static among(first: usize, slot: usize, count: i32): usize {
    const offset = slot - first;
    if (offset === 0) return first;
    if (count === 2 || offset === 4) return first + 4;
    if (offset === 8) return first + 8;
    return first + 12;
  }
  @inline static intersect(node: u32, ray: Ray, probe: Probe, arity: i32): i32 {
    return arity === 2
      ? BinaryNode.of(node).intersect(ray, probe)
      : WideNode.of(node).intersect(ray, probe, arity);
  }
  static bytes(node: u32, arity: i32): usize {
    return arity === 2 ? BINARY_BYTES : WideNode.bytes(WideNode.of(node).count);
  }
  static create(count: i32, arity: i32): u32 {
    return arity === 2 ? BinaryNode.create(false).word : WideNode.create(count).word;
  }
  static getBounds(node: u32, child: i32, box: Box, arity: i32): void {
    if (arity === 2) BinaryNode.of(node).getBounds(child, box);
    else WideNode.of(node).getBounds(child, box);
  }
  static setBounds(node: u32, child: i32, box: Box, arity: i32): void {
    if (arity === 2) BinaryNode.of(node).setSideBounds(child, box);
    else WideNode.of(node).setBounds(child, box);
  }
}

function gatherBox(lane: usize, axisBytes: usize, hiBytes: usize, box: Box): void {
  box.lo = Vec.of(load<f32>(lane), load<f32>(lane + axisBytes), load<f32>(lane + 2 * axisBytes));
  const hi = lane + hiBytes;
  box.hi = Vec.of(load<f32>(hi), load<f32>(hi + axisBytes), load<f32>(hi + 2 * axisBytes));
}

function scatterBox(lane: usize, axisBytes: usize, hiBytes: usize, box: Box): void {
  for (let axis = 0; axis < 3; axis++) {
    store<f32>(lane + axisBytes * axis, box.loOn(axis));
    store<f32>(lane + axisBytes * axis + hiBytes, box.hiOn(axis));
  }
}
