import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createCellConverter } from "../../src/notebook/converter.js";
import { parseNotebook } from "../../src/notebook/file.js";
import { joinLines } from "../../src/report/notebook-format.js";
import { root } from "./helpers.js";

const names = readdirSync(join(root, "notebooks")).filter((name) => name.endsWith(".ipynb"));
const paths = [...names.map((name) => `notebooks/${name}`), "data/starter.ipynb"];
const converter = createCellConverter();
afterAll(() => converter.close());

function codeCells(path) {
  return parseNotebook(readFileSync(join(root, path)), path).cells.filter(
    (cell) => cell.cell_type === "code",
  );
}

test.each(paths)("the cells of %s pass the kernel's type checker", (path) => {
  let declarations = "";
  for (const cell of codeCells(path)) {
    const source = joinLines(cell.source);
    const { diagnostics, declOutput } = converter.convert(declarations, source);
    expect(
      diagnostics.map(({ messageText }) => messageText),
      source,
    ).toEqual([]);
    declarations = declOutput;
  }
});

test.each(names)("%s is stored as run from top to bottom, with no error", (name) => {
  const cells = codeCells(`notebooks/${name}`);
  expect(cells.map((cell) => cell.execution_count)).toEqual(cells.map((_, index) => index + 1));
  expect(cells.flatMap((cell) => cell.outputs).filter((output) => output.output_type === "error")).toEqual(
    [],
  );
});

test("the notebooks together weigh under 12 MB", () => {
  expect(paths.reduce((sum, path) => sum + statSync(join(root, path)).size, 0)).toBeLessThan(12e6);
});
