import { readFileSync } from "node:fs";
import { packageFile, version } from "../runtime/package.js";
import { kernelBytes } from "../runtime/workspace.js";
import { shortHash } from "./hash.js";
import type { Provenance } from "./provenance.js";

/**
 * The CommonJS bundle is all of the calling thread's code in one file, whichever build is running. It is
 * hashed on loading: if raycost is rebuilt under an open notebook, the old code is what makes the rows.
 */
const hostCode = shortHash(
  ...["dist/index.cjs", "dist/worker.js"].map((file) => readFileSync(packageFile(file))),
);

export function thisLibrary(): Provenance["library"] {
  return { version, code: shortHash(hostCode, kernelBytes()) };
}
