import { createHash } from "node:crypto";

/** Sixteen hexadecimal digits of the SHA-256 of the parts. */
export function shortHash(...parts: (string | NodeJS.ArrayBufferView)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex").slice(0, 16);
}
