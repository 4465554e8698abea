/**
 * The memory of one tree. The arena grows upward and holds what lasts as long as the tree: nodes,
 * leaves and shapes. The heap grows downward and holds what is freed: pending lists and scratch.
 */
import { MAX_THREADS, STORE, Thread } from "./layout";
import { Shared, Status, stopJob } from "./team";

export const SETTINGS: usize = STORE + 256;
const ALLOTMENTS: usize = STORE + 1024;
const ALLOTMENT_BYTES: usize = 256;
const ARENA: usize = ALLOTMENTS + ALLOTMENT_BYTES * MAX_THREADS;

/** Threads take memory from the store in chunks, and hand it out without locking. */
const CHUNK_BYTES: usize = 1 << 16;
const HEADER_BYTES: usize = 16;

@unmanaged
class Store {
  lockWord: i32;
  arenaTop: usize;
  heapBottom: usize;
  /** The lowest that `heapBottom` has been. */
  heapLowest: usize;
  /** Free large blocks, highest first. */
  firstFree: usize;

  @inline static get shared(): Store {
    return changetype<Store>(STORE);
  }
  @inline static get mutex(): Shared {
    return Shared.at(STORE);
  }

  /** Call with the lock held. */
  static requireRoom(bytes: usize): void {
    if (bytes > Store.shared.heapBottom - Store.shared.arenaTop) {
      Store.mutex.unlock();
      runOut();
    }
  }
}

function runOut(): void {
  stopJob(Status.OutOfMemory);
  unreachable();
}

/** The unused end of a chunk. */
@unmanaged
class Run {
  next: usize;
  end: usize;

  @inline take(bytes: usize, refill: (bytes: usize) => usize): usize {
    if (bytes > this.end - this.next) {
      if (bytes > CHUNK_BYTES / 8) return refill(bytes);
      this.next = refill(CHUNK_BYTES);
      this.end = this.next + CHUNK_BYTES;
    }
    const address = this.next;
    this.next = address + bytes;
    return address;
  }
}

/** One thread's chunks and free lists. */
class Allotment {
  @inline static get address(): usize {
    return ALLOTMENTS + ALLOTMENT_BYTES * Thread.index;
  }
  @inline static get nodes(): Run {
    return changetype<Run>(Allotment.address);
  }
  @inline static get leaves(): Run {
    return changetype<Run>(Allotment.address + 8);
  }
  @inline static get blocks(): Run {
    return changetype<Run>(Allotment.address + 16);
  }
  @inline static get table(): usize {
    return Allotment.address + 24;
  }
  @inline static freeList(sizeClass: usize): usize {
    return Allotment.address + 32 + 4 * sizeClass;
  }
}

function extendArena(bytes: usize): usize {
  const rounded = (bytes + 127) & ~127;
  Store.mutex.lock();
  Store.requireRoom(rounded);
  const address = Store.shared.arenaTop;
  Store.shared.arenaTop += rounded;
  Store.mutex.unlock();
  return address;
}

export class Arena {
  /** The nodes of one tree have one size, or multiples of it, so they stay aligned to it. */
  @inline static node(bytes: usize): usize {
    return Allotment.nodes.take(bytes, extendArena);
  }
  /** Aligned to eight bytes. */
  @inline static data(bytes: usize): usize {
    return Allotment.leaves.take((bytes + 7) & ~7, extendArena);
  }
}

/** What precedes each piece of the heap. */
@unmanaged
class Block {
  bytes: usize;
  /** Which free list a small block returns to; zero for a large one. */
  sizeClass: usize;
  next: usize;

  @inline static at(address: usize): Block {
    return changetype<Block>(address);
  }
}

/** First fit, from the top. */
function takeLarge(bytes: usize): usize {
  const shared = Store.shared;
  Store.mutex.lock();
  let link = STORE + offsetof<Store>("firstFree");
  let address = load<usize>(link);
  while (address && Block.at(address).bytes < bytes) {
    link = address + offsetof<Block>("next");
    address = load<usize>(link);
  }
  if (address) {
    const free = Block.at(address);
    free.bytes -= bytes;
    if (!free.bytes) store<usize>(link, free.next);
    address += free.bytes;
  } else {
    Store.requireRoom(bytes);
    shared.heapBottom -= bytes;
    address = shared.heapBottom;
    shared.heapLowest = min(shared.heapLowest, address);
  }
  Store.mutex.unlock();
  return address;
}

