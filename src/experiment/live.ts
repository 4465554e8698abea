/**
 * A table cannot hold a scene made in a cell, a user's rays or a callback. This remembers them for as long
 * as the table, or a row of it, is in use, so that `frameOf` and `reproduce` can find them again.
 */
import type { Cells } from "./columns.js";
import type { Run } from "./run.js";

const runs = new Map<string, WeakRef<Run>>();
const kept = new WeakMap<object, unknown>();
const forgotten = new FinalizationRegistry<string>((key) => {
  if (!runs.get(key)?.deref()) runs.delete(key);
});

/** Two callbacks may share a label, so a row is known by its results as well as its settings. */
function keyOf(row: Cells): string {
  return [row.run, row.sceneHash, row.rayHash, row.nodes, row.sah, row.tests].join(" ");
}

/** Returns the run to keep alive: the one that an equal row already uses, if there is one. */
export function remember(row: Cells, run: Run): Run {
  const known = recall(row);
  if (known) return known;
  runs.set(keyOf(row), new WeakRef(run));
  forgotten.register(run, keyOf(row));
  return run;
}

export function recall(row: Cells): Run | undefined {
  return runs.get(keyOf(row))?.deref();
}

export function keepAliveWith(owner: object, value: unknown): void {
  kept.set(owner, value);
}
