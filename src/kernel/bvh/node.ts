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
  /** Reads both ends, which may lie in two cache lines. */
  @inline touch(): u32 {
    return load<u32>(changetype<usize>(this)) ^ this.right;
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

/**
 * The boxes of four children side by side, and then eight child words: two cache lines. A node of
 * more than four has a second group of boxes after those.
 */
@unmanaged
export class WideNode {
  private loX: v128;
  private hiX: v128;
  private loY: v128;
  private hiY: v128;
  private loZ: v128;
  private hiZ: v128;
  private children: v128;

  /** Returns the node's word. Its count rides in that, so a ray knows it before the node reaches the cache. */
  static create(count: i32): u32 {
    const node = changetype<WideNode>(Arena.node(WideNode.bytes(count)));
    node.clear();
    if (count > 4) node.secondGroup.clear();
    return u32(changetype<usize>(node)) | (count << 2);
  }
  @inline static of(word: u32): WideNode {
    return changetype<WideNode>(usize(word) & ~(GROUP_BYTES - 1));
  }
  @inline static count(word: u32): i32 {
    return i32((word & u32(GROUP_BYTES - 1)) >> 2);
  }
  @inline static bytes(count: i32): usize {
    return count > 4 ? 2 * GROUP_BYTES : GROUP_BYTES;
  }
  @inline private get secondGroup(): WideNode {
    return changetype<WideNode>(changetype<usize>(this) + GROUP_BYTES);
  }
  @inline private lane(child: i32): usize {
    return changetype<usize>(this) + (usize(child & 3) << 2) + usize(child >> 2) * GROUP_BYTES;
  }
  @inline slot(child: i32): usize {
    return changetype<usize>(this) + offsetof<WideNode>("children") + (usize(child) << 2);
  }
  @inline private clear(): void {
    this.loX = this.loY = this.loZ = Box.emptyLo;
    this.hiX = this.hiY = this.hiZ = Box.emptyHi;
  }

  @inline getBounds(child: i32, box: Box): void {
    gatherBox(this.lane(child), 2 * ROW_BYTES, ROW_BYTES, box);
  }
  @inline setBounds(child: i32, box: Box): void {
    scatterBox(this.lane(child), 2 * ROW_BYTES, ROW_BYTES, box);
  }

  /** One bit for each of the `count` children that the ray enters. The distances are left in the ray. */
  @inline intersect(ray: Ray, probe: Probe, count: i32, arity: i32): i32 {
    const both = arity > 4 && count > 4;
    // The rows of the faces that the ray meets first. They take a pass of their own, to fit the registers.
    let x = changetype<usize>(this) + probe.backwardOffset(0, ROW_BYTES);
    let y = changetype<usize>(this) + probe.backwardOffset(1, ROW_BYTES);
    let z = changetype<usize>(this) + probe.backwardOffset(2, ROW_BYTES);
    let origin = probe.nearOrigin;
    let scale = probe.nearScale;
    const entries = WideNode.meet(x, y, z, 0, origin, scale, ray, false);
    let moreEntries = entries;
    v128.store(ray.entryDistances, entries);
    if (both) {
      moreEntries = WideNode.meet(x, y, z, 1, origin, scale, ray, false);
      v128.store(ray.entryDistances, moreEntries, ROW_BYTES);
    }

    // The faces that it leaves by lie beside those.
    x ^= ROW_BYTES;
    y ^= ROW_BYTES;
    z ^= ROW_BYTES;
    origin = probe.farOrigin;
    scale = probe.farScale;
    let entered = i32x4.bitmask(f32x4.le(entries, WideNode.meet(x, y, z, 0, origin, scale, ray, true)));
    if (both) {
      entered |=
        i32x4.bitmask(f32x4.le(moreEntries, WideNode.meet(x, y, z, 1, origin, scale, ray, true))) << 4;
    }
    return entered & ((1 << count) - 1);
  }

  /** Where the ray enters the four boxes of a group or, for their `far` faces, where it leaves them. */
  @inline private static meet(
    x: usize,
    y: usize,
    z: usize,
    group: usize,
    origin: v128,
    scale: v128,
    ray: Ray,
    far: bool,
  ): v128 {
    const offset = GROUP_BYTES * group;
    const toX = f32x4.mul(f32x4.sub(v128.load(x + offset), Vec.allX(origin)), Vec.allX(scale));
    const toY = f32x4.mul(f32x4.sub(v128.load(y + offset, 2 * ROW_BYTES), Vec.allY(origin)), Vec.allY(scale));
    const toZ = f32x4.mul(f32x4.sub(v128.load(z + offset, 4 * ROW_BYTES), Vec.allZ(origin)), Vec.allZ(scale));
    if (far) return Vec.min(Vec.min(ray.end, toX), Vec.min(toY, toZ));
    return Vec.max(Vec.max(ray.start, toX), Vec.max(toY, toZ));
  }
}

/** An interior node of either layout. `arity` says which, and is a constant wherever speed matters. */
export class Interior {
  @inline static count(node: u32, arity: i32): i32 {
    return arity === 2 ? 2 : WideNode.count(node);
  }
  @inline static slot(node: u32, child: i32, arity: i32): usize {
    return arity === 2 ? BinaryNode.of(node).slot(child) : WideNode.of(node).slot(child);
  }
  /**
   * Returns `slot`, by way of a branch. Rays that follow one another mostly choose the same child, so
   * the processor guesses the branch, and starts on the child while this node's boxes are still being tested.
   */
  @inline static predicted(node: u32, slot: usize, arity: i32): usize {
    const first = Interior.slot(node, 0, arity);
    if (arity === 2) {
      if (slot === first) return first;
      return first + 4;
    }
    switch ((slot - first) >> 2) {
      case 0:
        return first;
      case 1:
        return first + 4;
      case 2:
        return first + 8;
      case 3:
        return first + 12;
      case 4:
        return first + 16;
      case 5:
        return first + 20;
      case 6:
        return first + 24;
    }
    return first + 28;
  }
  @inline static intersect(node: u32, ray: Ray, probe: Probe, arity: i32): i32 {
    return arity === 2
      ? BinaryNode.of(node).intersect(ray, probe)
      : WideNode.of(node).intersect(ray, probe, WideNode.count(node), arity);
  }
  static bytes(node: u32, arity: i32): usize {
    return arity === 2 ? BINARY_BYTES : WideNode.bytes(WideNode.count(node));
  }
  static create(count: i32, arity: i32): u32 {
    return arity === 2 ? BinaryNode.create(false).word : WideNode.create(count);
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
