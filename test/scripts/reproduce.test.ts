import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { code, root, startNode, temporaryFolders, writeNotebook } from "../notebook/helpers.js";

const freshFolder = temporaryFolders();

test("another copy of a published scene is not compared, and a missing one stops an update", async () => {
  const folder = freshFolder();
  for (const name of ["notebooks", "scenes/bunny"]) mkdirSync(join(folder, name), { recursive: true });
  const notebook = writeNotebook(join(folder, "notebooks/bunny.ipynb"), [
    code(
      'import { sweep } from "raycost"; const runs = await sweep({ scene: "bunny", size: 4, repeats: 0 });',
    ),
  ]);
  const supplyBunny = (height) =>
    writeFileSync(
      join(folder, "scenes/bunny/stanford-bunny.obj"),
      `v 0 0 0\nv 1 0 0\nv 0 ${height} 1\nf 1 2 3\n`,
    );
  const reproduce = (scenes, ...flags) =>
    startNode(
      [join(root, "node_modules/tsx/dist/cli.mjs"), join(root, "scripts/reproduce.ts"), ...flags],
      folder,
      {
        RAYCOST_SCENES: join(folder, scenes),
        RAYCOST_CACHE: join(folder, "cache"),
      },
    ).finished;

  supplyBunny(1);
  expect(await reproduce("scenes", "--update")).toMatchObject({ status: 0 });
  const storedFiles = () =>
    [notebook, join(folder, "data/results/bunny/runs.arrow")].map((path) => readFileSync(path));
  const stored = storedFiles();

  supplyBunny(2);
  const other = await reproduce("scenes");
  expect(other.stdout).toContain("Not compared: The scene has another hash.");
  expect(other.status).toBe(0);

  const missing = await reproduce("nowhere", "--update");
  expect(missing.stderr).toContain("npx raycost fetch bunny");
  expect(missing.status).toBe(1);
  expect(storedFiles()).toEqual(stored);
});
