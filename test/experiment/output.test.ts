import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { openTable, saveTable } from "../../src/experiment/files.js";
import { readJournals } from "../../src/experiment/journal.js";
import { cellsOf, resultsOf, toTable } from "../../src/experiment/results.js";
import { sweep } from "../../src/experiment/sweep.js";
import { packageFile } from "../../src/runtime/package.js";
import { sceneFromTriangles } from "../../src/scene/create.js";
import {
  evenCounts,
  exactRows,
  objText,
  onProgress,
  randomNumbers,
  small,
  soup,
  temporaryFolder,
  warnings,
} from "./support.js";

// A reused row keeps its times to the last bit, and a row that is made again does not.
const timed = { ...small, repeats: 1 };
const timesOf = (table) => [...table.getChild("totalMs")];
const long = { ...timed, size: [24, 32], traversalCost: [1, 2, 3, 4, 5], bins: [4, 8, 16, 32] };

/** Runs a sweep in a process of its own. With `blocks`, its files stop growing there, as on a full disk. */
function startSweep(spec, out, blocks = "unlimited") {
  const code = `import { sweep } from "raycost"; await sweep(JSON.parse(process.argv[1]), { out: process.argv[2] });`;
  const command = [process.execPath, "--input-type=module", "-e", code, JSON.stringify(spec), out];
  const child = spawn("bash", ["-c", `ulimit -f ${blocks}; exec "$@"`, "bash", ...command]);
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  return { child, ended: once(child, "close").then(([status]) => ({ status, errors })) };
}

const journalled = (out) => readJournals(out).flatMap(({ rows }) => rows);

async function untilJournalled(out, count, child) {
  while (journalled(out).length < count && child.exitCode === null) await setTimeout(2);
}

test("running again computes only what is missing", async () => {
  const path = temporaryFolder();
  const out = path("new/a.arrow");
  const first = await sweep({ ...timed, bins: [8, 16] }, { out });
  const second = await sweep({ ...timed, bins: [4, 8, 16] }, { out });
  expect(timesOf(second).slice(1)).toEqual(timesOf(first));
  expect(exactRows(second)).toEqual(exactRows(await sweep({ ...timed, bins: [4, 8, 16] })));
  expect(cellsOf(await openTable(out))).toEqual(cellsOf(second));
  expect(readdirSync(path("new"))).toEqual(["a.arrow"]);
});

test("a row is not reused after a change of code, repeats or metrics", async () => {
  const out = temporaryFolder()("a.arrow");
  const { provenance, rows } = resultsOf(await sweep(timed));
  await saveTable(
    await toTable({ rows, provenance: { ...provenance, library: { version: "0", code: "0" } } }),
    out,
  );
  const times = [rows[0].totalMs];
  for (const change of [{}, { repeats: 2 }, { repeats: 2, metrics: "siblingOverlap" }]) {
    times.push(...timesOf(await sweep({ ...timed, ...change }, { out })));
  }
  expect(new Set(times).size).toBe(4);
});

test("a changed scene is measured again, and the earlier results are kept", async () => {
  const [path, printed] = [temporaryFolder(), warnings()];
  const [spec, out] = [{ scene: path("a.obj"), size: 8 }, path("a.arrow")];
  await sweep(spec, { out });
  writeFileSync(spec.scene, objText(soup(20)));
  const first = await sweep(spec, { out });
  writeFileSync(spec.scene, objText(soup(30)));
  const second = await sweep(spec, { out });
  expect([first.get(0).triangleCount, second.get(0).triangleCount]).toEqual([20, 30]);
  const backup = /now in (.*)\.$/.exec(printed[1])[1];
  expect(cellsOf(await openTable(backup))).toEqual(cellsOf(first));
});

test("an unfinished sweep's rows outlast an attempt that cannot find their scene", async () => {
  const [path] = [temporaryFolder(), warnings()];
  const [spec, out] = [{ scene: path("a.obj"), size: 8, bins: [4, 8] }, path("a.arrow")];
  writeFileSync(spec.scene, objText(soup(20)));
  const controller = new AbortController();
  onProgress(({ unit, done }) => unit === "runs" && done === 1 && controller.abort());
  await expect(sweep(spec, { out, signal: controller.signal })).rejects.toThrow(/Interrupted/);
  const [finished] = timesOf(await openTable(out, { partial: true }));

  renameSync(spec.scene, path("away"));
  expect(timesOf(await sweep(spec, { out }))).toEqual([null, null]);
  renameSync(path("away"), spec.scene);
  expect(timesOf(await sweep(spec, { out }))).toEqual([finished, expect.any(Number)]);
  expect(readJournals(out)).toEqual([]);
});

test("a row is not reused after a change to the user's rays", async () => {
  const [out] = [temporaryFolder()("a.arrow"), warnings()];
  const spec = { scene: sceneFromTriangles(Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0)) };
  const hitsUpTo = async (tMax) =>
    (await sweep({ ...spec, rays: Float32Array.of(0, 0, 1, 0, 0, 0, -1, tMax) }, { out })).get(0).hits;
  expect([await hitsUpTo(2), await hitsUpTo(0.5)]).toEqual([1, 0]);
});

