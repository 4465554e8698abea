import { type Command, InvalidArgumentError, Option } from "commander";
import { heatmap, heatmapOptions } from "../figure/heatmap.js";
import { table } from "../figure/table.js";
import { parseOptions } from "../runtime/options.js";
import { addFlags, builderFlags, numberFlag, schemaFlags } from "./flags.js";
import { addViewFlags } from "./view.js";

function picturePath(path: string): string {
  if (!/\.(png|svg)$/i.test(path)) throw new InvalidArgumentError("It must end in .png or .svg.");
  return path;
}

export function addHeatmapCommand(program: Command): void {
  const command = program
    .command("heatmap")
    .description("draw what each ray of a view costs")
    .argument("<scene>", 'a file, or a name from "raycost scenes"')
    .requiredOption("-o, --out <file>", "the .png or .svg file to write", picturePath);
  const loadView = addViewFlags(command);
  const treeOptions = addFlags(command, "Tree:", builderFlags());
  const rayOptions = addFlags(command, "Rays:", [
    new Option("--query <kind>", "closest (the default) or any"),
  ]);
  const pictureOptions = addFlags(command, "Picture:", schemaFlags(heatmapOptions));
  const threads = addFlags(command, "Options:", [
    numberFlag("--threads <count>", "how many threads to use (default: one for each core)"),
  ]);

  command.action(async (nameOrPath: string, { out }: { out: string }) => {
    const { buildTree } = await import("../tree/build.js");
    const { resolveTreeOptions } = await import("../tree/options.js");
    const { render } = await import("../trace/render.js");
    // A mistake in a flag should not cost the wait for a large scene.
    resolveTreeOptions(treeOptions());
    const picture = parseOptions(heatmapOptions, pictureOptions(), "heatmap");

    const { scene, camera, size } = await loadView(nameOrPath);
    const tree = await buildTree(scene, { ...treeOptions(), ...threads() });
    const frame = await render(tree, { camera, ...size, ...rayOptions(), ...threads() });
    heatmap(frame, { title: `${scene.name}, ${tree.options.builder}`, ...picture }).save(out);

    const { nodes, sah } = tree.stats();
    const { testsPerRay, maxTests } = frame.stats();
    const summary = { triangles: scene.triangleCount, nodes, sah, testsPerRay, maxTests };
    console.log(table([{ ...summary, buildMs: tree.buildMs, traceMs: frame.traceMs }]).text());
    console.log(`Wrote ${out}`);
  });
}
