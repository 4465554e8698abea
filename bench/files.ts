import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root: string = fileURLToPath(new URL("..", import.meta.url));

/** Ignored by git. It lies inside the package, so programs written here can import "raycost". */
export const outFolder: string = join(root, "out", "bench");

mkdirSync(outFolder, { recursive: true });
const scratch = mkdtempSync(join(outFolder, "run-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A path for a file that lasts until the benchmark ends. */
export function scratchFile(name: string): string {
  return join(scratch, name);
}
