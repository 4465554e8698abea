/** Lazy kd-trees against the flattened eager one, on `herd`: from scene to frame, on one thread. */
import { buildTree, loadScene, render, type TreeOptions, type TreeStats } from "raycost";
import { printChecks } from "../goals.js";
import { digits, printTable, progress, withSpread } from "../output.js";
import { type Settings, wanted } from "../settings.js";
import { race, type Timing, timed } from "../timing.js";

const variants = {
  eager: {},
  "lazy nodes": { lazyDepth: 0 },
  "lazy refinement": { lazyRefinement: true },
  both: { lazyDepth: 0, lazyRefinement: true },
} satisfies Record<string, TreeOptions>;

interface Outcome {
  readonly timing?: Timing;
  readonly stats?: TreeStats;
  /** Fractions of the eager tree's. */
  readonly time: number;
  readonly nodes: number;
}

async function measure(
  camera: string,
  { size, repeats, triangles }: Settings,
): Promise<Map<string, Outcome>> {
  progress(`herd, ${camera}`);
  const scene = await loadScene("herd", triangles === undefined ? {} : { triangles });
  const stats = new Map<string, TreeStats>();

  async function sceneToFrame(name: string, options: TreeOptions): Promise<number> {
    const { ms, value: tree } = await timed(async () => {
      const built = await buildTree(scene, { builder: "kd", ...options, threads: 1 });
      await render(built, { width: size, height: size, camera, threads: 1 });
      return built;
    });
    stats.set(name, tree.stats());
    tree.dispose();
    return ms;
  }

  const timings = await race(
    Object.entries(variants).map(([name, options]) => [name, () => sceneToFrame(name, options)]),
    repeats,
  );
  const outcomes = new Map<string, Outcome>();
  for (const [name, timing] of timings) {
    const time = timing.ms / (timings.get("eager")?.ms ?? NaN);
    const nodes = (stats.get(name)?.nodes ?? NaN) / (stats.get("eager")?.nodes ?? NaN);
    outcomes.set(name, { timing, stats: stats.get(name), time, nodes });
  }
  return outcomes;
}

export async function run(settings: Settings): Promise<void> {
  const views = new Map<string, Map<string, Outcome>>();
  for (const view of ["visible", "hidden", "close-up"].filter((name) => wanted(settings, name, "kd"))) {
    views.set(view, await measure(view, settings));
  }
  if (views.size === 0) return;

  const rows = [...views].flatMap(([view, outcomes]) =>
    [...outcomes].map(([name, { timing, stats, time, nodes }]) => [
      view,
      name,
      withSpread(timing),
      ...[time, stats?.nodes, nodes, stats?.refinedShapes].map(digits),
    ]),
  );
  printTable(
    "Laziness on herd",
    ["View", "Tree", "ms", "Time over eager", "Nodes", "Nodes over eager", "Shapes refined"],
    rows,
  );

  const hidden = views.get("hidden")?.get("both");
  printChecks("Laziness targets", [
    { name: "hidden, both: nodes over eager", figure: hidden?.nodes, goal: { atMost: 0.01 } },
    { name: "hidden, both: time over eager", figure: hidden?.time, goal: { atMost: 0.2 } },
    {
      name: "visible, lazy nodes: time over eager",
      figure: views.get("visible")?.get("lazy nodes")?.time,
      goal: { atMost: 1.15 },
    },
  ]);
}
