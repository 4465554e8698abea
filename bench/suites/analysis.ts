/** Metrics, blame and figures, on a `binned` tree and its frame. */
import {
  blame,
  buildTree,
  grid,
  heatmap,
  measure,
  metricNames,
  Plot,
  plot,
  rayTable,
  render,
  shaded,
} from "raycost";
import { printTable, progress, withSpread } from "../output.js";
import { type Subject, subjects } from "../scenes.js";
import { type Settings, wanted } from "../settings.js";
import { lap, race, type Timing } from "../timing.js";

async function timeJobs({ name, scene, camera }: Subject, settings: Settings): Promise<Map<string, Timing>> {
  progress(`${name}: metrics and figures`);
  const tree = await buildTree(scene);
  const frame = await render(tree, { width: settings.size, height: settings.size, camera });
  const middleRow = [
    ...frame.tests.subarray((settings.size >> 1) * settings.size).subarray(0, settings.size),
  ];

  const jobs: Record<string, () => unknown> = {
    ...Object.fromEntries(metricNames.map((metric) => [metric, () => measure(tree, [metric])])),
    "tree nodes": () => tree.nodes(),
    "table of rays": () => rayTable(frame),
    blame: () => blame(frame),
    "heatmap as PNG": () => heatmap(frame).png(),
    "shaded view as PNG": () => shaded(frame).png(),
    "grid of four as PNG": () => grid([frame, frame, frame, frame]).png(),
    "plot as PNG": () => plot({ marks: [Plot.lineY(middleRow)] }).png(),
  };
  const chosen = Object.entries(jobs).filter(([job]) => wanted(settings, job));
  const timings = await race(
    chosen.map(([job, work]) => [job, lap(work)]),
    settings.repeats,
  );
  tree.dispose();
  return timings;
}

export async function run(settings: Settings): Promise<void> {
  const columns = new Map<string, Map<string, Timing>>();
  for await (const subject of subjects(settings))
    columns.set(subject.name, await timeJobs(subject, settings));

  const timings = [...columns.values()];
  const jobs = new Set(timings.flatMap((column) => [...column.keys()]));
  const rows = [...jobs].map((job) => [job, ...timings.map((column) => withSpread(column.get(job)))]);
  printTable("Metrics and figures, ms", ["Work", ...columns.keys()], rows);
}
