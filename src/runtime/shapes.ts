/** Describes unrefined shapes to the kernel. Call these inside `runHere`. */
import { mat4 } from "gl-matrix";
import { countTriangles, type Geometry, gather, type Placement } from "./geometry.js";
import type { Address } from "./kernel.js";
import type { Workspace } from "./workspace.js";

/** The kernel frees a mesh's arrays once it is refined, so each has copies of its own. */
export function defineGeometry(
  workspace: Workspace,
  shape: Address,
  geometry: Geometry,
  firstTriangle: number,
): void {
  const { kernel } = workspace;
  const { positions } = geometry;
  if (geometry.kind === "heightfield") {
    kernel.defineHeightfield(
      shape,
      firstTriangle,
      workspace.put(positions),
      geometry.columns - 1,
      geometry.rows - 1,
    );
    return;
  }

  const { indices } = geometry;
  const corners = indices?.length ?? positions.length / 3;
  const levels = geometry.kind === "subdivision" ? geometry.levels : -1;
  if (indices && levels < 0 && positions.length > 2 * corners) {
    // Many meshes may index one array of vertices. Each takes only those that it uses.
    const used = kernel.allocate(corners, 12);
    gather(positions, indices, workspace.view(Float32Array, used, 3 * corners), 0);
    kernel.defineMesh(shape, firstTriangle, used, corners, 0, corners / 3, levels);
  } else {
    const faces = indices ? workspace.put(indices) : 0;
    kernel.defineMesh(
      shape,
      firstTriangle,
      workspace.put(positions),
      positions.length / 3,
      faces,
      corners / 3,
      levels,
    );
  }
}

/** Makes the scene a group of shapes and instances. Instances of the same geometries share one prototype. */
export function definePlacements(workspace: Workspace, placements: readonly Placement[]): void {
  const { kernel } = workspace;
  const prototypes = new Map<readonly Geometry[], Address>();

  function defineAll(
    shapes: Address,
    start: number,
    geometries: readonly Geometry[],
    firstTriangle: number,
  ): void {
    let triangle = firstTriangle;
    geometries.forEach((geometry, index) => {
      defineGeometry(workspace, kernel.shapeAt(shapes, start + index), geometry, triangle);
      triangle += countTriangles(geometry);
    });
  }

  function group(shapes: Address, count: number): Address {
    const shape = kernel.createShapes(1);
    kernel.defineGroup(shape, shapes, count);
    return shape;
  }

  function prototypeOf(geometries: readonly Geometry[]): Address {
    let prototype = prototypes.get(geometries);
    if (prototype === undefined) {
      const shapes = kernel.createShapes(geometries.length);
      defineAll(shapes, 0, geometries, 0);
      prototype = geometries.length === 1 ? shapes : group(shapes, geometries.length);
      prototypes.set(geometries, prototype);
    }
    return prototype;
  }

  const sizeOf = ({ transform, geometries }: Placement): number => (transform ? 1 : geometries.length);
  const shapes = kernel.createShapes(placements.reduce((sum, placement) => sum + sizeOf(placement), 0));
  let count = 0;
  for (const placement of placements) {
    const { geometries, transform, firstTriangle } = placement;
    if (transform) {
      const matrices = kernel.createMatrices();
      workspace.view(Float64Array, matrices, 16).set(transform);
      mat4.invert(workspace.view(Float64Array, matrices + 128, 16), transform);
      kernel.defineInstance(kernel.shapeAt(shapes, count), firstTriangle, prototypeOf(geometries), matrices);
    } else defineAll(shapes, count, geometries, firstTriangle);
    count += sizeOf(placement);
  }
  kernel.setScene(group(shapes, count));
}
