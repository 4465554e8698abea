/** Measures of a tree's quality that cost more than `tree.stats()`. `docs/counters.md` defines them. */
import { deviation } from "d3-array";
import { z } from "zod";
import { interruptible } from "../runtime/interrupt.js";
import { parseOptions } from "../runtime/options.js";
import { type WorkOptions, workOptions } from "../runtime/pool.js";
import { withProgress } from "../runtime/progress.js";
import type { Crew } from "../runtime/workspace.js";
import { makeRays } from "../trace/ray-sets.js";
import { trace } from "../trace/trace.js";
import { buildTree } from "../tree/build.js";
import type { TreeNodes } from "../tree/nodes.js";
import { type ScoringCosts, scoringCosts } from "../tree/stats.js";
import { requireTree, type Tree } from "../tree/tree.js";
import { endPointOverlap, refuseNested } from "./epo.js";
import { siblingOverlap } from "./overlap.js";

export const metricNames = ["epo", "lcv", "siblingOverlap"] as const;
export type MetricName = (typeof metricNames)[number];

/** The costs are the ruler for `epo`: 1 and 1 by default, whatever the tree was built with. */
export interface MeasureOptions extends ScoringCosts, WorkOptions {}

const optionsSchema = z.strictObject({ ...scoringCosts, ...workOptions });
const namesSchema = z.object({ names: z.array(z.enum(metricNames)) });

/** Measures the finished tree. A lazy one is left as it is: a copy is built to the end and measured. */
export async function measure<Name extends MetricName = MetricName>(
  tree: Tree,
  names: readonly Name[] = metricNames as readonly MetricName[] as readonly Name[],
  options: MeasureOptions = {},
): Promise<Record<Name, number>> {
  requireTree(tree, "measure");
  const wanted = parseOptions(namesSchema, { names }, "measure").names;
  const { threads, signal: given, ...costs } = parseOptions(optionsSchema, options, "measure");
  if (wanted.includes("epo")) refuseNested(tree);

  async function measureAll(crew: Crew, report: (done: number) => void): Promise<Record<string, number>> {
    const finished = tree.mayGrow ? await buildTree(tree.scene, { ...tree.options, ...crew }) : tree;
    let read: Promise<TreeNodes> | undefined;
    const nodes = (): Promise<TreeNodes> => (read ??= finished.nodes());
    const metrics: Record<MetricName, () => Promise<number>> = {
      epo: async () => endPointOverlap(tree.scene, await nodes(), costs, crew),
      lcv: () => leafCountVariability(finished, crew),
      siblingOverlap: async () => (tree.family === "kd" ? 0 : siblingOverlap(await nodes())),
    };
    try {
      await finished.expand(crew);
      const values: Record<string, number> = {};
      for (const [done, name] of wanted.entries()) {
        values[name] = await metrics[name]();
        report(done + 1);
      }
      return values;
    } finally {
      if (finished !== tree) finished.dispose();
    }
  }

  const task = { label: "Measuring", unit: "metrics", total: wanted.length };
  return interruptible(
    (signal) => withProgress(task, (report) => measureAll({ threads, signal }, report)),
    given,
  );
}

/** The standard deviation of the number of leaves that a uniform line meets, over 65,536 seeded lines. */
async function leafCountVariability(tree: Tree, crew: Crew): Promise<number> {
  const lines = await makeRays(tree.scene, { rays: "uniform", width: 256, height: 256, ...crew });
  return deviation((await trace(tree, lines, { earlyExit: false, ...crew })).leafVisits) ?? 0;
}
