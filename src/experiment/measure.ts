import { extent, median } from "d3-array";
import { measure } from "../quality/metrics.js";
import { InterruptError, messageOf } from "../runtime/errors.js";
import type { Trace } from "../trace/result.js";
import { buildTree } from "../tree/build.js";
import type { Tree } from "../tree/tree.js";
import type { Cells } from "./columns.js";
import type { Run } from "./run.js";
import type { Stage } from "./stage.js";

/** Receives the results of a run, or its error, as soon as it ends. */
export type Finish = (run: Run, results: Cells) => Promise<void>;

/** Measures runs that share their tree's options. */
export async function measureBatch(stage: Stage, runs: Run[], finish: Finish): Promise<void> {
  const bench = new Bench(stage, runs[0]);
  try {
    for (const run of runs) await finish(run, await bench.measure(run).catch(errorCells));
  } finally {
    bench.dispose();
  }
}

/** A failure as the cells of a row. An interrupt is not a failure of the run, so it goes on up. */
export function errorCells(error: unknown): Cells {
  if (error instanceof InterruptError) throw error;
  return { error: messageOf(error) || "Failed, with no message." };
}

/** Builds one choice of tree and traces it, first to warm up and then once for each repeat. */
class Bench {
  private tree?: Tree;
  private buildTimes: number[] = [];
  private eagerTree?: Promise<Tree>;
  private treeCells?: Cells;

  constructor(
    private readonly stage: Stage,
    private readonly shared: Pick<Run, "tree" | "metrics" | "repeats">,
  ) {}

  async measure({ view }: Run): Promise<Cells> {
    const { tree: choice, repeats } = this.shared;
    const traceTimes: number[] = [];
    let traced: Trace;
    do {
      const tree = await (choice.lazy ? this.buildFresh() : (this.eagerTree ??= this.buildRepeatedly()));
      traced = await this.stage.trace(tree, view, choice.threads);
      traceTimes.push(traced.traceMs);
    } while (traceTimes.length <= repeats);

    // A lazy tree is described as its rays left it.
    this.treeCells ??= await this.describe(traced.tree);
    const { rays: rayCount, ...counters } = traced.stats();
    const times = timeCells(this.buildTimes.slice(1), traceTimes.slice(1));
    const perSecond = (count: number): number | null =>
      times.traceMs ? (1000 * count) / +times.traceMs : null;
    const rates = { raysPerSecond: perSecond(rayCount), testsPerSecond: perSecond(counters.tests) };
    return { ...this.treeCells, rayCount, ...counters, ...times, ...rates };
  }

  dispose(): void {
    this.tree?.dispose();
    this.tree = undefined;
  }

  private async buildFresh(): Promise<Tree> {
    const { options, threads } = this.shared.tree;
    this.dispose();
    this.tree = await buildTree(this.stage.scene, { ...options, threads });
    this.buildTimes.push(this.tree.buildMs);
    return this.tree;
  }

  private async buildRepeatedly(): Promise<Tree> {
    for (let repeat = 0; repeat < this.shared.repeats; repeat++) await this.buildFresh();
    return this.buildFresh();
  }

  private async describe(tree: Tree): Promise<Cells> {
    const { metrics } = this.shared;
    const stats = { triangleCount: tree.scene.triangleCount, ...tree.stats() };
    return metrics.length > 0 ? { ...stats, ...(await measure(tree, metrics)) } : stats;
  }
}

/** The median of each time, and its spread: the slowest repeat less the fastest. */
export function timeCells(builds: number[], traces: number[]): Cells {
  const totals = builds.map((build, repeat) => build + traces[repeat]);
  const cells: Cells = {};
  for (const [name, times] of Object.entries({ build: builds, trace: traces, total: totals })) {
    const [fastest = 0, slowest = 0] = extent(times);
    cells[`${name}Ms`] = median(times) ?? null;
    cells[`${name}SpreadMs`] = times.length > 1 ? slowest - fastest : null;
  }
  return cells;
}
