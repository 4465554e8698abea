import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tableFromIPC } from "apache-arrow";
import { describe, expect, test, vi } from "vitest";
import { cli, code, markdown, readJson, startCli, temporaryFolders, writeNotebook } from "./helpers.js";

const newFolder = temporaryFolders();

/** A process that has ended but has not been collected is no longer running. */
function isRunning(pid) {
  if (process.platform === "linux") {
    return existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  }
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe("raycost run", () => {
  test("writes the executed notebook, its page and its tables, and leaves the input alone", async () => {
    const folder = newFolder();
    mkdirSync(join(folder, "work"));
    writeFileSync(join(folder, "work/beside.txt"), "found beside the notebook");
    const cells = [
      markdown("# A study"),
      code('import { readFileSync } from "node:fs";\nreadFileSync("beside.txt", "utf8")'),
      code(""),
      code('throw new Error("meant");', { tags: ["raises-exception"] }),
      code('import { tableFromArrays } from "apache-arrow";\nconst sizes = tableFromArrays({ n: [3, 5] });'),
      code('import * as tslab from "tslab";\nconst note = tslab.newDisplay();\nnote.text("old");'),
      code('note.text("new");\nvoid setInterval(() => {}, 1000);'),
    ];
    const input = writeNotebook(join(folder, "work/my study.ipynb"), cells, { author: { kept: true } });
    const before = readFileSync(input);

    expect(await cli(["run", input, "--out", "results"], folder)).toMatchObject({ status: 0, stderr: "" });
    expect(readFileSync(input)).toEqual(before);
    const executed = readJson(join(folder, "results/my study.ipynb"));
    expect(executed.metadata).toMatchObject({ author: { kept: true }, kernelspec: { name: "raycost" } });
    expect(executed.cells.map((cell) => cell.execution_count)).toEqual([undefined, 1, null, 2, 3, 4, 5]);
    expect(executed.cells[1].outputs).toEqual([
      { output_type: "stream", name: "stdout", text: ["found beside the notebook\n"] },
    ]);
    expect(executed.cells[5].outputs).toEqual([
      { output_type: "display_data", data: { "text/plain": ["new"] }, metadata: {} },
    ]);
    expect(readFileSync(join(folder, "results/my study.html"), "utf8")).toContain("<title>A study</title>");
    const sizes = tableFromIPC(readFileSync(join(folder, "results/my study/sizes.arrow")));
    expect([...sizes.getChild("n")]).toEqual([3, 5]);
  });

  test("updates a notebook in place, though it has a byte-order mark", async () => {
    const folder = newFolder();
    const input = writeNotebook(join(folder, "a.ipynb"), [code("String(6 * 7)")]);
    writeFileSync(input, `\ufeff${readFileSync(input)}`);
    expect((await cli(["run", input, "--in-place"], folder)).status).toBe(0);
    expect(readJson(input).cells[0].outputs[0].text).toEqual(["42\n"]);
  });

  test("keeps what the author saved during a run in place", async () => {
    const folder = newFolder();
    const input = writeNotebook(join(folder, "a.ipynb"), [
      code('require("fs").writeFileSync("a.ipynb", "edited")'),
    ]);
    const { status, stderr } = await cli(["run", input, "--in-place"], folder);
    expect([status, stderr]).toEqual([1, expect.stringContaining("changed while it ran")]);
    expect(readFileSync(input, "utf8")).toBe("edited");
  });

  test.each([
    ["throws", 'throw new Error("no good");', "Error: no good"],
    ["ends the kernel", "process.exit(3);", "exit code 3"],
  ])("fails and names a cell that %s", async (_, source, cause) => {
    const folder = newFolder();
    const stale = {
      ...code("1"),
      execution_count: 9,
      outputs: [{ output_type: "stream", name: "stdout", text: "1" }],
    };
    const input = writeNotebook(join(folder, "a.ipynb"), [markdown("Text"), code(source), stale]);
    const before = readFileSync(input);

    const { status, stderr } = await cli(["run", "a.ipynb", "--in-place"], folder);
    expect(status).toBe(1);
    for (const part of ["a.ipynb: cell 2 of 3 (In [1]) failed", source, cause])
      expect(stderr).toContain(part);
    expect(readFileSync(input)).toEqual(before);
    expect(readJson(join(folder, "out/a.ipynb")).cells[2]).toMatchObject({
      execution_count: null,
      outputs: [],
    });
  });

  test.each([
    ["SIGINT", 130],
    ["SIGKILL", null],
  ])("leaves no kernel behind after %s, even a busy one", async (signal, status) => {
    const folder = newFolder();
    const scratch = newFolder();
    const busy = 'await 0; require("fs").writeFileSync("pid", String(process.pid)); for (;;) {}';
    writeNotebook(join(folder, "a.ipynb"), [code(busy)]);
    const { child, finished } = startCli(["run", "a.ipynb"], folder, { TMPDIR: scratch });
    const pid = await vi.waitUntil(
      () => existsSync(join(folder, "pid")) && Number(readFileSync(join(folder, "pid"), "utf8")),
      100_000,
    );
    child.kill(signal);
    expect((await finished).status).toBe(status);
    await vi.waitUntil(() => !isRunning(pid), 10_000);
    expect([readdirSync(join(folder, "out")), readdirSync(scratch)]).toEqual([[], []]);
  });

  test("refuses to write over its input, through a link too", async () => {
    const folder = newFolder();
    writeNotebook(join(folder, "a.ipynb"), [code("1")]);
    symlinkSync(folder, join(folder, "link"));
    const { status, stderr } = await cli(["run", "a.ipynb", "--out", "link"], folder);
    expect([status, stderr]).toEqual([1, expect.stringContaining("would replace a.ipynb")]);
  });

  test.each([
    ["<html>", /not a Jupyter notebook/],
    ['{"nbformat": 3, "metadata": {}, "worksheets": []}', /not a Jupyter notebook of format 4.*nbformat/s],
    [
      '{"nbformat": 4, "metadata": {"kernelspec": {"language": "python"}}, "cells": []}',
      /is a python notebook/,
    ],
  ])("refuses %s", async (content, message) => {
    const folder = newFolder();
    writeFileSync(join(folder, "a.ipynb"), content);
    const { status, stderr } = await cli(["run", "a.ipynb"], folder);
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});

test("a missing await is pointed out, and a failed run says what it wrote", async () => {
  const folder = newFolder();
  const cells = [
    code('import { loadScene, show } from "raycost";\nloadScene("cornell-box", { triangles: 100 })'),
    code("show([Promise.resolve(1)]);"),
  ];
  writeNotebook(join(folder, "a.ipynb"), cells);
  const { status, stderr } = await cli(["run", "a.ipynb"], folder);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/await missing.*Wrote .*a\.ipynb, .*a\.html/s)]);
  expect(JSON.stringify(readJson(join(folder, "out/a.ipynb")).cells[0].outputs)).toContain("await missing");
});
