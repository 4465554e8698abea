/** Gives cells the kernel's own copy of raycost and of the libraries whose objects it exchanges with them. */
import { existsSync } from "node:fs";
import Module from "node:module";
import { join, relative } from "node:path";
import type { CompilerOptions } from "@tslab/typescript-for-tslab";
import { RaycostError } from "../runtime/errors.js";
import { packageFile, requireModule } from "../runtime/package.js";
import { tslabRequire } from "./tslab.js";

/** A table that one copy of Arrow made and another wrote is a corrupt file, so there must be only one. */
const sharedPackages = ["apache-arrow", "@observablehq/plot"];

function packageFolder(name: string, from: NodeJS.Require): string {
  const folder = from.resolve
    .paths(name)
    ?.map((parent) => join(parent, name))
    .find((candidate) => existsSync(candidate));
  if (!folder) throw new RaycostError(`The package "${name}" is missing. Install raycost again.`);
  return folder;
}

/** Compiler options that find the shared packages' types from any folder. */
export function sharedTypes(): CompilerOptions {
  // A cell's variables are declared to later cells by type. To name a type, the compiler reads these paths
  // backwards, which it can do only with relative ones.
  const target = (path: string): string[] => [relative(process.cwd(), path).replaceAll("\\", "/")];
  const paths: Record<string, string[]> = {
    raycost: target(packageFile("dist/types/index.d.ts")),
    "raycost/dist/*": target(packageFile("dist/*")),
  };
  for (const name of sharedPackages) {
    const folder = packageFolder(name, requireModule);
    paths[name] = target(folder);
    paths[`${name}/*`] = target(join(folder, "*"));
  }
  const typeRoots = [join(packageFolder("@types/node", tslabRequire()), "..")];
  return { paths, pathsBasePath: process.cwd(), typeRoots, types: ["node"] };
}

/** Makes `require` give the shared packages to every module of this process. */
export function shareModules(raycost: object): void {
  const files = new Map(sharedPackages.map((name) => [name, requireModule.resolve(name)]));
  const load = Module.prototype.require;
  Module.prototype.require = function (id: string): unknown {
    return id === "raycost" ? raycost : load.call(this, files.get(id) ?? id);
  };
}
