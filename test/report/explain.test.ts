import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blame, cutLongTriangles } from "../../src/explain/index.js";
import { explain } from "../../src/report/index.js";
import { loadScene, sceneFromTriangles } from "../../src/scene/index.js";
import { makeRays, render } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { corner, mixed, rigging, rowsOf, withSlivers } from "../explain/scenes.js";
import { cli, temporaryFolders } from "../notebook/helpers.js";

const folder = temporaryFolders()();
const size = { width: 32, height: 24, threads: 1 };

async function testsPerRay(scene, options, view = size) {
  return (await render(await buildTree(scene, options), view)).stats().testsPerRay;
}

test("names the slivers, and its figures are those of real builds", async () => {
  const room = await loadScene("cornell-box", { triangles: 3000 });
  const scene = withSlivers(room);
  const report = await explain(scene, size);
  expect(report.objects.get(0).object).toBe("slivers");
  expect(report.summary.join("\n")).toMatch(
    /worst object is "slivers", with 50 triangles.*50 long diagonal/s,
  );
  expect(Object.fromEntries(rowsOf(report.changes).map((row) => [row.change, row.testsPerRay]))).toEqual({
    "As given": await testsPerRay(scene, {}),
    SBVH: await testsPerRay(scene, { builder: "sbvh" }),
    "kd-exact": await testsPerRay(scene, { builder: "kd-exact" }),
    "4-wide": await testsPerRay(scene, { arity: 4 }),
    "Without slivers": await testsPerRay(room, {}),
    "Long diagonals cut": await testsPerRay(await cutLongTriangles(scene), {}),
  });
  expect(report.bundle()["text/html"]).toContain("Without slivers");
});

test("names a group of numbered objects, and every recipe gives its row's figure", async () => {
  const given = { maxLeafSize: 2 };
  const report = await explain(rigging, { ...given, ...size });
  expect(`${report}`).toMatch(/24 objects named like "Rope\*".*All the rest +3 .*{ builder: "kd-exact" }/s);

  const changes = rowsOf(report.changes);
  expect(changes).toHaveLength(6);
  for (const { recipe, testsPerRay: reported } of changes) {
    const run = new Function("scene", "cutLongTriangles", `return (async () => (${recipe}))()`);
    const made = await run(rigging, cutLongTriangles);
    expect(await (made.builder ? testsPerRay(rigging, made) : testsPerRay(made, given))).toBe(reported);
  }
});

test("a scene of one object gets the share of its long diagonals, and a fix", async () => {
  const named = withSlivers(await loadScene("cornell-box", { triangles: 1000 }));
  const scene = sceneFromTriangles(named.triangles());
  const view = { ...size, camera: named.camera() };
  const report = await explain(scene, view);
  const rows = rowsOf(await blame(await render(await buildTree(scene), view)));
  const waste = (some) => some.reduce((sum, row) => sum + row.wastedTriangleTests + row.wastedNodeTests, 0);
  const slivers = rows.filter(({ triangle }) => named.objectOf(triangle) === "slivers");
  const share = Math.round((100 * waste(slivers)) / waste(rows));
  expect(`${report}`).toContain(`50 long diagonal (${share}% of the waste)`);
  expect(`${report}`).toMatch(/cut into pieces, the same builder .*% fewer tests/);
});

test("starts from any tree, and keeps the very same rays after a removal", async () => {
  const options = { builder: "kd", lazyDepth: 0, lazyRefinement: true };
  const report = await explain(mixed, { ...options, ...size, rays: "diffuse" });
  const rays = await makeRays(mixed, { ...size, rays: "diffuse" });
  const changes = rowsOf(report.changes);
  expect(changes.map((row) => row.change)).toEqual(
    expect.arrayContaining(["Binned SAH", "4-wide binned SAH"]),
  );
  expect(changes.find((row) => row.change.startsWith("Without")).testsPerRay).toBe(
    await testsPerRay(mixed.without(report.objects.get(0).object), options, { rays }),
  );
});

test.each([
  ["one triangle", corner(0, 0), {}],
  ["none", [], {}],
  ["no rays", corner(0, 0), { rays: "shadow", camera: { eye: [0, 0, 1], target: [0, 0, 2] } }],
])("makes a page for %s", async (_, triangles, options) => {
  const report = await explain(sceneFromTriangles(triangles), { ...size, ...options });
  expect(report.html().replace(/"data:[^"]*"|data-frames="[^"]*"|<script>.*/gs, "")).not.toMatch(
    /NaN|undefined|Infinity/,
  );
  expect(report.changes.numRows).toBe(4);
});

test("refuses bad options before any work", async () => {
  await expect(explain(mixed, { widht: 8 })).rejects.toThrow('Did you mean "width"?');
  await expect(explain(mixed, { alpha: 0.1 })).rejects.toThrow('"alpha" is for: sbvh');
  await expect(explain(mixed, { width: 8192, height: 8192 })).rejects.toThrow("at most");
  await expect(explain(Promise.resolve(mixed))).rejects.toThrow("await");
});

test("the command writes the page, and prints its gist", async () => {
  const obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 9\nv 9 9.01 9\no tile\nf 1 2 3\no long cable\nf 1 4 5\n";
  writeFileSync(join(folder, "asset.obj"), obj);
  const run = (...flags) =>
    cli(["explain", "asset.obj", "--width", "16", "--height", "16", ...flags], folder);
  const { status, stdout } = await run("--out", "pages/report.html", "--max-leaf-size", "1");
  expect(status).toBe(0);
  expect(stdout).toContain('The worst object is "long cable"');
  expect(readFileSync(join(folder, "pages/report.html"), "utf8")).toContain("maxLeafSize 1");

  expect(await run("--out", "asset.obj")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(".html"),
  });
  expect(await run("--out", "bad.html", "--rays", "shadows")).toMatchObject({ status: 1 });
  expect(existsSync(join(folder, "bad.html"))).toBe(false);
});
