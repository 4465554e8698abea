import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll } from "vitest";

export const root = resolve(import.meta.dirname, "../..");

/** Call at the top of a test file. Gives fresh folders, far from any node_modules, and removes them. */
export function temporaryFolders() {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), "raycost test é ")));
  afterAll(() => rmSync(parent, { recursive: true, force: true }));
  return () => mkdtempSync(join(parent, "case-"));
}

export function code(source, metadata = {}) {
  return { cell_type: "code", source, metadata, execution_count: null, outputs: [] };
}

export function markdown(source) {
  return { cell_type: "markdown", source, metadata: {} };
}

export function notebookOf(cells, metadata = {}) {
  return {
    nbformat: 4,
    nbformat_minor: 5,
    metadata,
    cells: cells.map((cell, i) => ({ id: `c${i}`, ...cell })),
  };
}

export function writeNotebook(path, cells, metadata = {}) {
  writeFileSync(path, JSON.stringify(notebookOf(cells, metadata)));
  return path;
}

export function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/** Starts Node. `finished` resolves with its exit code and all that it printed. */
export function startNode(args, cwd, env = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, ...env } });
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] += text;
    });
  }
  return { child, finished: once(child, "close").then(([status]) => ({ status, ...printed })) };
}

export function startCli(args, cwd, env = {}) {
  return startNode([join(root, "dist/cli.js"), ...args], cwd, env);
}

export function cli(args, cwd, env = {}) {
  return startCli(args, cwd, env).finished;
}
