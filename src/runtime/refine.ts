import { countTriangles, type HeightfieldGeometry, type SubdivisionGeometry } from "./geometry.js";
import { defineGeometry } from "./shapes.js";
import { inSpareWorkspace } from "./store.js";

/** The triangles of a subdivision surface or a heightfield, nine floats each, as a ray would refine them. */
export function refine(geometry: SubdivisionGeometry | HeightfieldGeometry): Float32Array {
  return inSpareWorkspace((workspace) =>
    workspace.runHere(() => {
      const shape = workspace.kernel.createShapes(1);
      defineGeometry(workspace, shape, geometry, 0);
      const corners = workspace.kernel.triangulate(shape);
      return workspace.view(Float32Array, corners, 9 * countTriangles(geometry)).slice();
    }),
  );
}
