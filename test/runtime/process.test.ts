import { expect, test } from "vitest";
import { InterruptError } from "../../src/runtime/errors.js";
import { type Progress, progressEvents } from "../../src/runtime/progress.js";
import { sceneFromTriangles } from "../../src/scene/index.js";
import { buildTree } from "../../src/tree/index.js";
import { runScript } from "./script.js";

/** The least there can be. About 11 MiB of it are left for a tree. */
const littleMemory = { RAYCOST_MEMORY_MIB: "64" };

test("idle workers let a script end, and many calls at once raise no warning", async () => {
  const reports = await runScript(`
    const tree = await buildTree(await loadScene("cornell-box", { triangles: 2000 }), { threads: 3 });
    const { signal } = new AbortController();
    const frames = await Promise.all(Array.from({ length: 30 }, () => render(tree, { width: 8, height: 8, signal })));
    report([frames.length, process.listenerCount("SIGINT")]);`);
  expect(reports).toEqual([[30, 0]]);
});

test("Ctrl-C stops a render, a build and all that waits behind them, and the process goes on", async () => {
  const reports = await runScript(`
    const scene = await loadScene("cornell-box", { triangles: 100_000 });
    const slow = await buildTree(scene, { builder: "none" });
    const small = { width: 4, height: 4 };
    const before = (await render(slow, small)).triangle.join();
    const longRender = () => render(slow, { width: 4096, height: 1024 });
    const longBuild = () => buildTree(scene, { builder: "kd-exact", traversalCost: 0, maxDepth: 128 });
    for (const start of [longRender, longBuild]) {
      const both = Promise.all([outcome(start()), outcome(render(slow, small))]);
      await new Promise(setImmediate);
      setTimeout(() => process.kill(process.pid, "SIGINT"), 30);
      report(await both);
    }
    report((await render(slow, small)).triangle.join() === before);`);
  const stopped = ["InterruptError: Interrupted.", "InterruptError: Interrupted."];
  expect(reports).toEqual([stopped, stopped, true]);
});

test("an interrupt that comes as a call ends is not lost", async () => {
  const controller = new AbortController();
  const abortAtEnd = ({ finished }: Progress) => finished && controller.abort();
  progressEvents.on("progress", abortAtEnd);
  const late = buildTree(sceneFromTriangles([]), { signal: controller.signal });
  await expect(late.finally(() => progressEvents.off("progress", abortAtEnd))).rejects.toThrow(
    InterruptError,
  );
});

test("running out of memory is a clear error, and loses no tree", async () => {
  const reports = await runScript(
    `
    const hits = async (tree) => (await render(tree, { width: 32, height: 32 })).triangle.join();
    const small = await loadScene("cornell-box", { triangles: 2000 });
    const kept = await buildTree(small, { builder: "kd", lazyDepth: 0 });
    const before = await hits(kept);
    const large = await loadScene("cornell-box", { triangles: 170_000 });
    for (const builder of Object.keys(builders)) report(await outcome(buildTree(large, { builder, threads: 3 })));
    report(await outcome(buildTree(await loadScene("cornell-box", { triangles: 400_000 }))));
    report([await hits(kept), await hits(await buildTree(small))].map((each) => each === before));`,
    littleMemory,
  );
  expect(reports.pop()).toEqual([true, true]);
  for (const message of reports)
    expect(message).toMatch(/^RaycostError: The kernel ran out of memory: it has 64 MiB/);
});

test("a lazy tree that outgrows memory keeps what it has built", async () => {
  const reports = await runScript(
    `
    const scene = await loadScene("cornell-box", { triangles: 15_000 });
    const picture = { width: 4, height: 4, threads: 3 };
    const tree = await buildTree(scene, { builder: "kd", lazyDepth: 0, maxDepth: 60, lazyRefinement: true });
    const before = await render(tree, picture);
    report(await outcome(render(tree, { width: 1024, height: 1024, threads: 3 }).then(() => tree.expand())));
    await buildTree(sceneFromTriangles([]));
    report((await render(tree, picture)).tests.join() === before.tests.join());`,
    littleMemory,
  );
  expect(reports).toEqual([expect.stringMatching(/ran out of memory/), true]);
});

test("pending lists are freed once they are used", async () => {
  // If they were kept, the lists of 15 levels would take 14 MB in a BVH, and more in a kd-tree.
  const reports = await runScript(
    `
    const scene = await loadScene("cornell-box", { triangles: 30_000 });
    for (const options of [{ builder: "binned" }, { builder: "kd", maxDepth: 17 }]) {
      const tree = await buildTree(scene, { ...options, lazyDepth: 0 });
      await render(tree, { rays: "uniform", width: 400, height: 400, earlyExit: false, threads: 1 });
      report(tree.stats().pendingNodes / tree.stats().nodes);
    }`,
    littleMemory,
  );
  for (const share of reports) expect(share).toBeLessThan(0.05);
});

test("a tree that nobody holds is collected, with no call to dispose", async () => {
  const [treesKept] = await runScript(`
    const scene = await loadScene("cornell-box", { triangles: 30_000 });
    const held = async () => {
      for (let pass = 0; pass < 3; pass++) await new Promise((resume) => setTimeout(resume, 5)).then(() => gc());
      return process.memoryUsage().arrayBuffers;
    };
    const { bytes, triangleBytes } = (await buildTree(scene)).stats();
    const before = await held();
    for (let run = 0; run < 10; run++) await render(await buildTree(scene), { width: 8, height: 8 });
    report(((await held()) - before) / (bytes + triangleBytes));`);
  expect(treesKept).toBeLessThan(2);
});

test("a bad memory size is named", async () => {
  const reports = await runScript("report(await outcome(buildTree(sceneFromTriangles([]))));", {
    RAYCOST_MEMORY_MIB: "2G",
  });
  expect(reports).toEqual([expect.stringMatching(/^RaycostError: .*RAYCOST_MEMORY_MIB/)]);
});
