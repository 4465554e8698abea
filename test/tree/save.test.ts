import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { validateTree } from "../../src/quality/index.js";
import { loadScene, sceneFromTriangles } from "../../src/scene/index.js";
import { render, trace } from "../../src/trace/index.js";
import { buildTree, importTree, openTree, saveTree } from "../../src/tree/index.js";
import { temporaryFolders } from "../notebook/helpers.js";
import { paperArrays, paperScene } from "../quality/paper.js";
import { looseRays } from "../trace/rays.js";
import { expectSameColumns, expectSameTree } from "./checks.js";
import { soup } from "./shapes.js";
import { variant, variants } from "./variants.js";

const newFolder = temporaryFolders();
const scene = sceneFromTriangles(soup(200));

async function saved(tree) {
  const path = join(newFolder(), "my trees", "été.tree");
  await saveTree(tree, path);
  return path;
}

async function expectRoundTrip(tree) {
  const opened = await openTree(tree.scene, await saved(tree));
  await expectSameTree(opened, tree);
  expect(opened.options).toEqual(tree.options);
  expect(opened.mayGrow).toBe(tree.options.lazyRefinement ? tree.mayGrow : tree.stats().pendingNodes > 0);
  return opened;
}

test.each([variant({ builder: "none" }), ...variants])("$name opens as it was saved", async ({ options }) => {
  const tree = await buildTree(scene, options);
  await expectRoundTrip(tree);
  await trace(tree, looseRays(3));
  const opened = await expectRoundTrip(tree);
  expectSameColumns(await trace(opened, looseRays(100)), await trace(tree, looseRays(100)));
  await tree.expand();
  await expectRoundTrip(tree);
});

test.each(["binned", "kd"])("a part-grown %s tree over instances goes on growing", async (builder) => {
  const meadow = await loadScene("meadow", { triangles: 10_000 });
  const tree = await buildTree(meadow, { builder, lazyDepth: 0, lazyRefinement: true });
  await render(tree, { width: 4, height: 4 });
  expect(tree.stats().unrefinedShapes * tree.stats().pendingNodes).toBeGreaterThan(0);
  const opened = await expectRoundTrip(tree);
  const view = { width: 24, height: 24, threads: 1 };
  expect((await render(opened, view)).expansions).toEqual((await render(tree, view)).expansions);
});

test.each([{}, { builder: "kd" }, { lazyRefinement: true }, { lazyDepth: 0 }])(
  "a tree over nothing: %o",
  async (options) => {
    await expectRoundTrip(await buildTree(sceneFromTriangles([]), options));
  },
);

test("imported trees and those of callbacks keep their nodes and their labels", async () => {
  await expectRoundTrip(await importTree(paperScene, paperArrays, { label: "theirs" }));
  const halve = ({ references }) => [references.splice(0, references.length / 2), references];
  const tree = await buildTree(scene, { split: halve, arity: 4, optimize: true });
  const opened = await openTree(scene, await saved(tree));
  await expectSameTree(opened, tree);
  expect(opened.options).toMatchObject({ label: "halve", imported: true, arity: 4 });
});

test.each([
  ["bvh", { nodes: 5, leaves: 3, sah: 61 / 24 }],
  ["kd", { nodes: 3, leaves: 2, sah: (24 + 2 * 18 + 6) / 24 }],
  ["lazy", { nodes: 1, pendingNodes: 1, sah: 3 }],
])("a stored version 1 file opens: %s", async (name, { sah, ...counts }) => {
  const tree = await openTree(paperScene, join(import.meta.dirname, "stored", `${name}-v1.tree`));
  expect(tree.stats()).toMatchObject({ ...counts, sah: expect.closeTo(sah, 12) });
  await validateTree(tree);
  expect((await trace(tree, Float32Array.of(5.25, 0.25, 1, 0, 0, 0, -1, 9))).triangle[0]).toBe(2);
});

test("another scene is refused, by name", async () => {
  const path = await saved(await buildTree(scene));
  await expect(openTree(scene.translate([0, 1e-3, 0]), path)).rejects.toThrow(
    /été.tree: it was built for "triangles" \(200 triangles, hash \w+\), and this scene is/,
  );
});

test("truncated, damaged, foreign and missing files are refused", async () => {
  const path = await saved(await importTree(paperScene, paperArrays));
  const whole = readFileSync(path);
  const expectRefused = async (content, message) => {
    writeFileSync(path, content);
    await expect(openTree(paperScene, path)).rejects.toThrow(message);
  };
  for (let length = 8; length < whole.length; length += 7)
    await expectRefused(whole.subarray(0, length), /cut short/);
  for (let at = 12; at < whole.length; at += 11)
    await expectRefused(whole.with(at, whole[at] ^ 1), /damaged/);
  await expectRefused(whole.with(8, 2), /format version 2/);
  for (const text of ["", "<!doctype html>"]) await expectRefused(text, /not a tree that saveTree wrote/);
  await expect(openTree(paperScene, `${path}s`)).rejects.toThrow(/Cannot open .* no such file/);
});

test.each([
  [{ arity: 4 }, '"arity":4', '"arity":2', /more than 2 children/],
  [{}, '"items":200', '"items":900', /not as long as its header says/],
  [{ lazyDepth: 3 }, '"bins":32', '"bins": 2', /grows a different one/],
])("a file with a good checksum is still checked: %o", async (options, from, to, message) => {
  const path = await saved(await buildTree(scene, options));
  const content = readFileSync(path).subarray(0, -32);
  content.write(to, content.indexOf(from));
  writeFileSync(path, Buffer.concat([content, createHash("sha256").update(content).digest()]));
  await expect(openTree(scene, path)).rejects.toThrow(message);
});

test("a failed save leaves nothing behind", async () => {
  const path = await saved(await buildTree(scene));
  const folder = join(path, "..");
  await expect(saveTree(await buildTree(scene), folder)).rejects.toThrow(/Cannot write/);
  expect(readdirSync(join(folder, ".."), { recursive: true })).toHaveLength(2);
});
