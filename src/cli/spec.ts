import { readFileSync } from "node:fs";
import type { sweep } from "../experiment/sweep.js";
import { messageOf, RaycostError } from "../runtime/errors.js";

/** Reads a sweep's spec. `sweep` itself checks what is in it. */
export function readSpec(path: string): Parameters<typeof sweep>[0] {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new RaycostError(`Cannot read the spec ${path}: ${messageOf(error)}`);
  }
}
