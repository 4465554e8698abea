/** Wording that errors share. */
import { types } from "node:util";
import { RaycostError } from "./errors.js";

/** The error for a value of the wrong kind. A forgotten `await` is the usual cause. */
export function wrongInput(owner: string, wanted: string, value: unknown): RaycostError {
  const hint = types.isPromise(value) ? " It was given a promise: is an await missing?" : "";
  return new RaycostError(`${owner} takes ${wanted}.${hint}`);
}

/** A count such as "20,000,000", whatever the machine's locale. */
export function grouped(count: number | bigint): string {
  return count.toLocaleString("en-US");
}
