import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, RaycostError } from "./errors.js";

/**
 * Writes a file and makes its folder. A reader sees the old file or the new one, whatever happens to this
 * process or to the disk. The package write-file-atomic does not give that: it ignores a short write.
 */
export function writeWhole(path: string, content: string | Uint8Array): void {
  const temporary = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(temporary, content, { flush: true });
      renameSync(temporary, path);
    } finally {
      rmSync(temporary, { force: true });
    }
  } catch (cause) {
    throw new RaycostError(`Cannot write ${path}: ${messageOf(cause)}.`, { cause });
  }
}
