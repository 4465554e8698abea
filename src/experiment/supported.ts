/** The rays and metrics that a sweep offers. */
export const rayKinds = ["primary"] as const;
export type RayKind = (typeof rayKinds)[number];
export type RaySet = { kind: string; rays: Float32Array; query: string };
export const metricNames: MetricName[] = [];
export type MetricName = never;
