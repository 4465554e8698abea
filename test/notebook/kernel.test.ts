import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tableFromIPC } from "apache-arrow";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { KernelClient } from "../../src/notebook/client.js";
import { Outputs } from "../../src/notebook/outputs.js";
import { temporaryFolders } from "./helpers.js";

const folder = temporaryFolders()();
let kernel;

async function run(source, onMessage = () => {}) {
  const outputs = new Outputs();
  const messages = [];
  await kernel.execute(source, (type, content) => {
    messages.push({ type, ...content });
    outputs.receive(type, content);
    onMessage(type, content);
  });
  const error = outputs.list.find((output) => output.output_type === "error");
  return {
    outputs: outputs.list,
    messages,
    error,
    text: outputs.list.map(({ text }) => text ?? "").join(""),
  };
}

/** Runs a cell that must succeed, and gives what it printed. */
async function printed(source) {
  const { error, text } = await run(source);
  expect(error).toBeUndefined();
  return text.trim();
}

/** Interrupts a cell a moment after it first prints. */
function runAndInterrupt(source) {
  let timer;
  return run(source, (type) => {
    if (type === "stream") timer ??= setTimeout(() => kernel.interrupt(), 300);
  });
}

beforeAll(async () => {
  // Another Arrow lies beside the notebook, and there is no raycost.
  mkdirSync(join(folder, "node_modules/apache-arrow"), { recursive: true });
  writeFileSync(join(folder, "node_modules/apache-arrow/index.js"), "throw new Error('the wrong Arrow');");
  kernel = new KernelClient(folder);
  await kernel.connect();
  await printed(`
    import { buildTree, heatmap, loadScene, Plot, plot, render, show, sweep } from "raycost";
    import { setTimeout as sleep } from "node:timers/promises";
    const box = await loadScene("cornell-box", { triangles: 500 });`);
});
afterAll(() => kernel.stop());

describe("cells", () => {
  test("no output message is lost", async () => {
    const lines = await printed("for (let i = 0; i < 5000; i++) console.log(String(i));");
    expect(lines.split("\n").map(Number)).toEqual(Array.from({ length: 5000 }, (_, i) => i));
  });

  test("shorthand properties and renamed bindings see an earlier cell's variables", async () => {
    await printed("const alpha = 0.5; let beta = 1; const record = { sah: 7 };");
    const text = await printed(`
      const { sah: cost } = record;
      ({ beta = 3 } = {} as { beta?: number });
      const local = (alpha: string) => ({ alpha });
      JSON.stringify([{ alpha, nested: { beta }, cost }, local("own"), "{ alpha }"])`);
    expect(JSON.parse(text)).toEqual([
      { alpha: 0.5, nested: { beta: 3 }, cost: 7 },
      { alpha: "own" },
      "{ alpha }",
    ]);
  });

  test("a type error points at the column as it was typed", async () => {
    const source = "const one = 1; const pair = { one, two: missing };";
    const { error } = await run(source);
    expect(error.evalue).toBe(`1:${source.indexOf("missing") + 1} - Cannot find name 'missing'.`);
  });

  test.each([
    ["await buildTree(box, { bilder: 'binned' })", "bilder"],
    ["await buildTree(box, { builder: 'bined' })", "bined"],
    ["await buildTree(box, { bins: 'many' })", "'string' is not assignable"],
    ["await render(await buildTree(box), { widht: 8 })", "widht"],
    ["heatmap(await render(await buildTree(box)), { counter: 'test' })", "test"],
    ["(await render(await buildTree(box))).tests.nonsense", "nonsense"],
    ["(await sweep({ scene: 'cornell-box' })).nonsense", "nonsense"],
    ["box.triangles().nonsense", "nonsense"],
    ["Plot.lien([])", "lien"],
  ])("%s is a type error", async (source, mention) => {
    const { error } = await run(source);
    expect(error).toMatchObject({ ename: "CompileError", evalue: expect.stringContaining(mention) });
  });

  test("values keep their types from one cell to the next", async () => {
    await printed(`
      const tree = await buildTree(box);
      const frame = await render(tree, { width: 8, height: 8 });
      const results = await sweep({ scene: "cornell-box", triangles: 500, size: 8, bins: [4, 8] });
      const marks = [Plot.line(results, { x: "bins", y: "sah" })];
      const column = results.getChild("sah")!;
      const [stats, options, counts] = [tree.stats(), tree.options, frame.stats()];`);
    for (const name of ["tree", "frame", "results", "marks[0]", "column", "stats", "options", "counts"]) {
      expect((await run(`${name}.nonsense`)).error?.ename, name).toBe("CompileError");
    }
  });

  test("cells and raycost share one Arrow, wherever the notebook lies", async () => {
    const text = await printed(`
      import { Table, tableToIPC } from "apache-arrow";
      import { writeFileSync } from "node:fs";
      const swept = await sweep({ scene: "cornell-box", triangles: 500, size: 8, bins: [4, 16] });
      writeFileSync("swept.arrow", tableToIPC(swept));
      String(swept instanceof Table)`);
    expect(text).toBe("true");
    expect([...tableFromIPC(readFileSync(join(folder, "swept.arrow"))).getChild("bins")]).toEqual([4, 16]);
  });

  test("a module beside the notebook can import raycost too", async () => {
    writeFileSync(join(folder, "mine.ts"), 'import { show } from "raycost"; export const theirs = show;');
    expect(await printed('import { theirs } from "./mine"; String(theirs === show)')).toBe("true");
  });

  test("raycost's errors have no stack, and others have one", async () => {
    const ours = await run('await loadScene("cornel-box")');
    expect(ours.error.traceback).toEqual([expect.stringMatching(/^RaycostError: .*cornell-box/)]);
    const theirs = await run('function deep() { throw new RangeError("far"); }\ndeep();');
    expect(theirs.error).toMatchObject({ ename: "RangeError", evalue: "far" });
    expect(theirs.error.traceback.join("\n")).toMatch(/at deep/);
    expect(theirs.error.traceback.join("\n")).not.toMatch(/tslab|launcher/);
    const late = await run('await sleep(1); throw new RangeError("late");');
    expect(late.error.traceback.join("\n")).not.toMatch(/tslab|launcher/);
  });

  test("a rejection that nobody awaits is an error", async () => {
    const { error } = await run('void Promise.reject(new Error("forgotten")); await sleep(20);');
    expect(error.evalue).toBe("forgotten");
  });
});

