import { renameSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { reproduce, sweep } from "../../src/experiment/index.js";
import { loadScene } from "../../src/scene/index.js";
import { objText, soup, temporaryFolder } from "./support.js";

test("a scene that is passed in stands in for a file that moved while its table was in use", async () => {
  const path = temporaryFolder();
  writeFileSync(path("old.obj"), objText(soup(20)));
  const table = await sweep({ scene: path("old.obj"), size: 8, repeats: 0 });
  renameSync(path("old.obj"), path("new.obj"));
  const scenes = [await loadScene(path("new.obj"))];
  expect(await reproduce(table, { scenes })).toMatchObject({ same: true, compared: 1 });
});
