import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, readJson, root, temporaryFolders } from "../notebook/helpers.js";

const newFolder = temporaryFolders();
const commands = "init run lab install-kernel heatmap scenes fetch sweep merge reproduce export".split(" ");

test.each(commands)("%s has help", async (command) => {
  const { status, stdout } = await cli([command, "--help"], newFolder());
  expect([status, stdout]).toEqual([0, expect.stringContaining(`Usage: raycost ${command}`)]);
});

test.each([
  [["heatmpa"], "Did you mean heatmap"],
  [["run", "--inplace"], "Did you mean --in-place"],
  [["sweep", "spec.json"], "--out"],
  [["heatmap", "x", "--bulder", "sbvh"], "Did you mean --builder"],
  [[], "Usage"],
])("%j is a usage error", async (args, hint) => {
  const { status, stderr } = await cli(args, newFolder());
  expect([status, stderr]).toEqual([2, expect.stringContaining(hint)]);
});

test("init writes the starter, and never replaces a file", async () => {
  const folder = newFolder();
  expect((await cli(["init"], folder)).status).toBe(0);
  expect(readJson(join(folder, "starter.ipynb")).metadata.kernelspec.name).toBe("raycost");

  writeFileSync(join(folder, "mine.ipynb"), "my work");
  expect(await cli(["init", "mine"], folder)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/exists/),
  });
  expect(readFileSync(join(folder, "mine.ipynb"), "utf8")).toBe("my work");
});

test("install-kernel registers this Node and our launcher", async () => {
  const folder = newFolder();
  expect((await cli(["install-kernel"], folder, { JUPYTER_DATA_DIR: folder })).status).toBe(0);
  const { argv, language } = readJson(join(folder, "kernels/raycost/kernel.json"));
  expect([language, argv]).toEqual([
    "typescript",
    [process.execPath, join(root, "dist/launcher.cjs"), "{connection_file}"],
  ]);
  expect(existsSync(argv[1])).toBe(true);
});

describe("lab", () => {
  test("without Jupyter, prints the line that installs it", async () => {
    const folder = newFolder();
    const { status, stderr } = await cli(["lab"], folder, { PATH: folder, TMPDIR: folder });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^[^\n]*pip install jupyterlab\n$/)]);
    expect(readdirSync(folder)).toEqual([]);
  });

  test.skipIf(process.platform === "win32")("hands JupyterLab our kernel and its arguments", async () => {
    const folder = newFolder();
    const standIn =
      '#!/bin/sh\necho "$@"\n/bin/cat "${JUPYTER_PATH%%:*}/kernels/raycost/kernel.json"\nexit 7\n';
    writeFileSync(join(folder, "jupyter-lab"), standIn);
    chmodSync(join(folder, "jupyter-lab"), 0o755);
    const { status, stdout } = await cli(["lab", "a.ipynb", "--no-browser"], folder, { PATH: folder });
    expect([status, stdout]).toEqual([7, expect.stringMatching(/^a.ipynb --no-browser\n.*launcher\.cjs/s)]);
  });
});

describe("scenes", () => {
  test("lists what is here and what is not", async () => {
    const folder = newFolder();
    const { stdout } = await cli(["scenes"], folder, { RAYCOST_CACHE: folder, RAYCOST_SCENES: folder });
    expect(stdout).toMatch(/^cornell-box +built-in +yes/m);
    expect(stdout).toMatch(/^sponza +published +no/m);
  });

  test("fetch names the nearest scene", async () => {
    const { status, stderr } = await cli(["fetch", "sponsa"], newFolder());
    expect([status, stderr]).toEqual([1, expect.stringContaining('"sponza"')]);
  });
});
