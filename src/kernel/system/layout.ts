/**
 * The map of kernel memory, from low addresses to high:
 *
 *     team | scratch of each thread | batch of rays | store: header, arena -> ... <- heap
 *
 * The store holds one tree. It always starts at the same address, so the addresses inside a tree
 * are offsets that stay true when the host copies the store out and, later, back in.
 */
export const MAX_THREADS: i32 = 64;
export const BATCH_RAYS: i32 = 1 << 18;

/** No tree is deeper than this, which bounds the traversal stacks and the builders' recursion. */
export const MAX_DEPTH: i32 = 1000;

export const TEAM: usize = 1 << 16;
const SCRATCH: usize = 1 << 17;
const SCRATCH_BYTES: usize = 1 << 19;
export const BATCH: usize = SCRATCH + SCRATCH_BYTES * MAX_THREADS;
export const STORE: usize = BATCH + 80 * BATCH_RAYS;

/** Each thread has its own instance of the kernel, so a module variable belongs to one thread. */
let index: i32 = 0;
let scratch: usize = SCRATCH;

/** Thread 0 is the host's calling thread; workers count from 1. */
export function becomeThread(thread: i32): void {
  index = thread;
  scratch = SCRATCH + SCRATCH_BYTES * thread;
}

/** The running thread, and the parts of its scratch. */
export class Thread {
  @inline static get index(): i32 {
    return index;
  }
  @inline static get ray(): usize {
    return scratch;
  }
  @inline static get worldProbe(): usize {
    return scratch + 512;
  }
  @inline static get instanceProbe(): usize {
    return scratch + 1024;
  }
  @inline static get wideChildren(): usize {
    return scratch + 1536;
  }
  /** 2 KiB for the temporary structs of a function that calls nothing else that uses them. */
  @inline static get temporary(): usize {
    return scratch + 2048;
  }
  /** 60 KiB. */
  @inline static get objectBins(): usize {
    return scratch + (4 << 10);
  }
  /** 64 KiB. */
  @inline static get spatialBins(): usize {
    return scratch + (64 << 10);
  }
  /** 384 KiB: seven entries a level, for trees nested four deep. */
  @inline static get stack(): usize {
    return scratch + (128 << 10);
  }
}
