/** Builds `dist/`. With arguments, only the named steps: `npm run build -- kernel code`. */
import { execFileSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";

function node(script: string, ...args: string[]): void {
  execFileSync(process.execPath, [script, ...args], { stdio: "inherit" });
}

function kernel(): void {
  node("node_modules/assemblyscript/bin/asc.js", "--config", "src/kernel/asconfig.json");
}

async function code(): Promise<void> {
  const shared: BuildOptions = {
    bundle: true,
    platform: "node",
    target: "node20.19",
    packages: "external",
    outdir: "dist",
  };
  rmSync("dist/chunks", { recursive: true, force: true });
  await build({
    ...shared,
    format: "esm",
    entryPoints: { index: "src/index.ts", cli: "src/cli/main.ts", worker: "src/runtime/worker.ts" },
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
  });
  // Notebook cells are CommonJS, and must meet Arrow's CommonJS copy: `import()` becomes `require()`.
  await build({
    ...shared,
    format: "cjs",
    entryPoints: { index: "src/index.ts", launcher: "src/launcher.ts" },
    outExtension: { ".js": ".cjs" },
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__filename" },
  });
}

function types(): void {
  for (const folder of ["dist/types", "dist/types-cjs"]) rmSync(folder, { recursive: true, force: true });
  node("node_modules/typescript/bin/tsc", "--emitDeclarationOnly", "--noCheck");
  // TypeScript lets `require` see only declarations that are marked as CommonJS.
  cpSync("dist/types", "dist/types-cjs", { recursive: true });
  writeFileSync("dist/types-cjs/package.json", JSON.stringify({ type: "commonjs" }));
}

const asked = process.argv.slice(2);
for (const [name, step] of Object.entries({ kernel, code, types })) {
  if (asked.length === 0 || asked.includes(name)) await step();
}
