import { readFileSync } from "node:fs";
import { totalmem } from "node:os";
import { z } from "zod";
import { InterruptError, RaycostError } from "./errors.js";
import { inSlices, stopIfInterrupted } from "./interrupt.js";
import { type Address, type Jobs, type Kernel, type Listeners, Status, startKernel } from "./kernel.js";
import { parseOptions } from "./options.js";
import { packageFile } from "./package.js";
import { Pool } from "./pool.js";

const PAGE_BYTES = 2 ** 16;
const MAX_PAGES = 2 ** 16 - 1;

type ArrayType<View> = new (buffer: ArrayBufferLike, offset: number, length: number) => View;

/** Who does a job, and what can stop it. */
export interface Crew {
  threads: number;
  signal: AbortSignal;
}

let module: WebAssembly.Module | undefined;
let pages: number | undefined;
let bytes: BufferSource & Uint8Array;

/** The kernel that this process runs, even if its file has been rebuilt since. */
export function kernelBytes(): typeof bytes {
  return (bytes ??= readFileSync(packageFile("dist/kernel.wasm")));
}

/** Every workspace has this size. It costs only addresses until it is written. */
export function workspaceBytes(): number {
  if (!pages) {
    const schema = z.object({
      RAYCOST_MEMORY_MIB: z.coerce
        .number()
        .min(64)
        .default((0.75 * totalmem()) / 2 ** 20),
    });
    const mebibytes = parseOptions(schema, { ...process.env }, "environment").RAYCOST_MEMORY_MIB;
    pages = Math.min(Math.floor((mebibytes * 2 ** 20) / PAGE_BYTES), MAX_PAGES);
  }
  return pages * PAGE_BYTES;
}

/** One kernel memory, with the threads that work in it. It runs one job at a time. */
export class Workspace {
  readonly kernel: Kernel;
  readonly pool: Pool;
  private readonly listeners: Partial<Listeners> = {};
  private readonly buffer: ArrayBufferLike;
  private job = 0;

  constructor() {
    module ??= new WebAssembly.Module(kernelBytes());
    const size = workspaceBytes() / PAGE_BYTES;
    const memory = new WebAssembly.Memory({ initial: size, maximum: size, shared: true });
    this.buffer = memory.buffer;
    this.kernel = startKernel(module, memory, 0, this.listeners);
    this.pool = new Pool({ module, memory });
  }

  view<View>(type: ArrayType<View>, address: Address, length: number): View {
    return new type(this.buffer, address >>> 0, length);
  }

  /** Copies an array to the heap. Call it inside `runHere`. */
  put(array: Float32Array | Uint32Array | Int32Array): Address {
    const address = this.kernel.allocate(array.length, 4);
    this.view(Uint32Array, address, array.length).set(
      new Uint32Array(array.buffer, array.byteOffset, array.length),
    );
    return address;
  }

  /** Runs a job on the workers, which leaves the calling thread free. */
  async run<Call extends keyof Jobs>(
    call: Call,
    args: Parameters<Jobs[Call]>,
    { threads, signal }: Crew,
  ): Promise<void> {
    await this.pool.hire(threads);
    stopIfInterrupted(signal);
    const stop = (): void => this.kernel.stopJob(Status.interrupted);
    this.kernel.openJob(++this.job, threads);
    signal.addEventListener("abort", stop);
    try {
      const { status, trap } = await this.pool.run({ call, args }, this.job, threads);
      if (status !== Status.running)
        throw failure(status, new Error(`The kernel failed, which is a bug. ${trap}`));
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }

  /** Runs a short job on the calling thread. */
  runHere<Result>(work: () => Result): Result {
    this.kernel.openJob(++this.job, 1);
    try {
      const result = work();
      this.kernel.closeJob();
      return result;
    } catch (error) {
      throw this.abandon(error);
    }
  }

  /** Runs a job that calls the host, on the calling thread. Each call of `step` says whether more remains. */
  async runInSlices(step: () => boolean, signal: AbortSignal): Promise<void> {
    this.kernel.openJob(++this.job, 0);
    try {
      await inSlices(step, signal);
      this.kernel.closeJob();
    } catch (error) {
      throw this.abandon(error);
    }
  }

  /** Sets functions for the kernel to call, and returns one that removes them. */
  listen(listeners: Partial<Listeners>): () => void {
    Object.assign(this.listeners, listeners);
    return () => {
      for (const name of Object.keys(listeners) as (keyof Listeners)[]) this.listeners[name] = undefined;
    };
  }

  private abandon(error: unknown): unknown {
    this.kernel.abandonJob();
    return failure(this.kernel.closeJob(), error);
  }
}

function failure(status: Status, otherwise: unknown): unknown {
  if (status === Status.interrupted) return new InterruptError();
  if (status !== Status.outOfMemory) return otherwise;
  return new RaycostError(
    `The kernel ran out of memory: it has ${Math.round(workspaceBytes() / 2 ** 20)} MiB. ` +
      "Use fewer triangles, a larger maxLeafSize, a smaller duplicationBudget, or a lazy tree.",
  );
}
