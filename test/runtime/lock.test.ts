import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { expect, test } from "vitest";
import { Workspace } from "../../src/runtime/workspace.js";

// Alone in its file: the kernel must be new, so that V8 still runs its baseline code.
test("a thread that sleeps on the store's lock still takes the memory that it came for", async () => {
  const workspace = new Workspace();
  const { kernel } = workspace;
  kernel.resetStore();
  const lock = workspace.view(Int32Array, kernel.storeStart(), 1).fill(1);
  const release = "setTimeout(() => Atomics.store(require('node:worker_threads').workerData, 0, 0), 200)";
  await once(new Worker(release, { eval: true, workerData: lock }), "online");
  const address = kernel.createMatrices();
  expect(kernel.arenaTop()).toBeGreaterThan(address);
});
