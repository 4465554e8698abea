import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { validateTree } from "../../src/quality/index.js";
import { RaycostError } from "../../src/runtime/errors.js";
import { createScene, loadScene, sceneFromTriangles } from "../../src/scene/index.js";
import { render, trace } from "../../src/trace/index.js";
import { decodeTree, encodeTree } from "../../src/tree/file.js";
import { buildTree, importTree, openTree, saveTree } from "../../src/tree/index.js";
import { temporaryFolders } from "../notebook/helpers.js";
import { paperArrays, paperScene } from "../quality/paper.js";
import { looseRays } from "../trace/rays.js";
import { bruteForce, expectSameColumns, expectSameHits, expectSameTree } from "./checks.js";
import { medley, octahedron } from "./composed.js";
import { soup } from "./shapes.js";
import { anyVariant, variant, variants } from "./variants.js";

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
  expect(opened.mayGrow).toBe(tree.stats().pendingNodes + tree.stats().unrefinedShapes > 0);
  return opened;
}

test.each([variant({ builder: "none" }), ...variants])("$name opens as it was saved", async ({ options }) => {
  const tree = await buildTree(scene, options);
  await expectRoundTrip(tree);
  await trace(tree, looseRays(3));
  const opened = await expectRoundTrip(tree);
  expectSameColumns(await trace(opened, looseRays(100)), await trace(tree, looseRays(100)));
  await Promise.all([tree.expand(), opened.expand()]);
  await expectSameTree(opened, tree);
  await expectRoundTrip(tree);
});

test("any tree over any shapes, saved at any stage, grows into what the original does", async () => {
  const check = async ({ options }, seed, rays) => {
    const tree = await buildTree(medley(seed), options);
    await trace(tree, looseRays(rays));
    const opened = await expectRoundTrip(tree);
    await Promise.all([tree.expand(), opened.expand()]);
    await expectSameTree(opened, tree);
  };
  const lazyVariant = anyVariant.filter(({ options }) => options.lazyRefinement || "lazyDepth" in options);
  await fc.assert(fc.asyncProperty(lazyVariant, fc.nat(), fc.nat(8), check), { seed: 1, numRuns: 40 });
});

test.each(["binned", "kd", "kd-exact"])(
  "a %s tree opens whole where the builder would choose otherwise",
  async (builder) => {
    const tree = await buildTree(medley(3), { builder, lazyDepth: 2, lazyRefinement: true });
    await trace(tree, looseRays(20));
    const path = await saved(tree);
    const { header, arrays } = decodeTree(readFileSync(path));
    writeFileSync(
      path,
      encodeTree({ ...header, options: { ...header.options, traversalCost: 1e3 } }, arrays),
    );
    const opened = await openTree(tree.scene, path);
    await expectSameTree(opened, tree);
    await opened.expand();
    await validateTree(opened);
  },
);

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

test.each(["binned", "kd"])("a %s tree over a prototype that is larger than any scene", async (builder) => {
  const shapes = [{ kind: "mesh", positions: soup(20).map((value) => value * 1e38) }];
  const small = createScene({ shapes: [{ kind: "instance", shapes, transform: { scale: 1e-10 } }] });
  const tree = await buildTree(small, { builder, lazyRefinement: true });
  await tree.expand();
  await expectRoundTrip(tree);
});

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

const storedPair = [
  { kind: "subdivision", ...octahedron, levels: 1 },
  { kind: "mesh", ...octahedron, transform: { translate: [0, 0, 4] } },
];
const storedScene = createScene({
  shapes: [
    {
      kind: "heightfield",
      heights: Array.from({ length: 18 * 3 }, (_, at) => (at % 5) / 8),
      columns: 18,
      rows: 3,
    },
    ...[
      [0, 2, 0],
      [3, 2, 0],
    ].map((translate) => ({
      kind: "instance",
      shapes: storedPair,
      transform: { translate },
    })),
  ],
});

