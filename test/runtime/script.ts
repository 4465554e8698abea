import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs a module in a process of its own, with the built package, and returns what it gave to `report`. */
export async function runScript(body: string, env: Record<string, string> = {}): Promise<unknown[]> {
  const source = `
    import { builders, buildTree, loadScene, render, sceneFromTriangles } from "raycost";
    const report = (value) => console.log(JSON.stringify(value));
    const outcome = (work) => work.then(() => "finished", (error) => error.name + ": " + error.message);
    ${body}`;
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ["--expose-gc", "--input-type=module", "--eval", source],
    {
      env: { ...process.env, ...env },
      timeout: 100_000,
      killSignal: "SIGKILL",
    },
  );
  if (stderr) throw new Error(`The script complained: ${stderr}`);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
