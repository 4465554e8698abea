import { expect, test, vi } from "vitest";
import { frameOf } from "../../src/experiment/frame-of.js";
import { timeCells } from "../../src/experiment/measure.js";
import { provenanceOf } from "../../src/experiment/provenance.js";
import { rayTable } from "../../src/experiment/ray-table.js";
import { cellsOf } from "../../src/experiment/results.js";
import { bestRow, rowOf, rowsOf } from "../../src/experiment/rows.js";
import { sweep } from "../../src/experiment/sweep.js";
import { measure } from "../../src/quality/metrics.js";
import { InterruptError } from "../../src/runtime/errors.js";
import { sceneFromTriangles } from "../../src/scene/create.js";
import { loadScene } from "../../src/scene/load.js";
import { render } from "../../src/trace/render.js";
import { buildTree } from "../../src/tree/build.js";
import { evenCounts, exactRows, onProgress, small, smallAreas, soup, warnings } from "./support.js";

vi.mock("../../src/tree/build.js", { spy: true });

const scene = sceneFromTriangles(soup(300));
const frameSize = { width: 16, height: 16 };

async function countBuilds(spec) {
  vi.mocked(buildTree).mockClear();
  await sweep(spec);
  return vi.mocked(buildTree).mock.calls.length;
}

test("a row holds what building and rendering by hand give", async () => {
  const results = await sweep({ ...small, arity: [2, 4], metrics: ["epo"], repeats: 2 });
  const city = await loadScene(small.scene, { triangles: small.triangles });
  for (const row of rowsOf(results)) {
    const tree = await buildTree(city, { arity: row.arity });
    const { rays, hits, tests, boxTests, testsPerRay, p99Tests } = (await render(tree, frameSize)).stats();
    expect(row).toMatchObject({ ...tree.stats(), ...(await measure(tree, ["epo"])) });
    expect(row).toMatchObject({ rayCount: rays, hits, tests, boxTests, testsPerRay, p99Tests });
    expect(row).toMatchObject({ bins: tree.options.bins, lazy: false, lazyDepth: null, error: null });
    expect(row).toMatchObject({ sceneHash: city.hash(), triangleCount: city.triangleCount });
    expect(row.totalMs).toBeCloseTo(row.buildMs + row.traceMs);
    expect(row.raysPerSecond).toBeCloseTo((1000 * rays) / row.traceMs);
  }
  expect(new Set(results.schema.fields.map(({ type }) => String(type)))).toEqual(
    new Set(["Float64", "Utf8", "Bool"]),
  );
  expect(provenanceOf(results)).toMatchObject({
    spec: { arity: [2, 4] },
    scenes: [{ scene: small.scene, sceneHash: city.hash() }],
    machines: [{ node: process.versions.node, id: results.get(0).machine }],
  });
});

test("times are medians, and the spread is the range", () => {
  expect(timeCells([1, 9, 2], [10, 1, 30])).toEqual({
    ...{ buildMs: 2, traceMs: 10, totalMs: 11 },
    ...{ buildSpreadMs: 8, traceSpreadMs: 29, totalSpreadMs: 22 },
  });
  expect(timeCells([1], [2])).toMatchObject({ totalMs: 3, totalSpreadMs: null });
});

test("a counters-only sweep has the same counters, and no times", async () => {
  const spec = { scene, size: [8, 16], bins: [4, 8, 16], arity: [2, 8] };
  const [quick, timed] = await Promise.all([sweep({ ...spec, repeats: 0 }), sweep({ ...spec, repeats: 1 })]);
  expect(exactRows(quick)).toEqual(exactRows(timed).map((row) => ({ ...row, repeats: 0 })));
  expect([...quick.getChild("traceMs")]).toEqual(Array(12).fill(null));
});

