/** Plants 50 slivers in a room. Blame must find them, and charge about what removing them saves. */
import { expect, test } from "vitest";
import { blame } from "../../src/explain/index.js";
import { hasScene, loadScene } from "../../src/scene/index.js";
import { render } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { rowsOf, withSlivers } from "./scenes.js";

async function plant(room, options, side) {
  const scene = withSlivers(room);
  const size = { width: side, height: side };
  const frame = await render(await buildTree(scene, options), size);
  const inTopTen = rowsOf((await blame(frame)).slice(0, 10)).filter((row) => row.object === "slivers").length;
  const worst = (await blame(frame, { by: "object" })).get(0).toJSON();
  const after = await render(await buildTree(scene.without("slivers"), options), size);
  const saved = frame.stats().testsPerRay - after.stats().testsPerRay;

  expect(inTopTen).toBeGreaterThanOrEqual(8);
  expect(worst).toMatchObject({ object: "slivers", triangles: 50 });
  expect(Math.abs(Math.log2(saved / worst.wastedPerRay))).toBeLessThan(1);
  return `${inTopTen} of the top 10; charged ${worst.wastedPerRay.toFixed(1)}, saved ${saved.toFixed(1)}`;
}

const trees = [
  {},
  { arity: 8 },
  { builder: "lbvh" },
  { builder: "sbvh" },
  { builder: "kd" },
  { lazyRefinement: true },
];

test.each(trees)("in a built-in room, with %o", async (options) => {
  await plant(await loadScene("cornell-box", { triangles: 8000 }), options, 40);
});

for (const name of ["staircase", "living-room", "kitchen"]) {
  test.runIf(hasScene(name))(`in ${name}, where it is present`, async ({ annotate }) => {
    await annotate(await plant(await loadScene(name), {}, 128));
  });
}
