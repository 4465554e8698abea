/** Tells Jupyter and VS Code how to start our kernel. */
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../runtime/package.js";

export const LAUNCHER = "dist/launcher.cjs";

/** How a notebook's metadata names our kernel. */
export const kernelName = { name: "raycost", display_name: "TypeScript (raycost)", language: "typescript" };

/** Jupyter's data folder for this user, which VS Code reads too. */
function userDataFolder(): string {
  const { JUPYTER_DATA_DIR, APPDATA, XDG_DATA_HOME } = process.env;
  if (JUPYTER_DATA_DIR) return JUPYTER_DATA_DIR;
  if (process.platform === "darwin") return join(homedir(), "Library", "Jupyter");
  if (process.platform === "win32" && APPDATA) return join(APPDATA, "jupyter");
  return join(XDG_DATA_HOME || join(homedir(), ".local", "share"), "jupyter");
}

/** Registers the kernel in one of Jupyter's data folders, and returns the file that it wrote. */
export function installKernel(dataFolder: string = userDataFolder()): string {
  const { name, ...description } = kernelName;
  const argv = [process.execPath, packageFile(LAUNCHER), "{connection_file}"];
  const folder = join(dataFolder, "kernels", name);
  const file = join(folder, "kernel.json");
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, `${JSON.stringify({ ...description, argv, interrupt_mode: "signal" }, null, 2)}\n`);
  return file;
}
