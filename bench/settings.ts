import { availableParallelism } from "node:os";
import type { PeerName } from "./tracers/tracer.js";

/** What the command line asked for. `npm run bench -- --help` describes each. */
export interface Settings {
  readonly scenes: string[];
  readonly cameras?: string;
  readonly triangles?: number;
  readonly builder?: string[];
  readonly rays?: string[];
  readonly only?: RegExp;
  readonly peers: PeerName[];
  readonly size: number;
  readonly repeats: number;
}

export const allThreads: number = availableParallelism();

/** Whether the filters let a row through. A row that uses no builder is not left out by `--builder`. */
export function wanted(settings: Settings, name: string, builder?: string): boolean {
  if (builder !== undefined && settings.builder && !settings.builder.includes(builder)) return false;
  return settings.only?.test(name) ?? true;
}
