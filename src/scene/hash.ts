import { createHash } from "node:crypto";
import type { Geometry, Placement } from "../runtime/geometry.js";
import { once } from "../runtime/once.js";

/** Changes whenever the same geometry would hash differently. */
const HASH_VERSION = 1;

/** SHA-256 of geometry and its placement, in hexadecimal. What is shared is read once. Names do not count. */
export function hashPlacements(placements: readonly Placement[]): string {
  const hashArray = once((array: Float32Array | Uint32Array) =>
    createHash("sha256").update(array).digest("hex"),
  );
  const describe = (geometry: Geometry): string => {
    const vertices = `${geometry.kind} ${hashArray(geometry.positions)}`;
    if (geometry.kind === "heightfield") return `${vertices} ${geometry.columns}`;
    const levels = geometry.kind === "subdivision" ? geometry.levels : 0;
    return `${vertices} ${geometry.indices ? hashArray(geometry.indices) : "-"} ${levels}`;
  };
  const hashGeometries = once((geometries: readonly Geometry[]) =>
    createHash("sha256").update(geometries.map(describe).join("\n")).digest(),
  );

  const hash = createHash("sha256").update(`raycost scene ${HASH_VERSION}\n`);
  const inWorldSpace = new Float64Array(16);
  for (const { geometries, transform } of placements) {
    hash.update(hashGeometries(geometries)).update(transform ?? inWorldSpace);
  }
  return hash.digest("hex");
}
