/** The right to build one pending node or to refine one shape, which one thread at a time holds. */
import { Status, stopJob, Team } from "./team";

let claimed: usize = 0;
let claimedBytes: usize = 0;
let original: u64 = 0;

export class Claim {
  /**
   * Changes the word at `address` from `pending` to `busy`, and returns true. If another thread
   * was first, waits until it is done, and returns false.
   */
  static take<Word extends number>(address: usize, pending: Word, busy: Word): bool {
    if (pending !== busy && atomic.cmpxchg<Word>(address, pending, busy) === pending) {
      claimed = address;
      claimedBytes = sizeof<Word>();
      original = u64(pending);
      return true;
    }
    for (let attempt = 0; atomic.load<Word>(address) === busy; attempt++) Team.wait(attempt);
    return false;
  }

  /** The holder has overwritten the busy word with its result. */
  @inline static settle(): void {
    claimed = 0;
  }
}

/** Cleans up after a trap on this thread. What it had claimed is pending again, so the tree stays whole. */
export function abandonJob(): void {
  stopJob(Status.Failed);
  Team.setTracing(false);
  if (claimed && claimedBytes === 4) atomic.store<u32>(claimed, u32(original));
  if (claimed && claimedBytes === 8) atomic.store<u64>(claimed, original);
  claimed = 0;
}
