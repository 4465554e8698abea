/** Work that runs in a process of its own. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { root, scratchFile } from "./files.js";
import type { FrameJob, FrameReport } from "./frame-job.js";

const run = promisify(execFile);

export async function node(...args: string[]): Promise<void> {
  await run(process.execPath, args, { cwd: root });
}

export function cli(...args: string[]): Promise<void> {
  return node(join(root, "dist", "cli.js"), ...args);
}

export async function frameInFreshProcess(job: FrameJob): Promise<FrameReport> {
  // Compiled first, so that no TypeScript loader adds to the process's memory.
  const outfile = scratchFile("frame-job.mjs");
  buildSync({ entryPoints: [join(root, "bench", "frame-job.ts")], format: "esm", outfile });
  // On Linux, a process's peak memory starts from its parent's size. So its parent is a small shell.
  const { stdout } = await run("sh", [
    "-c",
    '"$@"; exit',
    "sh",
    process.execPath,
    outfile,
    JSON.stringify(job),
  ]);
  return JSON.parse(stdout);
}
