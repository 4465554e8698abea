import { Arena } from "../system/store";

export const KD_NODE_BYTES: usize = 8;
const LEAF: u32 = 3;

/**
 * A node is 8 bytes, read and written as one word:
 *
 *                 high half                      low half
 *     interior    first child's address | axis   the plane, a float
 *     leaf        count << 2 | 3                 its list's address, or its one piece << 1
 *     pending     count << 2 | 3                 its cell's address | 1
 *
 * Children sit side by side, so one address finds both (Li 2006).
 */
export class KdNode {
  @inline private static join(high: u32, low: u32): u64 {
    return (u64(high) << 32) | low;
  }
  @inline static interior(axis: i32, plane: f32, children: usize): u64 {
    return KdNode.join(u32(children) | axis, reinterpret<u32>(plane));
  }
  @inline static pending(count: i32, cell: usize): u64 {
    return KdNode.join((count << 2) | LEAF, u32(cell) | 1);
  }
  /** A pending node, as it reads while some thread is building it. */
  @inline static busy(node: u64): u64 {
    return KdNode.pending(KdNode.count(node), 0);
  }

  /** A leaf with room for `count` pieces, which `withPiece` fills in. */
  @inline static leaf(count: i32): u64 {
    return KdNode.join((count << 2) | LEAF, count > 1 ? u32(Arena.data(4 * count)) : 0);
  }
  @inline static withPiece(leaf: u64, position: i32, piece: u32): u64 {
    if (KdNode.count(leaf) === 1) return leaf | (piece << 1);
    store<u32>(u32(leaf) + 4 * position, piece);
    return leaf;
  }
  @inline static allocateChildren(): usize {
    return Arena.node(2 * KD_NODE_BYTES);
  }

  /** Another thread may be writing it. */
  @inline static read(slot: usize): u64 {
    return atomic.load<u64>(slot);
  }
  @inline static axis(node: u64): u32 {
    return u32(node >> 32) & 3;
  }
  @inline static isInterior(node: u64): bool {
    return KdNode.axis(node) !== LEAF;
  }
  /** Of a node that is not interior. */
  @inline static isPending(node: u64): bool {
    return (node & 1) !== 0;
  }
  @inline static plane(node: u64): f32 {
    return reinterpret<f32>(u32(node));
  }
  @inline static below(node: u64): usize {
    return u32(node >> 32) & ~3;
  }
  @inline static above(node: u64): usize {
    return KdNode.below(node) + KD_NODE_BYTES;
  }
  @inline static count(node: u64): i32 {
    return i32(node >> 34);
  }
  @inline static cell(node: u64): usize {
    return u32(node) & ~1;
  }
  @inline static piece(leaf: u64, position: i32): u32 {
    return KdNode.count(leaf) === 1 ? u32(leaf) >> 1 : load<u32>(u32(leaf) + 4 * position);
  }
}
