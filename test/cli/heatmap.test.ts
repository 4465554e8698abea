import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadScene } from "../../src/scene/load.js";
import { builders } from "../../src/tree/builders.js";
import { cli, temporaryFolders } from "../notebook/helpers.js";

const folder = temporaryFolders()();
writeFileSync(join(folder, "square.obj"), "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n");

function heatmap(out, flags) {
  return cli(["heatmap", "square.obj", "--out", out, ...flags.split(" ")], folder);
}

test("draws a file, and reports what brute force must cost", async () => {
  const { status, stdout } = await heatmap(
    "a.png",
    "--builder none --counter triangleTests --eye 0,0,-1 --width 8",
  );
  expect(status).toBe(0);
  expect(readFileSync(join(folder, "a.png")).toString("latin1", 1, 4)).toBe("PNG");
  const [names, , values] = stdout.split("\n").map((line) => line.trim().split(/ +/));
  expect(values[names.indexOf("triangles")]).toBe("2");
  expect(Number(values[names.indexOf("maxTests")])).toBeLessThanOrEqual(3);
});

test("takes numbers, words and switches, and keeps a title as text", async () => {
  const flags = "-b kd --max-depth auto --lazy-depth 0 --mailbox --traversal-cost 1e-1 --title 2024";
  expect(await heatmap("a.svg", flags)).toMatchObject({ status: 0, stderr: "" });
  expect(readFileSync(join(folder, "a.svg"), "utf8")).toContain(">2024<");
});

test("--up alone moves the automatic camera, and takes an axis by name", async () => {
  const picture = async (flags) => {
    expect(await heatmap("up.svg", `${flags} --width 16 --height 16`)).toMatchObject({ status: 0 });
    return readFileSync(join(folder, "up.svg"), "utf8");
  };
  const { eye, target } = (await loadScene(join(folder, "square.obj"))).camera({ up: [0, 0, -1] });
  expect(await picture("--up -z")).toBe(await picture(`--up 0,0,-1 --eye ${eye} --target ${target}`));
});

test("draws the cost of whole paths", async () => {
  expect(await heatmap("path.svg", "--rays path --width 8 --height 8")).toMatchObject({ status: 0 });
  expect(readFileSync(join(folder, "path.svg"), "utf8")).toContain("Tests per path");
});

test("has a flag for every option of every builder, callbacks apart", async () => {
  const { stdout } = await cli(["heatmap", "--help"], folder);
  const flags = [...stdout.matchAll(/^ +--([\w-]+)/gm)].map(([, flag]) => flag.replaceAll("-", ""));
  const options = Object.values(builders).flatMap(({ options }) => Object.keys(options.shape));
  const missing = new Set(options.filter((name) => !flags.includes(name.toLowerCase())));
  expect([...missing].filter((name) => !["cost", "label", "split"].includes(name))).toEqual([]);
  expect(flags).toContain("lazydepth");
});

test.each([
  ["b.png", "--builder bined", 1, '"binned"'],
  ["b.png", "--builder median --alpha 1", 1, "alpha"],
  ["b.png", "--bins many", 1, "many"],
  ["b.png", "--counter test", 1, '"tests"'],
  ["b.png", "--triangles 10", 1, "triangles"],
  ["b.png", "--bin 4", 2, "--bins"],
  ["b.jpg", "--bins 4", 2, ".png"],
])("refuses %s %s, with no stack", async (out, flags, expected, hint) => {
  const { status, stderr } = await heatmap(out, flags);
  expect([status, stderr]).toEqual([expected, expect.stringContaining(hint)]);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(existsSync(join(folder, out))).toBe(false);
});

test("a file's name without its extension suggests the file", async () => {
  const { stderr } = await cli(["heatmap", "square", "--out", "c.png"], folder);
  expect(stderr).toContain('Did you mean "square.obj"?');
});
