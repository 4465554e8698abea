import { AsyncLocalStorage } from "node:async_hooks";
import { EventEmitter } from "node:events";

/** How far a piece of long work has come. The same object is sent with every event of that work. */
export interface Progress {
  readonly label: string;
  /** What `done` and `total` count, such as "runs" or "bytes". */
  readonly unit: string;
  /** Zero when it is not known. */
  readonly total: number;
  done: number;
  finished: boolean;
}

/** Emits `progress` when work starts, advances and ends. Displays subscribe to it. */
export const progressEvents: EventEmitter<{ progress: [Progress] }> = new EventEmitter();

const enclosing = new AsyncLocalStorage<Progress>();

/** Runs `work`, which reports how much is done. Work inside other work stays silent. */
export async function withProgress<T>(
  task: Pick<Progress, "label" | "unit" | "total">,
  work: (report: (done: number) => void) => Promise<T>,
): Promise<T> {
  if (enclosing.getStore()) return work(() => {});

  const progress: Progress = { ...task, done: 0, finished: false };
  const report = (done: number): void => {
    progress.done = done;
    progressEvents.emit("progress", progress);
  };
  report(0);
  try {
    return await enclosing.run(progress, () => work(report));
  } finally {
    progress.finished = true;
    report(progress.done);
  }
}
