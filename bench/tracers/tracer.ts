import type { RaySet } from "raycost";
import type { Hits } from "../hits.js";
import type { Subject } from "../scenes.js";

/** One library with its settings, holding one scene. Each call times itself, in milliseconds. */
export interface Tracer {
  /** Builds a tree from nothing, in place of the last one. */
  build(): Promise<number>;
  trace(rays: RaySet): Promise<Hits & { ms: number }>;
  /** Traces the camera's rays. Without it, that is `trace` of the primary rays, made beforehand. */
  render?(size: number): Promise<Hits & { ms: number }>;
  /** From an array of triangles to a frame. Without it, that is `build` and then `render`. */
  firstFrame?(size: number): Promise<Hits & { ms: number }>;
  sah?(): number;
  close(): void;
}

export const peerNames = ["embree", "three"] as const;
export type PeerName = (typeof peerNames)[number];

export interface Contender {
  readonly name: string;
  readonly library: "raycost" | PeerName;
  /** For raycost, the name of its builder. */
  readonly builder?: string;
  open(subject: Subject): Tracer;
}

/** A contender's name, which mentions threads only where there are several. */
export function withThreads(name: string, threads: number): string {
  return threads === 1 ? name : `${name}, ${threads} threads`;
}
