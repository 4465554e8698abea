import { constants, copyFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { RaycostError } from "../runtime/errors.js";
import { packageFile } from "../runtime/package.js";

/** Writes a small notebook to start from, and returns its path. It never replaces a file. */
export function writeStarter(name: string): string {
  const path = name.endsWith(".ipynb") ? name : `${name}.ipynb`;
  if (existsSync(path)) throw new RaycostError(`${path} exists already. Give the new notebook another name.`);
  mkdirSync(dirname(path), { recursive: true });
  copyFileSync(packageFile("data/starter.ipynb"), path, constants.COPYFILE_EXCL);
  return path;
}
