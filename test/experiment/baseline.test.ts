import { beforeAll, expect, test } from "vitest";
import { frameOf, provenanceOf, rowOf, rowsOf, sweep, withBaseline } from "../../src/experiment/index.js";
import { labelOf } from "../../src/figure/labels.js";

let results;
beforeAll(async () => {
  results = await sweep({
    scene: ["cornell-box", "voxel-city"],
    triangles: 1000,
    builder: ["median", "binned"],
    arity: [2, 4],
    size: 12,
    repeats: 0,
  });
});

test("each row is divided by the baseline of its own scene", () => {
  const rows = withBaseline(results, { builder: "binned", arity: 2 });
  expect(rows).toHaveLength(8);
  for (const row of rows) {
    const base = rowOf(results, { scene: row.scene, builder: "binned", arity: 2 });
    expect([row.sahRatio, row.testsRatio]).toEqual([row.sah / base.sah, row.tests / base.tests]);
    expect([row.traceMsRatio, row.payoffRays]).toEqual([NaN, NaN]);
  }
});

test("a setting that the baseline leaves open is matched, and one that it names is not", () => {
  const where = { scene: "voxel-city", builder: "median", arity: 4 };
  const nodes = (other) => rowOf(results, { ...where, ...other }).nodes;
  for (const baseline of [{ arity: 2 }, { builder: "binned" }, { scene: "cornell-box" }]) {
    expect(rowOf(withBaseline(results, baseline), where).nodesRatio).toBe(nodes({}) / nodes(baseline));
  }
});

test("a scene never borrows another's baseline", () => {
  const rows = rowsOf(results, (row) => row.scene === "cornell-box" || row.builder === "median");
  expect(() => withBaseline(rows, { builder: "binned", arity: 2 })).toThrow(/No row with scene voxel-city/);
  expect(() => withBaseline(results, { bilder: "binned" })).toThrow(/builder/);
});

test("the rays that repay a build match cases worked on paper", () => {
  const [row] = rowsOf(results);
  const payoff = (buildMs, traceMs, lazy = false) => {
    const base = { ...row, builder: "lbvh", buildMs: 10, traceMs: 512, rayCount: 1024 };
    const other = { ...base, builder: "sbvh", buildMs, traceMs, lazy };
    return withBaseline([base, other], { builder: "lbvh" })[1].payoffRays;
  };
  expect(payoff(110, 256)).toBe(400); // 100 ms more to build, and a quarter of a millisecond less a ray
  expect([payoff(5, 256), payoff(10, 512)]).toEqual([0, 0]);
  expect([payoff(110, 512), payoff(110, 600), payoff(5, 600)]).toEqual([Infinity, Infinity, Infinity]);
  expect(payoff(110, 256, true)).toBe(NaN);
});

test("compared rows can be compared again, traced again and drawn with a unit", async () => {
  const once = withBaseline(results, { arity: 2 });
  const twice = withBaseline(once, { builder: "median" });
  expect(twice).toEqual(withBaseline(results, { builder: "median" }));
  expect((await frameOf(twice[3])).stats().tests).toBe(twice[3].tests);
  expect([labelOf("traceMsRatio"), labelOf("myRatio")]).toEqual(["Trace time (× baseline)", "myRatio"]);
});

test("a baseline with other rays is refused, even if the rays change together with the builder", async () => {
  const spec = { scene: "cornell-box", triangles: 1000, repeats: 0 };
  const table = await sweep([
    { ...spec, builder: "median", size: 8 },
    { ...spec, builder: "binned", size: 12 },
  ]);
  expect(() => withBaseline(table, { builder: "median" })).toThrow("No row with width 12 matches");
});

test("a table that was not awaited is named as such", () => {
  expect(() => rowsOf(Promise.resolve(results))).toThrow("is an await missing?");
  expect(() => provenanceOf(Promise.resolve(results))).toThrow("is an await missing?");
});
