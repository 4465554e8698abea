import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { z } from "zod";
import { MAX_WORKERS } from "./kernel.js";
import { packageFile } from "./package.js";
import type { Order, Outcome, WorkerSetup } from "./worker.js";

/** What all long work takes. Neither changes a result. */
export interface WorkOptions {
  /** One for each core by default. */
  threads?: number;
  signal?: AbortSignal;
}

export const workOptions = {
  threads: z.int().min(1).max(MAX_WORKERS).default(Math.min(availableParallelism(), MAX_WORKERS)),
  signal: z
    .custom<AbortSignal>((value) => value instanceof AbortSignal, "Expected an AbortSignal")
    .optional(),
};

/** The worker threads of one kernel memory. Idle ones never keep the process alive. */
export class Pool {
  private readonly workers: Worker[] = [];

  constructor(private readonly setup: Omit<WorkerSetup, "thread">) {}

  /** Starts workers until there are `count`. */
  async hire(count: number): Promise<void> {
    const starting: Promise<unknown>[] = [];
    while (this.workers.length < count) {
      const workerData: WorkerSetup = { ...this.setup, thread: this.workers.length + 1 };
      const worker = new Worker(packageFile("dist/worker.js"), { workerData, execArgv: [] });
      this.workers.push(worker);
      starting.push(reply(worker));
    }
    try {
      await Promise.all(starting);
    } catch (error) {
      this.dismiss();
      throw error;
    }
  }

  /** The first worker follows the order, and `threads - 1` others help it. */
  run(order: Order, job: number, threads: number): Promise<Outcome> {
    const [leader, ...helpers] = this.workers.slice(0, threads);
    leader.postMessage(order);
    for (const helper of helpers) helper.postMessage({ job } satisfies Order);
    return reply(leader) as Promise<Outcome>;
  }

  dismiss(): void {
    for (const worker of this.workers.splice(0)) void worker.terminate();
  }
}

async function reply(worker: Worker): Promise<unknown> {
  worker.ref();
  try {
    return (await once(worker, "message"))[0];
  } finally {
    worker.unref();
  }
}
