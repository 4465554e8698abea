import fc from "fast-check";
import { expect, test } from "vitest";
import { familiesOf, familyOf, suspectsOf } from "../../src/explain/groups.js";
import { blame } from "../../src/explain/index.js";
import { createScene } from "../../src/scene/index.js";
import { render } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { corner, mesh, rigging, rowsOf, total } from "./scenes.js";

/** A scene of one triangle for each name, and its charges. */
function charged(shares) {
  const scene = createScene({ shapes: shares.map(([name], at) => mesh(name, corner(at, 0))) });
  return [scene, shares.map(([object, share]) => ({ object, share }))];
}

test("drops the numbers that modellers add", () => {
  const names = ["Rope", "Rope.001", "Rope001", "Rope_12", "Rope 3", "Rope001.002"];
  expect(new Set(names.map(familyOf))).toEqual(new Set(["Rope"]));
  expect(["V8_Engine", "12"].map(familyOf)).toEqual(["V8_Engine", "12"]);
});

test("a group's pattern removes just its objects, whatever their names", () => {
  const name = fc.string({ unit: fc.constantFrom(..."aB1._(*\\/"), minLength: 1, maxLength: 4 });
  const shares = fc.uniqueArray(fc.tuple(name, fc.double({ min: 0, max: 0.3, noNaN: true })), {
    selector: ([each]) => each,
    minLength: 1,
  });
  const property = fc.property(shares, (given) => {
    const [scene, rows] = charged(given);
    for (const { pattern, objects } of suspectsOf(scene, rows))
      expect(scene.without(pattern).objects.length).toBe(given.length - objects);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("names a prefix only where it explains far more", () => {
  const worst = (stay, shroud) => {
    const rest = ["SM_Hull", "SM_Deck", "SM_Sail"].map((name) => [name, (1 - stay - shroud) / 3]);
    return suspectsOf(...charged([["SM_RopeStay", stay], ["SM_RopeShroud", shroud], ...rest]))[0].name;
  };
  expect([worst(0.5, 0.4), worst(0.8, 0.1)]).toEqual(["SM_Rope*", "SM_RopeStay"]);
});

test("a prefix ends with a word", () => {
  const input = charged([
    ["Car_door", 0.45],
    ["Car_roof", 0.45],
    ["Carpet", 0.05],
    ["Wall", 0.05],
  ]);
  expect(suspectsOf(...input)[0]).toMatchObject({ name: "Car*", objects: 2 });
});

test("a family that is the whole scene is no suspect", () => {
  const input = charged([
    ["Mesh1", 0.3],
    ["Mesh2", 0.7],
  ]);
  expect(familiesOf(...input)).toMatchObject([{ name: "Mesh", objects: 2, share: 1 }]);
  expect(suspectsOf(...input).map(({ name }) => name)).toEqual(["Mesh2", "Mesh1"]);
});

test("blame by family sums its objects", async () => {
  const frame = await render(await buildTree(rigging), { width: 32, height: 24, threads: 1 });
  const families = await blame(frame, { by: "family" });
  const stays = rowsOf(await blame(frame, { by: "object" })).filter(({ object }) => object.includes("Stay"));
  expect(rowsOf(families).find(({ family }) => family === "Rope_Stay")).toMatchObject({
    objects: 12,
    triangles: 12,
    wastedTriangleTests: stays.reduce((sum, row) => sum + row.wastedTriangleTests, 0),
  });
  expect(total(families, "share")).toBeCloseTo(1);
});
