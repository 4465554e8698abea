import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** Loads a dependency synchronously, for heavy libraries that should load on first use. */
export const requireModule: NodeJS.Require = createRequire(import.meta.url);

/** The path of a file that ships with raycost, such as `dist/kernel.wasm`. */
export function packageFile(path: string): string {
  return join(dirname(requireModule.resolve("raycost/package.json")), path);
}

export const version: string = requireModule("raycost/package.json").version;
