import { type Command, InvalidArgumentError, Option } from "commander";
import { addFlags, builderFlags, numberFlag } from "./flags.js";
import { addViewFlags } from "./view.js";

function pagePath(path: string): string {
  if (!/\.html$/i.test(path)) throw new InvalidArgumentError("It must end in .html.");
  return path;
}

export function addExplainCommand(program: Command): void {
  const command = program
    .command("explain")
    .description("find what makes a view slow, measure what would help, and write it all as one page")
    .argument("<scene>", 'a file, or a name from "raycost scenes"')
    .requiredOption("-o, --out <file>", "the .html file to write", pagePath);
  const loadView = addViewFlags(command);
  const treeOptions = addFlags(command, "The tree to start from:", builderFlags());
  const otherOptions = addFlags(command, "Options:", [
    new Option("--rays <kind>", "primary (the default), shadow, ao, diffuse, uniform or path"),
    numberFlag("--threads <count>", "how many threads to use (default: one for each core)"),
  ]);

  command.action(async (nameOrPath: string, { out }: { out: string }) => {
    const { divideOptions } = await import("../explain/diagnose.js");
    const { explain } = await import("../report/explain/report.js");
    const options = { ...treeOptions(), ...otherOptions() };
    // A mistake in a flag should not cost the wait for a large scene.
    divideOptions(options);
    const { scene, camera, size } = await loadView(nameOrPath);
    const report = await explain(scene, { ...options, camera, ...size });
    report.save(out);
    console.log(`${report}\n\nWrote ${out}`);
  });
}
