import { Keys } from "../system/keys";

/**
 * What one ray has already tested: an exact set, which grows as needed. A key joins an item to the
 * number of the visit to its tree. Visits count up, so keys of earlier rays read as empty slots.
 */
@unmanaged
export class Mailbox {
  private slots: Keys;
  private bits: i32;
  private size: i32;
  private visits: u32;
  private firstKey: u64;

  open(): void {
    this.allocate(8);
    this.visits = 0;
  }

  close(): void {
    this.slots.free();
  }

  @inline startRay(): void {
    this.size = 0;
    this.firstKey = u64(this.visits + 1) << 32;
  }

  @inline startVisit(): u32 {
    return ++this.visits;
  }

  /** Adds an item, and says whether it is new. */
  admit(visit: u32, item: u32): bool {
    if (!this.insert((u64(visit) << 32) | item)) return false;
    if (++this.size >> (this.bits - 1)) this.double();
    return true;
  }

  private insert(key: u64): bool {
    let slot = i32(((u32(key) + u32(key >> 32) * 0x85eb_ca6b) * 0x9e37_79b1) >> (32 - this.bits));
    while (this.slots.at(slot) >= this.firstKey) {
      if (this.slots.at(slot) === key) return false;
      slot = (slot + 1) & ((1 << this.bits) - 1);
    }
    this.slots.put(slot, key);
    return true;
  }

  private allocate(bits: i32): void {
    this.slots = Keys.allocate(1 << bits);
    this.bits = bits;
    memory.fill(changetype<usize>(this.slots), 0, usize(8) << bits);
  }

  private double(): void {
    const old = this.slots;
    const length = 1 << this.bits;
    this.allocate(this.bits + 1);
    for (let slot = 0; slot < length; slot++) {
      if (old.at(slot) >= this.firstKey) this.insert(old.at(slot));
    }
    old.free();
  }
}
