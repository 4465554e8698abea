/** Feeds rays to the kernel a batch at a time, and collects its columns. */
import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { MAX_COORDINATE } from "../runtime/kernel.js";
import { grouped } from "../runtime/messages.js";
import { type WorkOptions, workOptions } from "../runtime/pool.js";
import { withProgress } from "../runtime/progress.js";
import type { Workspace } from "../runtime/workspace.js";
import type { Tree } from "../tree/tree.js";
import { type Columns, counterNames, createColumns } from "./counters.js";
import { createTrace, type Query, type Trace } from "./result.js";

/** Results take 40 bytes a ray. */
const MAX_RAYS = 2 ** 26;
const REPORT_MS = 100;

export interface TraceOptions extends WorkOptions {
  /** `closest` by default. */
  query?: Query;
  /** If false, a hit does not shorten the ray, which then visits all that it crosses, as the SAH assumes. */
  earlyExit?: boolean;
}

export const traceOptions = {
  query: z.enum(["closest", "any"]).default("closest"),
  earlyExit: z.boolean().default(true),
  ...workOptions,
};

export type TraceSettings = z.output<z.ZodObject<typeof traceOptions>>;

export interface RaySource {
  count: number;
  /** Readies `count` rays, from `first` on. Returns the pixel of the first, or -1 if it wrote the rays itself. */
  load(workspace: Workspace, first: number, count: number): number;
  rays(): Float32Array;
}

export function checkRayCount(count: number): void {
  if (count <= MAX_RAYS) return;
  const [asked, limit] = [count, MAX_RAYS].map(grouped);
  throw new RaycostError(`That is ${asked} rays, and one call takes at most ${limit} (8192 x 8192).`);
}

export function traceSource(tree: Tree, source: RaySource, settings: TraceSettings): Promise<Trace> {
  const { query, earlyExit } = settings;
  return withProgress({ label: "Tracing", unit: "rays", total: source.count }, (report) =>
    tree.enter(settings, async (workspace, crew) => {
      const { kernel } = workspace;
      const start = performance.now();
      const columns = createColumns(source.count);
      const filled = filledColumns(tree, columns);
      for (let first = 0; first < source.count; first += kernel.batchCapacity()) {
        const count = Math.min(kernel.batchCapacity(), source.count - first);
        kernel.openBatch(source.load(workspace, first, count), query === "any", earlyExit, false);
        const reporter = setInterval(() => report(first + Math.min(kernel.raysStarted(), count)), REPORT_MS);
        const tracing = workspace.run("traceBatch", [count], crew).finally(() => clearInterval(reporter));
        // The first write to a page is several times as slow as a copy, so it is made while the rays run.
        const clearing = setImmediate().then(() => {
          for (const column of filled.values()) column.fill(0, first, first + count);
        });
        await Promise.all([tracing, clearing]);
        refuseInvalidRay(workspace, first);
        for (const [index, column] of filled) {
          column.set(workspace.view(Uint32Array, kernel.columnAddress(index), count), first);
        }
        report(first + count);
      }
      return createTrace({
        tree,
        query,
        earlyExit,
        traceMs: performance.now() - start,
        rays: source.rays,
        ...columns,
      });
    }),
  );
}

export function refuseInvalidRay(workspace: Workspace, first: number): void {
  const index = workspace.kernel.invalidRay();
  if (index < 0) return;
  const ray = workspace.view(Float32Array, workspace.kernel.raysAddress() + 32 * index, 8);
  throw new RaycostError(
    `Ray ${first + index} is not valid: origin (${ray.subarray(0, 3).join(", ")}), tMin ${ray[3]}, ` +
      `direction (${ray.subarray(4, 7).join(", ")}), tMax ${ray[7]}. ` +
      `It needs an origin within ${MAX_COORDINATE}, a finite direction that is not zero, and no NaN.`,
  );
}

/** The columns that are not all zeros for this tree, as words, by their numbers in the kernel. */
function filledColumns(tree: Tree, columns: Columns): Map<number, Uint32Array> {
  const allZero: Record<string, boolean> = { planeTests: tree.family !== "kd", expansions: !tree.mayGrow };
  const filled = new Map<number, Uint32Array>();
  (["t", "triangle", ...counterNames] as const).forEach((name, index) => {
    if (!allZero[name]) filled.set(index, new Uint32Array(columns[name].buffer));
  });
  return filled;
}