// Never write these files again: they stand for what users have saved.
test.each([
  ["binned", { nodes: 34, pendingNodes: 12, references: 107, refinedShapes: 5, unrefinedShapes: 1 }],
  ["kd-exact", { nodes: 52, pendingNodes: 17, references: 107, refinedShapes: 5, unrefinedShapes: 1 }],
])("a stored version 1 file of nested, part-grown trees opens: %s", async (builder, counts) => {
  const tree = await openTree(storedScene, join(import.meta.dirname, "stored", `nested-${builder}-v1.tree`));
  expect(tree.stats()).toMatchObject(counts);
  await validateTree(tree);
  expectSameHits(await trace(tree, looseRays(300)), await bruteForce(storedScene, looseRays(300)));
  await tree.expand();
  await validateTree(tree);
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
  [{ lazyDepth: 3 }, ',"lazyDepth":3', " ".repeat(14), /which this tree cannot have/],
])("a file with a good checksum is still checked: %o", async (options, from, to, message) => {
  const path = await saved(await buildTree(scene, options));
  const content = readFileSync(path).subarray(0, -32);
  content.write(to, content.indexOf(from));
  writeFileSync(path, Buffer.concat([content, createHash("sha256").update(content).digest()]));
  await expect(openTree(scene, path)).rejects.toThrow(message);
});

test.each([
  { lazyDepth: 2 },
  { lazyRefinement: true, arity: 8 },
  { lazyRefinement: true, lazyDepth: 1 },
  { builder: "kd", lazyDepth: 2, mailbox: true },
  { builder: "kd-exact", lazyDepth: 1, lazyRefinement: true },
])(
  "changed arrays with a good checksum are refused, or give a tree that can be used: %o",
  async (options) => {
    const tree = await buildTree(storedScene, options);
    await trace(tree, looseRays(6));
    const path = await saved(tree);
    const whole = readFileSync(path);
    const outcomes = { refused: 0, opened: 0 };
    const value = fc.oneof(fc.nat(9), fc.constantFrom(-1, 0.5, 400, 2 ** 30, 2 ** 31, 3e38, NaN, Infinity));
    const edit = fc.tuple(fc.nat(), fc.nat(), fc.constantFrom("set", "set", "swap", "cut"), value);
    const check = async (edits) => {
      const { header, arrays } = decodeTree(whole);
      for (const [which, where, how, value] of edits) {
        const names = Object.keys(arrays).filter((name) => arrays[name].length > 0);
        const name = names[which % names.length];
        const at = where % arrays[name].length;
        if (how === "set") arrays[name][at] = value;
        else if (how === "swap") arrays[name].subarray(at, at + 2).reverse();
        else arrays[name] = arrays[name].slice(0, at);
      }
      writeFileSync(path, encodeTree(header, arrays));
      const opened = await openTree(storedScene, path).catch((error) => error);
      outcomes[opened instanceof Error ? "refused" : "opened"]++;
      if (opened instanceof Error) {
        expect(opened).toBeInstanceOf(RaycostError);
        expect(opened.message).toContain("malformed");
        return;
      }
      await trace(opened, looseRays(20));
      await opened.expand();
      expect(opened.stats().pendingNodes).toBe(0);
      const { triangle } = await trace(opened, looseRays(50));
      expect(Math.max(...triangle)).toBeLessThan(storedScene.triangleCount);
      opened.dispose();
    };
    await fc.assert(fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 2 }), check), {
      seed: 2,
      numRuns: 120,
    });
    expect(Math.min(outcomes.refused, outcomes.opened)).toBeGreaterThan(5);
  },
);

test("a failed save leaves nothing behind", async () => {
  const path = await saved(await buildTree(scene));
  const folder = join(path, "..");
  await expect(saveTree(await buildTree(scene), folder)).rejects.toThrow(/Cannot write/);
  expect(readdirSync(join(folder, ".."), { recursive: true })).toHaveLength(2);
});
