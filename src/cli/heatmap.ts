import { type Command, Option } from "commander";
import { heatmap, heatmapOptions } from "../figure/heatmap.js";
import { table } from "../figure/table.js";
import { parseOptions } from "../runtime/options.js";
import { addFlags, builderFlags, pathEndingIn, raysFlag, schemaFlags, threadsFlag } from "./flags.js";
import { addViewFlags } from "./view.js";

export function addHeatmapCommand(program: Command): void {
  const command = program
    .command("heatmap")
    .description("draw what each ray of a view costs")
    .argument("<scene>", 'a file, or a name from "raycost scenes"')
    .requiredOption("-o, --out <file>", "the .png or .svg file to write", pathEndingIn(".png", ".svg"));
  const loadView = addViewFlags(command);
  const treeOptions = addFlags(command, "Tree:", builderFlags());
  const rayOptions = addFlags(command, "Rays:", [
    raysFlag(),
    new Option("--query <kind>", "closest or any (default: any for shadow and ao, else closest)"),
  ]);
  const pictureOptions = addFlags(command, "Picture:", schemaFlags(heatmapOptions));
  const threads = addFlags(command, "Options:", [threadsFlag()]);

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