describe("show", () => {
  test("displays each value in order, among printed text", async () => {
    const { outputs } = await run(`
      const picture = heatmap(await render(await buildTree(box), { width: 16, height: 16 }));
      console.log("first");
      show(picture, { name: "<script>alert(1)</script>" }, [{ a: 1 }, { a: 2 }], "words");
      picture`);
    expect(outputs.map((output) => output.text ?? Object.keys(output.data)[0])).toEqual([
      "first\n",
      "image/png",
      "text/html",
      "text/html",
      "text/plain",
      "image/png",
    ]);
    expect(Buffer.from(outputs[1].data["image/png"], "base64").toString("latin1", 1, 4)).toBe("PNG");
    expect(outputs[1].metadata["image/png"].width).toBeGreaterThan(16);
    expect(outputs[2].data["text/html"]).toContain("&lt;script&gt;");
  });

  test("draws plots and Arrow tables", async () => {
    const { outputs } = await run(`
      import { tableFromArrays } from "apache-arrow";
      const points = tableFromArrays({ x: [1, 2], y: [31, 47] });
      show(plot({ marks: [Plot.line(points, { x: "x", y: "y" })] }), points);`);
    expect(outputs[0].data).toHaveProperty("image/png");
    expect(outputs[1].data["text/html"]).toContain(">47</td>");
  });

  test("sums up scenes, trees, traces and frames", async () => {
    const { outputs } = await run(`
      import { trace } from "raycost";
      const list = await buildTree(box, { builder: "none" });
      show(box, list, await trace(list, Float32Array.of(0, 0, 0, 0, 0, 0, 1, 9)));
      await render(list, { width: 8, height: 8 })`);
    expect(outputs.map(({ data }) => data["text/plain"]).slice(0, 3)).toEqual([
      expect.stringMatching(/triangleCount.*cornell-box/s),
      expect.stringMatching(/builder +none.*sah +500/s),
      expect.stringContaining("testsPerRay"),
    ]);
    expect(outputs[3].data).toHaveProperty("image/png");
  });

  test("names a missing await", async () => {
    expect((await run("show(buildTree(box))")).error.evalue).toMatch(/await missing/);
  });
});

describe("interrupts", () => {
  // Left alone, each of these would take far longer than the test may.
  const slow = 'await loadScene("courtyard", { triangles: 300_000 })';
  test.each([
    ["a build", `const big = ${slow};`, 'for (;;) await buildTree(big, { builder: "kd" });'],
    [
      "a render",
      `const flat = await buildTree(${slow}, { builder: "none" });`,
      "await render(flat, { width: 1024, height: 1024 });",
    ],
    ["a sweep", "", 'await sweep({ scene: "courtyard", builder: "none", size: [1000, 1001, 1002] });'],
    ["a loop that mostly sleeps", "", "for (;;) { await sleep(200); await buildTree(box); }"],
  ])("%s stops, and the kernel lives on", async (_, setup, work) => {
    await printed(`${setup} let stopped: Promise<string>;`);
    const { error } = await runAndInterrupt(`
      console.log("started");
      stopped = (async () => { ${work} })().then(() => "finished", (error) => error.name);
      await stopped;`);
    expect(error.ename).toBe("InterruptError");
    expect(await printed("await stopped")).toBe("InterruptError");
    const after = "String((await render(await buildTree(box), { width: 4, height: 4 })).stats().rays)";
    expect(await printed(after)).toBe("16");
  });

  test("a busy loop stops", async () => {
    const { error } = await runAndInterrupt('console.log("started"); for (;;) {}');
    expect(error.ename).toBe("InterruptError");
    expect(await printed("String(box.triangleCount > 0)")).toBe("true");
  });
});

describe("progress", () => {
  test("a bar updates in place, and leaves the cell's other outputs and nothing else", async () => {
    await printed(`const brute = await buildTree(await loadScene("courtyard"), { builder: "none" });`);
    let bars = 0;
    const source =
      'console.log("before"); show({ a: 1 }); await render(brute, { width: 2048, height: 2048 });';
    const { messages, outputs } = await run(source, (type, { transient }) => {
      if (transient?.display_id && ++bars === 3) kernel.interrupt();
    });
    const types = messages.filter(({ transient }) => transient?.display_id).map(({ type }) => type);
    expect(types.slice(0, 3)).toEqual(["display_data", "update_display_data", "update_display_data"]);
    expect(outputs.map((output) => output.output_type)).toEqual(["stream", "display_data", "error"]);
    expect(outputs[0].text).toBe("before\n");
    expect(outputs[1].data).toHaveProperty("text/html");
  });
});
