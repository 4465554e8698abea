import { availableParallelism, cpus, totalmem } from "node:os";
import type { Table } from "apache-arrow";
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { wrongInput } from "../runtime/messages.js";
import { version } from "../runtime/package.js";
import { isTable } from "./columns.js";
import { shortHash } from "./hash.js";

/** The version of the stored tables and journals that this code writes, and the newest that it reads. */
export const FORMAT_VERSION = 1;

/** Keys of an Arrow schema's metadata, and of a Parquet file's. */
export const FORMAT_KEY = "raycost.format";
export const PROVENANCE_KEY = "raycost.provenance";

/** Where a table came from. */
export interface Provenance {
  formatVersion: number;
  /** The spec as it was given. Scenes, rays and callbacks are described rather than stored. */
  spec: unknown;
  /** A hash of all the runs that the spec asks for. The shards of one sweep share it. */
  experiment: string;
  /** How many runs the whole spec asks for. */
  runs: number;
  /** Present when the table holds one shard, which has `runs` of them. */
  shard?: { index: number; count: number; runs: number };
  seeds: { scenes: number[]; rays: number[] };
  scenes: { scene: string; sceneHash: string }[];
  /** `code` is a hash of the compiled library, which tells apart two builds of one version. */
  library: { version: string; code: string };
  /** Every machine that made a row. The `machine` column holds its `id`. */
  machines: Machine[];
  created: string;
}

export interface Machine {
  id: string;
  cpu: string;
  cores: number;
  memoryBytes: number;
  platform: string;
  node: string;
}

const provenanceSchema: z.ZodType<Provenance> = z.object({
  formatVersion: z.int(),
  spec: z.unknown(),
  experiment: z.string(),
  runs: z.int(),
  shard: z.object({ index: z.int(), count: z.int(), runs: z.int() }).optional(),
  seeds: z.object({ scenes: z.array(z.number()), rays: z.array(z.number()) }),
  scenes: z.array(z.object({ scene: z.string(), sceneHash: z.string() })),
  library: z.object({ version: z.string(), code: z.string() }),
  machines: z.array(
    z.object({
      id: z.string(),
      cpu: z.string(),
      cores: z.number(),
      memoryBytes: z.number(),
      platform: z.string(),
      node: z.string(),
    }),
  ),
  created: z.string(),
});

/** The spec, seeds, scene hashes, versions and machines behind a sweep's table. */
export function provenanceOf(table: Table): Provenance {
  if (!isTable(table)) throw wrongInput("provenanceOf", "a sweep's table", table);
  const text = table.schema.metadata.get(PROVENANCE_KEY);
  if (text === undefined)
    throw new RaycostError("This table has no provenance: it did not come from a sweep.");
  return parseProvenance(text, "This table");
}

export function parseProvenance(text: string, owner: string): Provenance {
  let stored: { formatVersion?: unknown } | null = null;
  try {
    stored = JSON.parse(text);
    return provenanceSchema.parse(stored);
  } catch (cause) {
    throw new RaycostError(`${owner} has damaged provenance.`, { cause });
  } finally {
    checkFormatVersion(stored?.formatVersion, owner);
  }
}

export function checkFormatVersion(found: unknown, owner: string): void {
  if (Number(found) > FORMAT_VERSION) {
    throw new RaycostError(
      `${owner} has format version ${found}, but raycost ${version} reads up to ${FORMAT_VERSION}. Update raycost.`,
    );
  }
}

/** Tables are made to be shared, so this names no host, user or folder. */
export function thisMachine(): Machine {
  const machine = {
    cpu: cpus()[0]?.model ?? "unknown",
    cores: availableParallelism(),
    memoryBytes: totalmem(),
    platform: `${process.platform}-${process.arch}`,
    node: process.versions.node,
  };
  return { id: shortHash(JSON.stringify(machine)), ...machine };
}