/** Frees a large block, and joins it to the free blocks beside it. */
function returnLarge(address: usize): void {
  let bytes = Block.at(address).bytes;
  Store.mutex.lock();
  let link = STORE + offsetof<Store>("firstFree");
  let next = load<usize>(link);
  while (next > address + bytes) {
    link = next + offsetof<Block>("next");
    next = load<usize>(link);
  }
  if (next === address + bytes) {
    bytes += Block.at(next).bytes;
    next = Block.at(next).next;
  }
  if (next && next + Block.at(next).bytes === address) {
    address = next;
    bytes += Block.at(next).bytes;
    next = Block.at(next).next;
  }
  if (address === Store.shared.heapBottom) {
    Store.shared.heapBottom += bytes;
    store<usize>(link, next);
  } else {
    Block.at(address).bytes = bytes;
    Block.at(address).next = next;
    store<usize>(link, address);
  }
  Store.mutex.unlock();
}

/** Any thread may free what another allocated. Memory is aligned to 16 bytes, and is not cleared. */
export class Heap {
  @inline static allocate(bytes: usize): usize {
    // Small sizes are rounded up to one of four steps between powers of two.
    const last = max<usize>(bytes + HEADER_BYTES, 64) - 1;
    if (last >= CHUNK_BYTES) return Heap.allocateLarge(bytes);
    const shift: usize = 29 - clz<usize>(last);
    const sizeClass: usize = 4 * shift + (last >> shift) - 18;
    const list = Allotment.freeList(sizeClass);
    const address = load<usize>(list);
    if (!address) return Heap.allocateFresh(((last >> shift) + 1) << shift, sizeClass);
    store<usize>(list, Block.at(address).next);
    return address + HEADER_BYTES;
  }

  /** Room for `count` items, where the product may not fit 32 bits. */
  static array(count: u32, itemBytes: u32): usize {
    if (u64(count) * itemBytes > 0xf000_0000) runOut();
    return Heap.allocate(count * itemBytes);
  }

  @inline static free(pointer: usize): void {
    const address = pointer - HEADER_BYTES;
    const block = Block.at(address);
    if (block.sizeClass) {
      const list = Allotment.freeList(block.sizeClass);
      block.next = load<usize>(list);
      store<usize>(list, address);
    } else {
      returnLarge(address);
    }
  }

  /** This thread's lookup table, of at least `bytes`. It keeps nothing between uses. */
  @inline static table(bytes: usize): usize {
    let table = load<usize>(Allotment.table);
    if (!table || Block.at(table - HEADER_BYTES).bytes - HEADER_BYTES < bytes) {
      const larger = Heap.array(u32(bytes), 1);
      if (table) Heap.free(table);
      table = larger;
      store<usize>(Allotment.table, table);
    }
    return table;
  }

  private static allocateFresh(bytes: usize, sizeClass: usize): usize {
    return Heap.label(Allotment.blocks.take(bytes, takeLarge), bytes, sizeClass);
  }

  private static allocateLarge(bytes: usize): usize {
    const rounded = (bytes + HEADER_BYTES + 63) & ~63;
    return Heap.label(takeLarge(rounded), rounded, 0);
  }

  @inline private static label(address: usize, bytes: usize, sizeClass: usize): usize {
    Block.at(address).bytes = bytes;
    Block.at(address).sizeClass = sizeClass;
    return address + HEADER_BYTES;
  }
}

/** Loops may read a little past a list. */
function heapEnd(): usize {
  return (usize(memory.size()) << 16) - 128;
}

/** Empties the store for a new tree. */
export function resetStore(): void {
  memory.fill(STORE, 0, ARENA - STORE);
  Store.shared.arenaTop = ARENA;
  Store.shared.heapLowest = Store.shared.heapBottom = heapEnd();
}

/** Frees the whole heap, once nothing is pending. */
export function dropHeap(): void {
  Store.shared.heapBottom = heapEnd();
  Store.shared.firstFree = 0;
  for (let thread = 0; thread < MAX_THREADS; thread++) {
    memory.fill(ALLOTMENTS + ALLOTMENT_BYTES * thread + 16, 0, ALLOTMENT_BYTES - 16);
  }
}

export function storeStart(): usize {
  return STORE;
}

export function arenaTop(): usize {
  return Store.shared.arenaTop;
}

export function heapBottom(): usize {
  return Store.shared.heapBottom;
}

export function heapLowest(): usize {
  return Store.shared.heapLowest;
}

/** Heap memory for the host to fill. */
export function allocate(count: u32, itemBytes: u32): usize {
  return Heap.array(count, itemBytes);
}
