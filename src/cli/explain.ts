import type { Command } from "commander";
import { addFlags, builderFlags, pathEndingIn, raysFlag, threadsFlag } from "./flags.js";
import { addViewFlags } from "./view.js";

export function addExplainCommand(program: Command): void {
  const command = program
    .command("explain")
    .description("find what makes a view slow, measure what would help, and write it all as one page")
    .argument("<scene>", 'a file, or a name from "raycost scenes"')
    .requiredOption("-o, --out <file>", "the .html file to write", pathEndingIn(".html"));
  const loadView = addViewFlags(command);
  const treeOptions = addFlags(command, "The tree to start from:", builderFlags());
  const otherOptions = addFlags(command, "Options:", [raysFlag(), threadsFlag()]);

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
