import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tableFromIPC } from "apache-arrow";
import { expect, test } from "vitest";
import { cli, temporaryFolders } from "../notebook/helpers.js";

const newFolder = temporaryFolders();
const spec = { scene: "cornell-box", triangles: 500, size: 16, maxLeafSize: [1, 2, 4, 8], repeats: 0 };

function column(folder, file, name) {
  return [...tableFromIPC(readFileSync(join(folder, file))).getChild(name)];
}

test("shards merge into the whole sweep, which reproduces and exports", async () => {
  const folder = newFolder();
  const status = async (line) => (await cli(line.split(" "), folder)).status;
  writeFileSync(join(folder, "spec.json"), `\ufeff${JSON.stringify(spec)}\r\n`);

  expect(await status("sweep spec.json --out whole.arrow")).toBe(0);
  expect(await status("sweep spec.json --out 1.arrow --shard 1/2")).toBe(0);
  expect(await status("merge 1.arrow --out merged.arrow")).toBe(1);
  expect(await status("sweep spec.json --out 2.arrow --shard 2/2")).toBe(0);
  expect(await status("merge 2.arrow 1.arrow --out merged.arrow")).toBe(0);
  expect(column(folder, "merged.arrow", "maxLeafSize")).toEqual(spec.maxLeafSize);
  expect(column(folder, "merged.arrow", "tests")).toEqual(column(folder, "whole.arrow", "tests"));

  expect(await status("reproduce merged.arrow")).toBe(0);
  expect(await status("export merged.arrow --out merged.csv")).toBe(0);
  expect(readFileSync(join(folder, "merged.csv"), "utf8").match(/^cornell-box,/gm)).toHaveLength(4);
});

test("a failed run is kept as a row, and fails the command", async () => {
  const folder = newFolder();
  writeFileSync(join(folder, "broken.obj"), "v 0 0 0\nf 1 2 3\n");
  writeFileSync(join(folder, "spec.json"), JSON.stringify({ scene: ["cornell-box", "broken.obj"], size: 8 }));
  expect((await cli(["sweep", "spec.json", "--out", "a.arrow"], folder)).status).toBe(1);
  expect(column(folder, "a.arrow", "error").map(Boolean)).toEqual([false, true]);
});

test("a spec that is not JSON is named", async () => {
  const folder = newFolder();
  writeFileSync(join(folder, "spec.json"), "{ scene: 'cornell-box' }");
  const { status, stderr } = await cli(["sweep", "spec.json", "--out", "a.arrow"], folder);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^Cannot read the spec spec.json: /)]);
});

test("a sweep prints its main results, and how many rows it reused", async () => {
  const folder = newFolder();
  const run = (maxLeafSize) => {
    writeFileSync(join(folder, "spec.json"), JSON.stringify({ ...spec, maxLeafSize }));
    return cli(["sweep", "spec.json", "--out", "a.arrow"], folder);
  };
  expect((await run([1, 2])).stdout).toMatch(/^maxLeafSize +testsPerRay.*rows: 2, reused: 0/s);
  expect((await run([1, 2, 4])).stdout).toContain("rows: 3, reused: 2");
  expect((await run([1, 2])).stderr).toMatch(/does not ask for: 1 of 3.*maxLeafSize 4/);
});
