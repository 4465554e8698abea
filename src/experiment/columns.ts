import type { Bool, Float64, Table, Utf8 } from "apache-arrow";
import type { MetricName } from "../quality/metrics.js";
import type { TraceStats } from "../trace/result.js";
import type { BuilderName } from "../tree/builders.js";
import type { TreeStats } from "../tree/stats.js";
import type { BuilderOptions, SceneParameters } from "./spec.js";

/** One value of a result table. */
export type Cell = number | string | boolean | null;

/** A row as it is stored: a missing value is null or absent. */
export type Cells = Record<string, Cell>;

/** An option is null where it does not apply, and where a numeric one was a word such as "all". */
type OptionCells<Options> = {
  -readonly [Name in keyof Options]-?: Extract<Options[Name], number | boolean> | null;
};

/** One run of a sweep. `docs/experiments.md` describes the columns. */
export type SweepRow = OptionCells<SceneParameters & Omit<BuilderOptions, "cost" | "split">> &
  TreeStats &
  Omit<TraceStats, "rays"> &
  Record<MetricName | (typeof timeColumns)[number], number> & {
    scene: string;
    rotation: string;
    rotationX: number;
    rotationY: number;
    rotationZ: number;
    builder: BuilderName;
    label: string | null;
    lazy: boolean;
    camera: string;
    width: number;
    height: number;
    rays: string;
    raySeed: number | null;
    radius: number | null;
    bounces: number | null;
    query: string;
    earlyExit: boolean;
    threads: number;
    triangleCount: number;
    rayCount: number;
    error: string | null;
    repeats: number;
    callback: string | null;
    source: string | null;
    sceneHash: string | null;
    rayHash: string | null;
    machine: string;
    run: string;
    order: number;
  };

type ArrowType<Value> = [Value] extends [number] ? Float64 : [Value] extends [boolean] ? Bool : Utf8;

/** An Arrow table with one row for each run, and its provenance in the schema's metadata. */
export type SweepTable = Table<{ [Name in keyof SweepRow]: ArrowType<NonNullable<SweepRow[Name]>> }>;

/** The medians that two tables compare as ratios. */
export const medianTimeColumns = ["buildMs", "traceMs", "totalMs"] as const;

/** Results that depend on the machine. Every other result is exact. */
export const timeColumns = [
  ...medianTimeColumns,
  "buildSpreadMs",
  "traceSpreadMs",
  "totalSpreadMs",
  "raysPerSecond",
  "testsPerSecond",
] as const;

/** Settings that follow the builder's options. They end with the last setting of a row. */
export const raySettingColumns = [
  "camera",
  "width",
  "height",
  "rays",
  "raySeed",
  "radius",
  "bounces",
  "query",
  "earlyExit",
  "threads",
] as const;

/** What a row records about how it was made. These columns come last. */
export const recordColumns = [
  "error",
  "repeats",
  "callback",
  "source",
  "sceneHash",
  "rayHash",
  "machine",
  "run",
  "order",
] as const;

/** Columns that hold text, even when every row leaves them empty. */
export const textColumns: ReadonlySet<string> = new Set([
  ...["scene", "rotation", "builder", "label", "camera", "rays", "query"],
  ...recordColumns.filter((name) => name !== "repeats" && name !== "order"),
]);

/** By shape, so that asking does not load Arrow, and a table from either of its copies passes. */
export function isTable(value: unknown): value is Table {
  return typeof (value as Partial<Table> | null)?.getChild === "function";
}
