import type { HeightfieldGeometry, SubdivisionGeometry } from "./geometry.js";

/** The triangles of a subdivision surface or a heightfield, nine floats each. */
export function refine(geometry: SubdivisionGeometry | HeightfieldGeometry): Float32Array {
  throw new Error(`The kernel cannot refine a ${geometry.kind} yet.`);
}