test("an eager tree serves all its views, and a lazy one is fresh for each run and repeat", async () => {
  const spec = { scene, size: [4, 8, 16] };
  expect(await countBuilds({ ...spec, repeats: 0 })).toBe(1);
  expect(await countBuilds({ ...spec, repeats: 2 })).toBe(1 + 2);
  expect(await countBuilds({ ...spec, repeats: 2, lazyDepth: 0 })).toBe(3 * (1 + 2));
});

test("a lazy tree is described as its own rays left it", async () => {
  const results = await sweep({ scene, builder: "kd", lazyDepth: [0, "all"], size: [16, 2], repeats: 1 });
  const tree = await buildTree(scene, { builder: "kd", lazyDepth: 0 });
  const { expansions } = (await render(tree, { width: 2, height: 2 })).stats();
  const [lazy, eager] = [0, "all"].map((lazyDepth) => rowOf(results, { lazyDepth, width: 2 }));
  expect(lazy).toMatchObject({ lazy: true, expansions, nodes: tree.stats().nodes, tests: eager.tests });
  expect(eager).toMatchObject({ lazy: false, lazyDepth: null, expansions: 0 });
  expect(lazy.nodes).toBeLessThan(eager.nodes);
});

test("cameras turn with the scene", async () => {
  const camera = { eye: [0.5, 0.5, 3], target: [0.5, 0.5, 0.5] };
  const rotation = [{}, { y: 45, z: 30 }];
  const [upright, turned] = rowsOf(await sweep({ scene, camera, rotation, size: 16, repeats: 0 }));
  expect(turned).toMatchObject({ rotation: "y=45 z=30", rotationY: 45, hits: upright.hits });
  expect(upright.hits).toBeGreaterThan(20);
  expect(turned.sah).toBe((await buildTree(scene.rotate(rotation[1]))).stats().sah);
});

test("ray sets are those that render makes, and a user's rays are traced as they are", async () => {
  const own = (await render(await buildTree(scene), frameSize)).rays();
  const kinds = ["primary", "shadow", "ao", "diffuse", "uniform", "path"];
  const results = await sweep({ scene, rays: [...kinds, own], raySeed: 5, size: 16, repeats: 0 });
  const tree = await buildTree(scene);
  for (const rays of kinds) {
    const frame = await render(tree, { rays, ...frameSize, ...(rays !== "primary" && { seed: 5 }) });
    expect(rowOf(results, { rays }).tests).toBe(frame.stats().tests);
  }
  expect(rowOf(results, { rays: "custom" }).tests).toBe(rowOf(results, { rays: "primary" }).tests);
});

test("ray options reach the rays that take them, and rows name what was left to a default", async () => {
  const results = await sweep([
    { ...small, rays: ["ao", "path"], radius: 2, bounces: 1, earlyExit: false },
    { ...small, rays: ["primary", "shadow"] },
    { ...small, query: "closest" },
  ]);
  const city = await loadScene(small.scene, { triangles: small.triangles });
  const tree = await buildTree(city);
  const testsOf = async (options) =>
    (await render(tree, { ...frameSize, earlyExit: false, ...options })).stats().tests;
  expect(rowsOf(results)).toMatchObject([
    { radius: 2, bounces: null, query: "any", tests: await testsOf({ rays: "ao", radius: 2 }) },
    { radius: null, bounces: 1, query: "closest", tests: await testsOf({ rays: "path", bounces: 1 }) },
    { rays: "primary", raySeed: null, earlyExit: true, camera: Object.keys(city.views)[0] },
    { rays: "shadow", raySeed: 1, query: "any" },
  ]);
});

test("failed runs become rows and are reported, and the rest go on", async () => {
  const printed = warnings();
  const broken = () => {
    throw new Error("no idea");
  };
  const results = await sweep([
    { scene: ["absent.obj", scene], cost: [broken, undefined], size: 8, repeats: 0 },
    { scene, camera: "nowhere", size: 8 },
  ]);
  const errors = [/absent.obj/, /absent.obj/, /no idea/, null, /Unknown view "nowhere"/];
  expect(rowsOf(results).map((row) => row.error)).toEqual(
    errors.map((error) => error && expect.stringMatching(error)),
  );
  expect(rowsOf(results).map((row) => Number.isNaN(row.tests))).toEqual([true, true, true, false, true]);
  expect(printed).toEqual([
    expect.stringMatching(/^4 of 5 runs failed:\n.*absent.obj.*and 1 more.*\n.*label broken/),
  ]);
});