test("the code's hash follows the kernel and the bundle, as they were when loaded", () => {
  const path = temporaryFolder();
  for (const name of ["dist", "package.json"]) cpSync(packageFile(name), path(name), { recursive: true });
  symlinkSync(packageFile("node_modules"), path("node_modules"), "junction");
  // Each process rebuilds a file between two sweeps. These four bytes are an empty custom section.
  const code = `
    const { sweep, provenanceOf } = require("raycost");
    const hash = async () => console.log(provenanceOf(await sweep(${JSON.stringify(small)})).library.code);
    const [file, extra] = process.argv.slice(1);
    hash().then(() => file && fs.appendFileSync(file, extra, "hex")).then(hash);`;
  const hashes = [["dist/kernel.wasm", "00020178"], ["dist/index.cjs", "0a"], []].map((change) =>
    execFileSync(process.execPath, ["-e", code, ...change], { cwd: path(), encoding: "utf8" }).split("\n"),
  );
  for (const [before, after] of hashes) expect(after).toBe(before);
  expect(new Set(hashes.map(([before]) => before)).size).toBe(3);
});

test("a callback's row is never reused", async () => {
  const out = temporaryFolder()("a.arrow");
  const spec = { ...timed, cost: [undefined, evenCounts], label: "mine" };
  const [first, second] = [timesOf(await sweep(spec, { out })), timesOf(await sweep(spec, { out }))];
  expect([second[0] === first[0], second[1] === first[1]]).toEqual([true, false]);
});

test("another experiment, another shard and another kind of file are never overwritten", async () => {
  const path = temporaryFolder();
  const spec = { ...small, bins: [4, 8] };
  await sweep(spec, { out: path("a.arrow"), shard: "1/2" });
  writeFileSync(path("notes"), "mine");
  const before = readFileSync(path("a.arrow"));
  await expect(sweep({ ...spec, size: 8 }, { out: path("a.arrow") })).rejects.toThrow(/does not ask for/);
  await expect(sweep(spec, { out: path("a.arrow"), shard: "2/2" })).rejects.toThrow(/does not ask for/);
  await expect(sweep(spec, { out: path("notes") })).rejects.toThrow(
    /not an Arrow IPC file. It was not overwritten/,
  );
  await expect(sweep(spec, { out: path("a.csv") })).rejects.toThrow(/Export its table afterwards/);
  await expect(sweep(spec, { out: path() })).rejects.toThrow(/Cannot read .*EISDIR/);
  expect(readFileSync(path("a.arrow"))).toEqual(before);
  expect(readdirSync(path()).sort()).toEqual(["a.arrow", "notes"]);
});

test("a sweep killed at random moments keeps its rows, and ends as an uninterrupted one does", async () => {
  const out = temporaryFolder()("a.arrow");
  const random = randomNumbers(1);
  for (let kill = 0; kill < 4; kill++) {
    const { child, ended } = startSweep(long, out);
    await untilJournalled(out, journalled(out).length + 1 + 3 * random(), child);
    await setTimeout(3 * random());
    child.kill("SIGKILL");
    await ended;
    // On a busy machine the sweep can end before the signal arrives.
    if (existsSync(out)) break;
    appendFileSync(readJournals(out).at(-1).path, '{"scene":"voxel');
    await expect(openTable(out)).rejects.toThrow(/unfinished, with \d+ of 40 runs done/);
  }
  const survivors = cellsOf(await openTable(out, { partial: true }));
  const resumed = await sweep(long, { out });
  expect(survivors.length).toBeGreaterThan(3);
  expect(cellsOf(resumed)).toEqual(expect.arrayContaining(survivors));
  expect(exactRows(resumed)).toEqual(exactRows(await sweep(long)));
  expect(readJournals(out)).toEqual([]);
});

test("Ctrl-C stops a sweep, and its rows stay", async () => {
  const out = temporaryFolder()("a.arrow");
  const { child, ended } = startSweep({ ...long, repeats: 50 }, out);
  await untilJournalled(out, 1, child);
  child.kill("SIGINT");
  expect((await ended).errors).toMatch(/Interrupted/);
  expect((await openTable(out, { partial: true })).numRows).toBeGreaterThan(0);
});

test.each([
  ["the journal", long, 8],
  ["the table", timed, 4],
])("a disk that fills while %s is written loses no finished row", async (_, spec, blocks) => {
  const path = temporaryFolder();
  const out = path("a.arrow");
  const { errors } = await startSweep(spec, out, blocks).ended;
  expect(errors).toMatch(/Cannot write .*a\.arrow: EFBIG.*running the sweep again resumes it/);
  const survivors = cellsOf(await openTable(out, { partial: true }));
  expect(survivors.length).toBeGreaterThan(0);
  expect(cellsOf(await sweep(spec, { out }))).toEqual(expect.arrayContaining(survivors));
  expect(readdirSync(path())).toEqual(["a.arrow"]);
});

test("two processes that run one sweep into one file both leave it whole", async () => {
  const path = temporaryFolder();
  const ends = await Promise.all([1, 2].map(() => startSweep(long, path("a.arrow")).ended));
  expect(ends).toEqual(Array(2).fill({ status: 0, errors: "" }));
  expect(exactRows(await openTable(path("a.arrow")))).toEqual(exactRows(await sweep(long)));
  expect(readdirSync(path())).toEqual(["a.arrow"]);
});

test("of two experiments that start on one file together, one gives way", async () => {
  const out = temporaryFolder()("a.arrow");
  const ends = await Promise.allSettled(
    [4, 8].map((size) => sweep({ ...small, size, bins: [4, 8] }, { out })),
  );
  expect(ends[1].reason.message).toMatch(/does not ask for/);
  expect(cellsOf(await openTable(out))).toEqual(cellsOf(ends[0].value));
});
