import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import { InterruptError } from "./errors.js";

/** Work on the calling thread lets the event loop run this often. */
const SLICE_MS = 50;

const enclosing = new AsyncLocalStorage<AbortSignal>();

/** Calls in flight share one listener, since Node warns of more than ten. */
const inFlight = new Set<AbortController>();

function abortAll(): void {
  for (const controller of inFlight) controller.abort();
}

/**
 * Runs `work` with a signal that aborts on Ctrl-C, on a notebook's interrupt, or with `signal`.
 * Calls made inside `work` inherit it, so one interrupt stops a whole sweep.
 */
export async function interruptible<T>(
  work: (signal: AbortSignal) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const outer = enclosing.getStore();
  if (outer && !signal) return work(outer);

  // tslab swaps the SIGINT handlers while a cell's synchronous part runs. Listening before that part
  // has ended would let an interrupt kill the kernel.
  await setImmediate();
  const controller = new AbortController();
  const joined = AbortSignal.any([controller.signal, signal, outer].filter((each) => each !== undefined));
  if (!outer) inFlight.add(controller);
  if (!outer && !process.listeners("SIGINT").includes(abortAll)) process.on("SIGINT", abortAll);
  try {
    stopIfInterrupted(joined);
    const result = await enclosing.run(joined, () => work(joined));
    // An interrupt that came after the work's last check must still stop the caller, which may be a loop of
    // short calls. Node reads signals between two turns of the event loop.
    await setImmediate();
    await breathe(joined);
    return result;
  } finally {
    inFlight.delete(controller);
    if (inFlight.size === 0) process.off("SIGINT", abortAll);
  }
}

export function stopIfInterrupted(signal: AbortSignal): void {
  if (signal.aborted) throw new InterruptError();
}

/** Lets the event loop deliver a pending interrupt. Long loops on the calling thread await this. */
export async function breathe(signal: AbortSignal): Promise<void> {
  await setImmediate();
  stopIfInterrupted(signal);
}

/** Calls `step` until it says that nothing remains, and breathes between slices of time. */
export async function inSlices(step: () => boolean, signal: AbortSignal): Promise<void> {
  for (let due = performance.now() + SLICE_MS; step(); ) {
    if (performance.now() < due) continue;
    await breathe(signal);
    due = performance.now() + SLICE_MS;
  }
}
