/** A worker thread. It leads or helps with one job at a time, and knows nothing but the kernel. */
import { parentPort, workerData } from "node:worker_threads";
import { type Jobs, type Status, startKernel } from "./kernel.js";

export interface WorkerSetup {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  thread: number;
}

/** The leader is told what to call. A helper is told only the job's number. */
export type Order = { call: keyof Jobs; args: number[] } | { job: number };

export interface Outcome {
  status: Status;
  trap?: string;
}

const { module, memory, thread } = workerData as WorkerSetup;
const kernel = startKernel(module, memory, thread);

/** A job ends early by a trap. Returns its description. */
function attempt(work: () => void): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    kernel.abandonJob();
    return (error as Error).stack;
  }
}

parentPort?.on("message", (order: Order) => {
  if ("job" in order) {
    attempt(() => kernel.helpJob(order.job));
    kernel.leaveJob();
  } else {
    const trap = attempt(() => Reflect.apply(kernel[order.call], undefined, order.args));
    parentPort?.postMessage({ status: kernel.closeJob(), trap } satisfies Outcome);
  }
});
parentPort?.postMessage("ready");
