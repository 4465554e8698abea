/** One job, from a small file to a saved heatmap, through a script, a notebook cell and the command line. */
import { readFileSync, writeFileSync } from "node:fs";
import { scratchFile } from "../files.js";
import { printChecks } from "../goals.js";
import { knot, toObj } from "../mesh-files.js";
import { digits, printTable, progress, withSpread } from "../output.js";
import { cli, node } from "../processes.js";
import { type Settings, wanted } from "../settings.js";
import { type Lap, race, timed } from "../timing.js";

const [mesh, picture, clock] = ["small.obj", "heatmap.png", "job-ms.txt"].map(scratchFile);

const program = `
import { writeFileSync } from "node:fs";
import { buildTree, heatmap, loadScene, render } from "raycost";
const start = performance.now();
const tree = await buildTree(await loadScene(${JSON.stringify(mesh)}));
heatmap(await render(tree)).save(${JSON.stringify(picture)});
writeFileSync(${JSON.stringify(clock)}, String(performance.now() - start));
`;

const notebook = {
  nbformat: 4,
  nbformat_minor: 5,
  metadata: {},
  cells: [
    { id: "job", cell_type: "code", metadata: {}, execution_count: null, outputs: [], source: program },
  ],
};

export async function run(settings: Settings): Promise<void> {
  const triangles = settings.triangles ?? 5000;
  const [scriptFile, notebookFile] = ["job.mjs", "job.ipynb"].map(scratchFile);
  writeFileSync(mesh, toObj(knot(triangles)));
  writeFileSync(scriptFile, program);
  writeFileSync(notebookFile, JSON.stringify(notebook));

  const ways = Object.entries({
    script: () => node(scriptFile),
    cell: () => cli("run", notebookFile, "--out", scratchFile("executed")),
    CLI: () => cli("heatmap", mesh, "--out", picture),
  }).filter(([name]) => wanted(settings, name));

  /** The best time that each program took by its own clock, without the start of its process. */
  const jobMs = new Map<string, number>();
  const entrants = ways.map(([name, start]): [string, Lap] => [
    name,
    async () => {
      progress(`heatmap through a ${name}`);
      const { ms } = await timed(start);
      if (name !== "CLI")
        jobMs.set(name, Math.min(jobMs.get(name) ?? Infinity, Number(readFileSync(clock, "utf8"))));
      return ms;
    },
  ]);
  const timings = await race(entrants, settings.repeats);

  const rows = [...timings].map(([name, timing]) => [name, withSpread(timing), digits(jobMs.get(name))]);
  printTable(
    `From ${digits(triangles)} triangles of OBJ to a heatmap`,
    ["Through", "Whole process, ms", "The job alone, ms"],
    rows,
  );
  printChecks("Interface targets", [
    { name: "`raycost heatmap`, whole process, ms", figure: timings.get("CLI")?.ms, goal: { atMost: 700 } },
  ]);
}
