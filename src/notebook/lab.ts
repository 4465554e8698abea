import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { RaycostError } from "../runtime/errors.js";
import { installKernel } from "./kernelspec.js";

/** Runs JupyterLab with our kernel on offer, registering nothing. Resolves with its exit code. */
export async function openLab(args: readonly string[]): Promise<number> {
  const dataFolder = mkdtempSync(join(tmpdir(), "raycost-lab-"));
  installKernel(dataFolder);
  const JUPYTER_PATH = [dataFolder, process.env.JUPYTER_PATH].filter(Boolean).join(delimiter);
  const lab = spawn("jupyter-lab", args, { stdio: "inherit", env: { ...process.env, JUPYTER_PATH } });
  // The terminal sends Ctrl-C to JupyterLab too, which asks before it stops.
  const wait = (): void => {};
  const stop = (): boolean => lab.kill("SIGTERM");
  process.on("SIGINT", wait).on("SIGTERM", stop);
  try {
    const [code] = await once(lab, "exit");
    return code ?? 1;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new RaycostError("JupyterLab was not found. Install it with: pip install jupyterlab");
  } finally {
    process.off("SIGINT", wait).off("SIGTERM", stop);
    rmSync(dataFolder, { recursive: true, force: true });
  }
}
