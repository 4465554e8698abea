import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { marked } from "marked";
import { expect, test } from "vitest";
import { root, startNode, temporaryFolders } from "./notebook/helpers.js";

const newFolder = temporaryFolders();
const docs = readdirSync(join(root, "docs"), { recursive: true }).map((name) => `docs/${name}`);
const pages = ["README.md", ...docs].filter((page) => page.endsWith(".md") && existsSync(join(root, page)));

function examplesIn(page) {
  const sources = [];
  marked.walkTokens(marked.lexer(readFileSync(join(root, page), "utf8")), ({ type, lang, text }) => {
    if (type === "code" && /^(ts|typescript)\b/.test(lang)) sources.push(text);
  });
  return sources.map((source, index) => [page, index + 1, source]);
}

test.each(pages.flatMap(examplesIn))("%s, example %i, runs as a module", async (_page, _number, source) => {
  const folder = newFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/raycost"), "junction");
  symlinkSync(join(root, "node_modules/apache-arrow"), join(folder, "node_modules/apache-arrow"), "junction");
  // Unused imports stay, so that a misspelt one fails.
  const tsconfigRaw = { compilerOptions: { verbatimModuleSyntax: true } };
  writeFileSync(join(folder, "example.mjs"), transformSync(source, { loader: "ts", tsconfigRaw }).code);

  const { status, stderr } = await startNode(["example.mjs"], folder, { TMPDIR: folder }).finished;
  expect(status, `${source}\n\n${stderr}`).toBe(0);
});
