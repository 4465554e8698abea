/** Orders references along a Morton curve through their centroids. */
import { Box } from "../geometry/box";
import { Vec } from "../geometry/vec";
import { Keys } from "../system/keys";
import { ReferenceList } from "./reference";

const MORTON_BITS = 30;

/** Puts two zeros between each of the ten bits, in all lanes. */
function spreadBits(cells: v128): v128 {
  let bits = v128.and(v128.or(cells, i32x4.shl(cells, 16)), i32x4.splat(0x0300_00ff));
  bits = v128.and(v128.or(bits, i32x4.shl(bits, 8)), i32x4.splat(0x0300_f00f));
  bits = v128.and(v128.or(bits, i32x4.shl(bits, 4)), i32x4.splat(0x030c_30c3));
  return v128.and(v128.or(bits, i32x4.shl(bits, 2)), i32x4.splat(0x0924_9249));
}

export function mortonCode(key: u64): u32 {
  return u32(key >> (64 - MORTON_BITS));
}

/** Gives the keys the codes of their references, in a cubic grid over `centroids`, and sorts them. */
function sortByCode(list: ReferenceList, keys: Keys, count: i32, lo: v128, hi: v128): void {
  const scale = f32x4.div(f32x4.splat(1023), Vec.largest(f32x4.sub(hi, lo)));
  for (let index = 0; index < count; index++) {
    const item = keys.item(index);
    const position = f32x4.mul(f32x4.sub(list.at(item).centroid, lo), scale);
    // Adding 2^23 leaves the nearest whole number in the float's low bits.
    const bits = spreadBits(v128.and(f32x4.add(position, f32x4.splat(f32(1 << 23))), i32x4.splat(1023)));
    const code =
      (i32x4.extract_lane(bits, 0) << 2) | (i32x4.extract_lane(bits, 1) << 1) | i32x4.extract_lane(bits, 2);
    keys.put(index, (u64(code) << (64 - MORTON_BITS)) | item);
  }
  keys.sort(count, MORTON_BITS);
}

/** A key for each reference, in Morton order. Its item is the reference's position in the list. */
export function mortonOrder(list: ReferenceList): Keys {
  const keys = Keys.allocate(list.count);
  for (let index = 0; index < list.count; index++) keys.put(index, index);
  sortByCode(list, keys, list.count, list.centroids.lo, list.centroids.hi);
  return keys;
}

/** Sorts keys that share one cell again, in a grid of their own: small detail in a large scene needs it. */
export function refineOrder(list: ReferenceList, keys: Keys, count: i32): void {
  let lo = Box.emptyLo;
  let hi = Box.emptyHi;
  for (let index = 0; index < count; index++) {
    lo = Vec.min(lo, list.at(keys.item(index)).centroid);
    hi = Vec.max(hi, list.at(keys.item(index)).centroid);
  }
  sortByCode(list, keys, count, lo, hi);
}
