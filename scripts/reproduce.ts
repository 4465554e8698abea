/**
 * Executes our notebooks and compares their sweeps' counters with the tables in `data/results/`.
 * `npm run reproduce -- 03 05` chooses notebooks by the start of their names.
 * `--update` stores the new outputs and tables instead.
 */
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import {
  compareTables,
  describeComparison,
  InterruptError,
  listScenes,
  openTable,
  provenanceOf,
  RaycostError,
  runNotebook,
  type SceneInfo,
} from "raycost";
import { PROVENANCE_KEY } from "../src/experiment/provenance.js";

/** The files that hold a sweep's results, and not some other table. */
async function sweepsAmong(files: string[]): Promise<string[]> {
  const tables = await Promise.all(files.map((file) => openTable(file)));
  return files.filter((_, index) => tables[index].schema.metadata.has(PROVENANCE_KEY));
}

function storedIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** The scenes of a stored table that come from outside the project, alone or merged with others. */
async function outsideScenes(file: string): Promise<SceneInfo[]> {
  const names = provenanceOf(await openTable(file)).scenes.flatMap(({ scene }) => scene.split(" + "));
  return listScenes().filter(({ name, credit }) => credit && names.includes(name));
}

/** Updating without a scene would replace its results with nothing. */
async function requireScenes(notebook: string, folder: string): Promise<void> {
  const used = await Promise.all(storedIn(folder).map((name) => outsideScenes(join(folder, name))));
  const missing = used.flat().filter(({ present }) => !present);
  if (missing.length === 0) return;
  const notes = new Set(missing.map(({ name, note }) => `  ${name}: ${note}`));
  const problem = `${notebook} was not updated, because its stored results need scenes that are missing.`;
  throw new RaycostError([problem, ...notes].join("\n"));
}

function store(files: string[], folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  for (const file of files) {
    mkdirSync(folder, { recursive: true });
    copyFileSync(file, join(folder, basename(file)));
    console.log(`Stored ${join(folder, basename(file))}`);
  }
}

/** Whether nothing contradicts the stored tables. A sweep or a row that needs a missing scene is only listed. */
async function agree(files: string[], folder: string): Promise<boolean> {
  const made = new Map(files.map((file) => [basename(file), file]));
  const stored = storedIn(folder);
  let same = true;
  for (const name of new Set([...stored, ...made.keys()])) {
    const file = made.get(name);
    console.log(`\n${join(folder, name)}`);
    if (!file) {
      console.log("Not compared: the notebook did not make this table.");
    } else if (!stored.includes(name)) {
      console.log("DIFFERENT: this table is not stored.");
      same = false;
    } else {
      const comparison = compareTables(await openTable(join(folder, name)), await openTable(file));
      console.log(describeComparison(comparison));
      // This machine may have other copies of published scenes, or other scenes, and so no row to compare.
      const excused = comparison.compared === 0 && (await outsideScenes(join(folder, name))).length > 0;
      same &&= comparison.same || excused;
    }
  }
  return same;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { update: { type: "boolean" } },
});
const all = readdirSync("notebooks").filter((file) => file.endsWith(".ipynb"));
const unknown = positionals.find((start) => !all.some((file) => file.startsWith(start)));
if (unknown) throw new RaycostError(`No notebook's name starts with "${unknown}".`);
const chosen = all.filter(
  (file) => positionals.length === 0 || positionals.some((start) => file.startsWith(start)),
);

const failed: string[] = [];
for (const file of chosen) {
  const start = performance.now();
  const folder = join("data/results", basename(file, ".ipynb"));
  try {
    if (values.update) await requireScenes(file, folder);
    const { tables } = await runNotebook(join("notebooks", file), { inPlace: values.update });
    console.log(`\n${file} ran in ${Math.round((performance.now() - start) / 1000)} s.`);
    const sweeps = await sweepsAmong(tables);
    if (values.update) store(sweeps, folder);
    else if (!(await agree(sweeps, folder))) failed.push(file);
  } catch (error) {
    if (error instanceof InterruptError || !(error instanceof RaycostError)) throw error;
    console.error(error.message);
    failed.push(file);
  }
}

if (failed.length > 0) {
  console.error(`\nFailed: ${failed.join(", ")}`);
  process.exitCode = 1;
} else if (!values.update) {
  console.log("\nEvery counter that was compared is as stored.");
}
