import { greatest, group, range } from "d3-array";
import { messageOf, RaycostError } from "../runtime/errors.js";
import { parseOptions } from "../runtime/options.js";
import type { SweepTable } from "./columns.js";
import { listed } from "./compare.js";
import { openTable, partialOptions } from "./files.js";
import type { StoredResults } from "./journal.js";
import type { Provenance } from "./provenance.js";
import { collect, resultsOf, toTable } from "./results.js";
import { sceneParameterColumns } from "./roles.js";

/**
 * Joins the shards of one sweep into the table that a single run would give. Foreign shards are an error.
 * So are missing and unfinished ones, unless `partial` is set.
 */
export async function mergeShards(
  paths: readonly string[],
  options: { partial?: boolean } = {},
): Promise<SweepTable> {
  const { partial } = parseOptions(partialOptions, options, "mergeShards");
  if (!Array.isArray(paths) || paths.length === 0)
    throw new RaycostError("mergeShards takes a list of files.");
  const shards: StoredResults[] = [];
  const gaps: string[] = [];
  for (const path of paths) {
    try {
      shards.push({ path, ...resultsOf(await openTable(path, { partial })) });
    } catch (error) {
      gaps.push(messageOf(error).replace(/^This table/, () => path));
    }
  }

  // The sweep is the one that most of the files belong to.
  const kin = group(shards, ({ provenance: { experiment, library, shard } }) =>
    [experiment, library.code, shard?.count].join(),
  );
  const own = greatest(kin.values(), (members) => members.length);
  if (!own) throw mergeError(gaps);
  const { provenance } = own[0];
  const foreign = shards
    .filter((shard) => !own.includes(shard))
    .map((shard) => whyForeign(shard, provenance));
  const conflicts = [...foreign, ...repeatedShards(own), ...sceneConflicts(own)];
  gaps.push(...missingRows(own));
  if (conflicts.length > 0 || (gaps.length > 0 && !partial)) throw mergeError([...conflicts, ...gaps]);
  if (gaps.length > 0) console.warn(["The merged table is incomplete:", ...listed(gaps)].join("\n"));

  const rows = own.flatMap((shard) => shard.rows);
  return toTable(collect({ ...provenance, shard: undefined }, rows, own));
}

function mergeError(problems: string[]): RaycostError {
  return new RaycostError(["Cannot merge these shards:", ...listed(problems, 30)].join("\n"));
}

/** A whole table counts as the only shard of its sweep. */
function shardOf({ shard, runs }: Provenance): NonNullable<Provenance["shard"]> {
  return shard ?? { index: 1, count: 1, runs };
}

function whyForeign({ path, provenance }: StoredResults, own: Provenance): string {
  if (provenance.experiment !== own.experiment)
    return `${path} is foreign: it is from a different experiment.`;
  if (provenance.library.code !== own.library.code) {
    return `${path} is foreign: a different build of raycost made it.`;
  }
  const { index, count } = shardOf(provenance);
  return `${path} is foreign: it is shard ${index}/${count}, and the others are of ${shardOf(own).count}.`;
}

function repeatedShards(shards: StoredResults[]): string[] {
  return [...group(shards, ({ provenance }) => shardOf(provenance).index)]
    .filter(([, copies]) => copies.length > 1)
    .map(([index, copies]) => `Shard ${index} is given more than once: ${pathsOf(copies)}.`);
}

/** One name, with the same parameters and view, must have meant the same content on every machine. */
function sceneConflicts(shards: StoredResults[]): string[] {
  const uses = shards.flatMap(({ path, rows }) =>
    rows.filter((row) => !row.error).map((row) => ({ path, row })),
  );
  const conflictsIn = (hash: string, settings: string[]): string[] =>
    [...group(uses, ({ row }) => JSON.stringify(settings.map((name) => row[name]))).values()]
      .filter((same) => new Set(same.map(({ row }) => row[hash])).size > 1)
      .map((same) => `Scene ${same[0].row.scene} is not the same in ${pathsOf(same)}, so one is foreign.`);
  const scene = ["scene", ...sceneParameterColumns()];
  const view = [...scene, "rotation", "camera", "rays"];
  return [...new Set([...conflictsIn("sceneHash", scene), ...conflictsIn("rayHash", view)])];
}

function missingRows(shards: StoredResults[]): string[] {
  const { count } = shardOf(shards[0].provenance);
  const present = new Set(shards.map(({ provenance }) => shardOf(provenance).index));
  const missing = range(1, count + 1).filter((index) => !present.has(index));
  const short = shards.filter(({ provenance, rows }) => rows.length < shardOf(provenance).runs);
  return [
    ...(missing.length > 0
      ? [`Missing: shard ${missing.map((index) => `${index}/${count}`).join(", ")}.`]
      : []),
    ...short.map(
      ({ path, provenance, rows }) => `${path} has ${rows.length} of ${shardOf(provenance).runs} rows.`,
    ),
  ];
}

function pathsOf(items: { path: string }[]): string {
  return [...new Set(items.map(({ path }) => path))].join(" and ");
}
