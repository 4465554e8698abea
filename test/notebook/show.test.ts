import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root, startNode, temporaryFolders } from "./helpers.js";

const newFolder = temporaryFolders();

test("in a script, show prints tables and says where it saved figures", async () => {
  const folder = newFolder();
  writeFileSync(
    join(folder, "script.cjs"),
    `const { Plot, plot, show } = require(${JSON.stringify(root)});
     show([{ name: "kd", tests: 42 }], plot({ marks: [Plot.dot([[1, 2]])] }), "done");`,
  );
  const { status, stdout } = await startNode(["script.cjs"], folder, { TMPDIR: folder }).finished;
  expect(status).toBe(0);
  const [, path] = stdout.match(/kd +42\nFigure saved as (.*)\ndone\n$/);
  expect(readFileSync(path).toString("latin1", 1, 4)).toBe("PNG");
});
