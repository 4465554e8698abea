export type { TraceOptions } from "./batches.js";
export { type Counter, counterNames } from "./counters.js";
export { makeRays, type RayKind, type RayOptions, type RaySet, rayKinds } from "./ray-sets.js";
export { type Frame, type RenderOptions, render } from "./render.js";
export type { Trace, TraceStats } from "./result.js";
export { trace } from "./trace.js";
