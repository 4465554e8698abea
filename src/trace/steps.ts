/** Watches the real traversal, step by step. It runs a copy of the loop that ordinary tracing does not use. */
import type { Tree } from "../tree/tree.js";
import { refuseInvalidRay, type TraceSettings } from "./batches.js";
import { arraySource } from "./trace.js";

/** What a step's `kind` counts, in the order of `Step` in `kernel/rays/ray.ts`. */
export const stepKinds = ["box", "interior", "plane", "leaf", "triangle"] as const;

export interface Observer {
  /**
   * `key >>> 0` names the node, as `TreeNodes.key` does. `distance` is to the box, plane or triangle, and
   * NaN for a miss. In any step but a triangle's, `triangle` is the first of the instance that the ray is in.
   */
  onStep(kind: number, key: number, triangle: number, distance: number): void;
  /** Follows the last step of each ray. */
  onRayEnd(ray: number): void;
}

/** Traces the rays on the calling thread, in order. */
export function observeRays(
  tree: Tree,
  rays: Float32Array,
  { query, earlyExit, signal }: Omit<TraceSettings, "threads">,
  observer: Observer,
): Promise<void> {
  const source = arraySource(rays);
  return tree.enter({ threads: 0, signal }, (workspace, crew) => {
    const { kernel } = workspace;
    const capacity = kernel.batchCapacity();
    let ray = 0;
    const step = (): boolean => {
      if (ray === source.count) return false;
      const index = ray % capacity;
      if (index === 0) {
        kernel.openBatch(source.load(workspace, ray, capacity), query === "any", earlyExit, true);
      }
      kernel.traceRange(index, index + 1);
      refuseInvalidRay(workspace, ray - index);
      observer.onRayEnd(ray++);
      return true;
    };
    const stopListening = workspace.listen({ onStep: observer.onStep.bind(observer) });
    return workspace.runInSlices(step, crew.signal).finally(stopListening);
  });
}
