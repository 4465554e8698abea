import { rmSync, writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { compareTables, describeComparison } from "../../src/experiment/compare.js";
import { openTable } from "../../src/experiment/files.js";
import { frameOf } from "../../src/experiment/frame-of.js";
import { reproduce } from "../../src/experiment/reproduce.js";
import { resultsOf, toTable } from "../../src/experiment/results.js";
import { rowOf, rowsOf } from "../../src/experiment/rows.js";
import { sweep } from "../../src/experiment/sweep.js";
import { sceneFromTriangles } from "../../src/scene/create.js";
import { loadScene } from "../../src/scene/load.js";
import { evenCounts, objText, small, soup, temporaryFolder } from "./support.js";

// As in a later session, nothing is known of a row but its cells.
vi.mock("../../src/experiment/live.js", () => ({ remember() {}, recall() {}, keepAliveWith() {} }));

function edited(table, edit) {
  const { provenance, rows } = resultsOf(table);
  return toTable({ provenance, rows: rows.map((row, at) => ({ ...row, ...edit(row, at) })) });
}

test("a saved table reproduces, and gives back its frames", async () => {
  const out = temporaryFolder()("a.arrow");
  const camera = { eye: [30, 40, 50], target: [0, 0, 0], fov: 60 };
  await sweep(
    [
      { ...small, seed: 3, builder: ["binned", "kd"], lazyDepth: [1, "all"], traversalCost: 2, repeats: 1 },
      { ...small, camera, rotation: { y: 45, z: 30 }, rays: ["ao", "path"], raySeed: 9, metrics: "epo" },
      { ...small, query: "any", threads: 1 },
    ],
    { out },
  );
  const comparison = await reproduce(out);
  expect(comparison).toMatchObject({ same: true, compared: 7, differences: [], notCompared: [] });
  expect(comparison.columns).toEqual(expect.arrayContaining(["sah", "nodes", "tests", "expansions", "epo"]));
  expect(comparison.timeRatios.map(({ column }) => column)).toEqual(["buildMs", "traceMs", "totalMs"]);
  for (const row of rowsOf(await openTable(out))) expect((await frameOf(row)).stats().tests).toBe(row.tests);
});

test("a counter that differs is reported by column and row, and times as ratios", async () => {
  const results = await sweep({ ...small, bins: [4, 8], repeats: 1 });
  const { tests } = rowOf(results, { bins: 8 });
  const before = await edited(results, (row, at) => ({
    tests: row.tests + at,
    buildMs: row.buildMs / [2, 8][at],
  }));
  const comparison = compareTables(before, results);
  const row = "scene voxel-city, builder binned, bins 8";
  expect(comparison.same).toBe(false);
  expect(comparison.differences).toEqual([{ column: "tests", row, before: tests + 1, after: tests }]);
  expect(describeComparison(comparison)).toContain(
    `DIFFERENT: tests, in 1 of 2 rows\n  ${row}: was ${tests + 1}`,
  );
  expect(describeComparison(comparison)).toContain("buildMs: 4.00x the earlier time (2.00x to 8.00x)");
  expect((await reproduce(before)).differences).toEqual(comparison.differences);
  await expect(frameOf(rowOf(before, { bins: 8 }))).rejects.toThrow(/the code has changed/);
});

test("a run that now fails is a difference, and runs in one table only are listed", async () => {
  const [before, after] = [await sweep({ ...small, bins: [4, 8] }), await sweep({ ...small, bins: [8, 16] })];
  const { differences, notCompared } = compareTables(
    before,
    await edited(after, () => ({ error: "Broke." })),
  );
  expect(differences).toMatchObject([{ column: "error", after: "Broke." }]);
  expect(notCompared.map(({ reason }) => /earlier|later/.exec(reason)[0])).toEqual(["earlier", "later"]);
});

test("rows are not compared if their scene is missing or changed, or a callback made them", async () => {
  const path = temporaryFolder();
  const made = sceneFromTriangles(soup(20));
  for (const name of ["gone.obj", "changed.obj"]) writeFileSync(path(name), objText(soup(10)));
  const results = await sweep([
    { scene: [path("gone.obj"), path("changed.obj"), made], size: 8, repeats: 0 },
    { ...small, cost: evenCounts, label: "mine" },
  ]);
  rmSync(path("gone.obj"));
  writeFileSync(path("changed.obj"), objText(soup(11)));

  const { same, compared, notCompared } = await reproduce(results);
  expect([same, compared]).toEqual([false, 0]);
  const reasons = [/scene is missing/, /another hash/, /made in code/, /callback/];
  expect(notCompared.map(({ reason }) => reason)).toEqual(reasons.map((each) => expect.stringMatching(each)));
  expect(await reproduce(results, { scenes: [made] })).toMatchObject({ same: true, compared: 1 });

  const [, changed, fromCode, callback] = rowsOf(results);
  await expect(frameOf(changed)).rejects.toThrow(/not the one that this row measured/);
  await expect(frameOf(callback)).rejects.toThrow(/does not record the callback "mine"/);
  expect((await frameOf(fromCode, made)).stats().tests).toBe(fromCode.tests);
});

test("rows with an automatic camera reproduce", async () => {
  const results = await sweep({ ...small, camera: [{ up: [0, 0, 1] }, { fov: 20 }] });
  expect(rowsOf(results).map((row) => row.camera)).toEqual(['{"up":[0,0,1]}', '{"fov":20}']);
  expect(await reproduce(results)).toMatchObject({ same: true, compared: 2 });
});

test("a scene straight from loadScene is loaded again, but not one that was changed", async () => {
  const file = temporaryFolder()("ship.obj");
  writeFileSync(file, objText(soup(10)));
  const [ship, city] = [await loadScene(file), await loadScene("voxel-city", { triangles: 1000, seed: 4 })];
  const results = await sweep({ scene: [ship, city, ship.scale(2)], size: 8, repeats: 0 });
  expect(rowsOf(results).map((row) => row.source)).toEqual([file, "voxel-city", null]);
  const notCompared = [{ reason: expect.stringMatching(/made in code/) }];
  expect(await reproduce(results)).toMatchObject({ same: true, compared: 2, notCompared });
});
