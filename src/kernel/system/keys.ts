import { Heap } from "./store";
import { Team } from "./team";

/** An array of 64-bit keys: what they are sorted by in the high bits, and an item in the low ones. */
@unmanaged
export class Keys {
  @inline static allocate(count: i32): Keys {
    return changetype<Keys>(Heap.array(count, 8));
  }

  /** A key that orders as `value` does, with -0 equal to 0. */
  @inline static of(value: f32, item: u32): u64 {
    const bits = reinterpret<i32>(value + 0);
    return (u64(u32(bits ^ ((bits >> 31) | i32.MIN_VALUE))) << 32) | item;
  }

  /** The values of four keys, from their high words. */
  @inline static values(highWords: v128): v128 {
    const wasNegative = v128.not(i32x4.shr_s(highWords, 31));
    return v128.xor(highWords, v128.or(wasNegative, i32x4.splat(i32.MIN_VALUE)));
  }

  @inline static value(key: u64): f32 {
    return f32x4.extract_lane(Keys.values(i32x4.splat(i32(key >> 32))), 0);
  }

  @inline at(index: i32): u64 {
    return load<u64>(changetype<usize>(this) + (usize(index) << 3));
  }
  @inline item(index: i32): u32 {
    return u32(this.at(index));
  }
  @inline put(index: i32, key: u64): void {
    store<u64>(changetype<usize>(this) + (usize(index) << 3), key);
  }
  @inline from(index: i32): Keys {
    return changetype<Keys>(changetype<usize>(this) + (usize(index) << 3));
  }
  @inline free(): void {
    Heap.free(changetype<usize>(this));
  }

  /** Sorts by the highest `bits` bits. Keys that tie there must come in ascending order, and keep it. */
  sort(count: i32, bits: i32): void {
    if (count <= 40) this.insertionSort(count);
    else this.radixSort(count, bits);
  }

  private insertionSort(count: i32): void {
    for (let next = 1; next < count; next++) {
      const key = this.at(next);
      let hole = next;
      for (; hole > 0 && this.at(hole - 1) > key; hole--) this.put(hole, this.at(hole - 1));
      this.put(hole, key);
    }
  }

  private radixSort(count: i32, bits: i32): void {
    const passes = count < 256 ? 6 : count < 4096 ? 4 : 3;
    const digitBits = (bits + passes - 1) / passes;
    const tallies = Heap.array(1 << digitBits, 4);
    const spare = Keys.allocate(count);
    let from = changetype<Keys>(this);
    let to = spare;
    for (let shift = 64 - bits; shift < 64; shift += digitBits) {
      Team.check();
      if (!from.sortByDigit(to, count, shift, 1 << digitBits, tallies)) continue;
      const sorted = to;
      to = from;
      from = sorted;
    }
    if (from === spare) memory.copy(changetype<usize>(this), changetype<usize>(spare), usize(count) << 3);
    spare.free();
    Heap.free(tallies);
  }

  /** One stable counting sort into `to`. Returns false, having moved nothing, if all digits are equal. */
  private sortByDigit(to: Keys, count: i32, shift: u64, digits: u32, tallies: usize): bool {
    const mask = digits - 1;
    memory.fill(tallies, 0, digits << 2);
    for (let index = 0; index < count; index++) {
      const tally = tallies + ((u32(this.at(index) >> shift) & mask) << 2);
      store<i32>(tally, load<i32>(tally) + 1);
    }
    let total = 0;
    for (let tally = tallies; tally < tallies + (digits << 2); tally += 4) {
      const keys = load<i32>(tally);
      if (keys === count) return false;
      store<i32>(tally, total);
      total += keys;
    }
    for (let index = 0; index < count; index++) {
      const key = this.at(index);
      const tally = tallies + ((u32(key >> shift) & mask) << 2);
      const position = load<i32>(tally);
      to.put(position, key);
      store<i32>(tally, position + 1);
    }
    return true;
  }
}
