import fc from "fast-check";
import { expect, test } from "vitest";
import { batchesOf, planSweep } from "../../src/experiment/plan.js";
import { settingsOf } from "../../src/experiment/run.js";
import { sceneFromTriangles } from "../../src/scene/create.js";
import { builders } from "../../src/tree/builders.js";
import { soup } from "./support.js";

const scene = "voxel-city";
const settings = (spec, ...columns) =>
  planSweep(spec).runs.map((run) => columns.map((name) => settingsOf(run)[name] ?? null));

test("an option goes only to the builders that take it", () => {
  expect(settings({ scene, builder: ["median", "binned"], bins: [4, 8, 4] }, "builder", "bins")).toEqual([
    ["median", null],
    ["binned", 4],
    ["binned", 8],
  ]);
});

test("each builder has one run for each combination of the options that it takes", () => {
  const axes = { bins: [4, 8, 16], maxLeafSize: [2, 3], traversalCost: [1, 2] };
  const property = fc.property(fc.subarray(Object.keys(builders)), (others) => {
    const builder = [...new Set(["binned", ...others])];
    const countFor = (name) =>
      Object.entries(axes).reduce(
        (n, [key, { length }]) => n * (key in builders[name].options.shape ? length : 1),
        1,
      );
    const { runs } = planSweep({ scene, builder, ...axes });
    expect(runs.length).toBe(builder.reduce((sum, name) => sum + countFor(name), 0));
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("scene parameters and ray seeds go only to those that take them", () => {
  const spec = { scene: [scene, "a.obj"], seed: [5, 6], rays: ["primary", "ao"], raySeed: [7, 8] };
  const rays = [
    ["primary", null],
    ["ao", 7],
    ["ao", 8],
  ];
  const scenes = [
    [scene, 5],
    [scene, 6],
    ["a.obj", null],
  ];
  expect(settings(spec, "scene", "seed", "rays", "raySeed")).toEqual(
    scenes.flatMap((each) => rays.map((set) => [...each, ...set])),
  );
});

test("size changes both sides together, and width and height cross", () => {
  expect(settings({ scene, size: [8, { width: 4, height: 2 }] }, "width", "height")).toEqual([
    [8, 8],
    [4, 2],
  ]);
  expect(settings({ scene, width: [4, 8], height: [2, 3] }, "width")).toHaveLength(4);
});

test("a default that is spelled out is the same run, and specs in a list are joined", () => {
  const { runs } = planSweep([{ scene }, { scene, arity: [2, 4], size: 512, rotation: { y: 0 } }]);
  expect(runs.map((run) => run.tree.options.arity)).toEqual([2, 4]);
});

test("scenes made in code that share a name are told apart", () => {
  const [a, b] = [sceneFromTriangles(soup(2)), sceneFromTriangles(soup(3))];
  expect(settings({ scene: [a, b, a] }, "scene").flat()).toEqual([a.name, `${a.name} (2)`]);
});

test("callbacks carry their labels, and the built-in heuristic has none", () => {
  const [cheap, dear] = [() => 1, () => 2];
  const spec = { scene, builder: ["median", "binned"], cost: [undefined, cheap, dear], label: ["a", "b"] };
  expect(settings(spec, "label", "callback")).toEqual([
    [null, null],
    [null, null],
    ["a", "cost"],
    ["b", "cost"],
  ]);
});

test("a split function takes none of the options that it replaces", () => {
  const price = () => 1;
  const halve = () => null;
  const spec = { scene, bins: [4, 8], cost: [undefined, price], split: [undefined, halve] };
  expect(settings(spec, "label", "bins")).toEqual([
    [null, 4],
    ["price", 4],
    [null, 8],
    ["price", 8],
    ["halve", null],
  ]);
  expect(() => planSweep({ scene, split: halve, bins: 4 })).toThrow(/No builder in this sweep takes "bins"/);
});

test.each([
  [{ scene, bisn: 4 }, /Unknown sweep option "bisn". Did you mean "bins"/],
  [{ scene, builder: "binnde" }, /Did you mean "binned"/],
  [{ scene, builder: ["none", "median"], bins: 4 }, /No builder in this sweep takes "bins"/],
  [{ scene, bins: [8, -1] }, /"bins": -1/],
  [{ scene, bins: [] }, /at least one value/],
  [{ scene: "a.obj", seed: 2 }, /No scene in this sweep takes "seed".*raySeed/],
  [{ scene, triangles: "many" }, /"triangles"/],
  [{ scene, raySeed: 2 }, /No rays in this sweep take "raySeed"/],
  [{ scene, rays: "difuse" }, /Did you mean "diffuse"/],
  [{ scene, rays: new Float32Array(8), size: 4 }, /No rays in this sweep take "size"/],
  [{ scene, metrics: ["eop"] }, /Did you mean "epo"/],
  [{ scene, rotation: [0, 45, 30] }, /Expected degrees as \{ x, y, z \}/],
  [{ scene, camera: { eye: [0, 0, 0], target: [0, 0, 0] } }, /same point/],
  [{ scene, size: [8, 16_000] }, /256,000,000 rays/],
  [{ scene, rays: "ao", bounces: 2 }, /No rays in this sweep take "bounces". It is for: path/],
  [{ scene, size: 8, width: 8 }, /not both/],
  [{ scene, cost: [() => 1] }, /"label" needs a different name/],
  [{ scene, label: "mine" }, /this sweep has 0/],
  [{ scene, out: "a.arrow" }, /sweep\(spec, \{ out \}\)/],
  [{ scene: Promise.resolve() }, /Expected a catalogue name, a path or a scene/],
  [{}, /"scene/],
  [[], /at least one spec/],
  [{ scene, seed: [...Array(400).keys()], traversalCost: [...Array(400).keys()] }, /limit is 100000/],
])("a bad spec is refused before anything runs: %#", (spec, message) => {
  expect(() => planSweep(spec)).toThrow(message);
});

test("shards hold every run once, and keep the views of a tree together", () => {
  const spec = { scene, bins: [4, 8, 16, 32, 64], size: [4, 8], seed: [1, 2] };
  const all = planSweep(spec).runs;
  const property = fc.property(fc.integer({ min: 1, max: 12 }), (count) => {
    const shards = Array.from({ length: count }, (_, at) => planSweep(spec, `${at + 1}/${count}`).runs);
    expect(
      shards
        .flat()
        .map(({ id }) => id)
        .sort(),
    ).toEqual(all.map(({ id }) => id).sort());
    expect(shards.flatMap(batchesOf)).toHaveLength(10);
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
  for (const shard of ["0/3", "4/3", "1", "a/b"])
    expect(() => planSweep(spec, shard)).toThrow(/I from 1 to N/);
});

test("two specs cannot give one label to different callbacks", () => {
  const [first, second] = [1, 2].map((price) => ({ scene, cost: () => price }));
  expect(() => planSweep([first, second])).toThrow(/Two callbacks .* "cost"/);
  expect(() => planSweep([first, { ...second, size: 8 }])).toThrow(/Two callbacks/);
  expect(settings([first, { ...second, label: "dear" }], "label")).toEqual([["cost"], ["dear"]]);
  expect(planSweep([first, { ...first, size: 8 }, { ...second, scene: "herd" }]).runs).toHaveLength(3);
});

test("a run that two specs share measures what either asks for", () => {
  const { runs } = planSweep([
    { scene, metrics: "lcv", repeats: 0 },
    { scene, metrics: "epo", repeats: 2 },
  ]);
  expect(runs).toMatchObject([{ metrics: ["epo", "lcv"], repeats: 2 }]);
});
