/** Whole jobs that must fit a time or a memory budget. Each runs once, on all threads. */
import { sum } from "d3-array";
import { buildTree, loadScene, measure, rowsOf, sweep } from "raycost";
import { scratchFile } from "../files.js";
import { type Check, printChecks } from "../goals.js";
import { fail, progress } from "../output.js";
import { cli, frameInFreshProcess } from "../processes.js";
import { ifPresent, loadSubject, locate } from "../scenes.js";
import { type Settings, wanted } from "../settings.js";
import { timed } from "../timing.js";

interface Budget {
  readonly name: string;
  /** The most that each figure may be, by its unit. */
  readonly limits: Record<string, number>;
  /** The figures in that order, or nothing if the scene is absent. */
  measure(settings: Settings): Promise<number[] | undefined>;
}

async function seconds(work: () => Promise<unknown>): Promise<number> {
  return (await timed(work)).ms / 1000;
}

const plants = { scene: "plants", width: 640, height: 320 };

async function hasPlants(): Promise<boolean> {
  return (await ifPresent("plants", () => loadScene("plants"))) !== undefined;
}

const budgets: Budget[] = [
  {
    name: "EPO of sponza",
    limits: { s: 5 },
    async measure(settings) {
      const sponza = await ifPresent("sponza", () => loadSubject("sponza", settings));
      if (!sponza) return undefined;
      const tree = await buildTree(sponza.scene);
      return [await seconds(() => measure(tree, ["epo"]))];
    },
  },
  {
    name: "`raycost explain` on kitchen",
    limits: { s: 60 },
    async measure(settings) {
      const file = locate("kitchen", settings)?.file;
      return file
        ? [await seconds(() => cli("explain", file, "--out", scratchFile("report.html")))]
        : undefined;
    },
  },
  {
    name: "plants with lazy refinement, from file to frame",
    limits: { s: 20, "peak GiB": 1.5 },
    async measure() {
      if (!(await hasPlants())) return undefined;
      const report = await frameInFreshProcess({
        ...plants,
        tree: { builder: "kd", lazyDepth: 0, lazyRefinement: true },
      });
      return [(report.loadMs + report.buildMs + report.renderMs) / 1000, report.peakGiB];
    },
  },
  {
    name: "plants flattened, with binned",
    limits: { "peak GiB": 5 },
    async measure() {
      if (!(await hasPlants())) return undefined;
      return [(await frameInFreshProcess({ ...plants, tree: { builder: "binned" } })).peakGiB];
    },
  },
  {
    name: "100 builds and renders of a million triangles, never disposed",
    limits: { "peak GiB": 2 },
    async measure({ size }) {
      const job = { scene: "courtyard", triangles: 1e6, tree: {}, width: size, height: size, rounds: 100 };
      return [(await frameInFreshProcess(job)).peakGiB];
    },
  },
  {
    name: "a sweep's time outside building and tracing",
    limits: { "%": 10 },
    async measure() {
      const repeats = 3;
      const spec = { scene: "courtyard", bins: [8, 16, 32], maxLeafSize: [2, 4, 8], repeats };
      await sweep({ ...spec, bins: 8, maxLeafSize: 2 });
      const { ms, value: table } = await timed(() => sweep(spec));
      // Each row is run once more than its repeats, to warm up.
      const working = (repeats + 1) * sum(rowsOf(table), (row) => row.buildMs + row.traceMs);
      return [100 * (1 - working / ms)];
    },
  },
  {
    name: "the tour notebook",
    limits: { s: 120 },
    measure: async () => [
      await seconds(() => cli("run", "notebooks/01-tour.ipynb", "--out", scratchFile("tour"))),
    ],
  },
];

export async function run(settings: Settings): Promise<void> {
  const checks: Check[] = [];
  for (const budget of budgets.filter(({ name }) => wanted(settings, name))) {
    progress(budget.name);
    const figures = await budget.measure(settings).catch((error) => fail(budget.name, error));
    Object.entries(budget.limits).forEach(([unit, atMost], i) => {
      checks.push({ name: `${budget.name}, ${unit}`, figure: figures?.[i], goal: { atMost } });
    });
  }
  printChecks("Budgets", checks);
}
