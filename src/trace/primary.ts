/** One ray through the centre of each pixel, along rows from the top left. The kernel makes them as it goes. */
import { inSpareWorkspace } from "../runtime/store.js";
import type { Workspace } from "../runtime/workspace.js";
import { type Camera, cameraAxes } from "../scene/camera.js";
import { times } from "../scene/vector.js";
import { checkRayCount, type RaySource } from "./batches.js";

export function cameraSource(camera: Camera, width: number, height: number): RaySource {
  const count = width * height;
  checkRayCount(count);
  const { forward, right, up } = cameraAxes(camera);
  const pixel = (2 * Math.tan((camera.fov * Math.PI) / 360)) / height;
  // As `Camera` in `kernel/rays/camera.ts`.
  const floats = [
    ...camera.eye,
    0,
    ...forward,
    0,
    ...times(right, pixel),
    0,
    ...times(up, -pixel),
    0,
    width,
    height,
  ];

  function load(workspace: Workspace, first: number): number {
    workspace.view(Float32Array, workspace.kernel.cameraAddress(), floats.length).set(floats);
    return first;
  }

  function copyRays(workspace: Workspace): Float32Array {
    const { kernel } = workspace;
    const rays = new Float32Array(8 * count);
    for (let first = 0; first < count; first += kernel.batchCapacity()) {
      const size = Math.min(kernel.batchCapacity(), count - first);
      kernel.aimCamera(load(workspace, first), 0, size);
      rays.set(workspace.view(Float32Array, kernel.raysAddress(), 8 * size), 8 * first);
    }
    return rays;
  }

  return { count, load, rays: () => inSpareWorkspace(copyRays) };
}