test("progress counts runs, and a signal stops the sweep", async () => {
  const controller = new AbortController();
  const seen = new Set();
  onProgress(({ done, total }) => {
    seen.add(`${done}/${total}`);
    if (done === 2) controller.abort();
  });
  const stopped = sweep({ scene, bins: [4, 8, 16, 32], size: 8, repeats: 1 }, { signal: controller.signal });
  await expect(stopped).rejects.toThrow(InterruptError);
  expect([...seen]).toEqual(["0/4", "1/4", "2/4"]);
  expect((await sweep({ scene, size: 8 })).numRows).toBe(1);
});

test("rows are picked by values, by lists and by tests", async () => {
  const results = await sweep({ scene, builder: ["none", "binned"], bins: [4, 8, 16], size: 8, repeats: 0 });
  expect(rowsOf(results, { bins: [4, 16] }).map((row) => row.bins)).toEqual([4, 16]);
  expect(rowsOf(rowsOf(results), (row) => row.builder === "none")).toHaveLength(1);
  expect(bestRow(results, "tests").tests).toBe(Math.min(...results.getChild("tests")));
  expect(() => bestRow(results, "buildMs")).toThrow(/has a value for buildMs/);
  expect(() => rowOf(results, { builder: "binned" })).toThrow(/3 rows match .* They differ in: bins\./);
  expect(() => rowOf(results, { bins: 5 })).toThrow(/No row matches \{ bins: 5 \}/);
  expect(() => rowsOf(results, { bisn: 4 })).toThrow(/Did you mean "bins"/);
});

test("every row leads back to its frame, even when two callbacks share a label", async () => {
  const spec = { scene, size: 16, repeats: 0, label: "mine" };
  const tables = [await sweep({ ...spec, cost: evenCounts }), await sweep({ ...spec, cost: smallAreas })];
  const rows = tables.map((table) => table.get(0));
  expect(rows[0].tests).not.toBe(rows[1].tests);
  for (const row of rows) expect((await frameOf(row)).stats().tests).toBe(row.tests);
  await expect(frameOf(tables[0])).rejects.toThrow(/takes one row/);
});

test("a split function is swept beside the built-in builders", async () => {
  const halve = ({ references }) => [references.splice(0, references.length >> 1), references];
  const results = await sweep({
    scene,
    builder: ["binned", "kd"],
    split: [undefined, halve],
    size: 16,
    repeats: 0,
  });
  const row = rowOf(results, { label: "halve" });
  expect(results.numRows).toBe(3);
  expect(row).toMatchObject({
    callback: "split",
    leaves: 300,
    sah: (await buildTree(scene, { split: halve })).stats().sah,
  });
  expect((await frameOf(row)).stats().tests).toBe(row.tests);
});

test("a frame becomes a table of rays", async () => {
  const frame = await render(await buildTree(scene), { width: 8, height: 4 });
  const rays = cellsOf(await rayTable(frame));
  const pixel = frame.triangle.findIndex((triangle) => triangle >= 0);
  const [originX, , , , , directionY] = frame.rays().subarray(8 * pixel);
  expect(rays[pixel]).toMatchObject({ x: pixel % 8, y: Math.floor(pixel / 8), originX, directionY });
  expect(rays[pixel]).toMatchObject({ t: frame.t[pixel], object: scene.objects[0].name });
  expect(rays[0]).toMatchObject({ t: Infinity, triangle: -1, object: null });
  expect(rays.map((ray) => ray.tests)).toEqual([...frame.tests]);
});
