import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import { InterruptError } from "./errors.js";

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
    return await enclosing.run(joined, () => work(joined));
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
