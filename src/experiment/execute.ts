import { group } from "d3-array";
import { breathe } from "../runtime/interrupt.js";
import { withProgress } from "../runtime/progress.js";
import { Turns } from "../runtime/turns.js";
import type { Scene } from "../scene/scene.js";
import type { Cells } from "./columns.js";
import { errorCells, type Finish, measureBatch } from "./measure.js";
import { batchesOf, subjectKey } from "./plan.js";
import { thisMachine } from "./provenance.js";
import { type Run, settingsOf } from "./run.js";
import { loadSubject, Stage } from "./stage.js";

export interface Hooks {
  /** Given a run's settings and hashes, may return a row that makes running it unnecessary. */
  settled?(run: Run, known: Cells): Cells | undefined;
  /** Receives each newly made row. */
  made?(row: Cells): Promise<void>;
}

/** Sweeps in one process take turns, so that none disturbs another's times. */
const turns = new Turns();

/** Returns a row for each run. Scenes are loaded one at a time, and once each. */
export function execute(label: string, runs: Run[], hooks: Hooks, signal: AbortSignal): Promise<Cells[]> {
  return turns.take(() =>
    withProgress({ label, unit: "runs", total: runs.length }, (report) =>
      new Execution(hooks, signal, report).run(runs),
    ),
  );
}

class Execution {
  private readonly rows: Cells[] = [];
  private readonly machine = thisMachine().id;

  constructor(
    private readonly hooks: Hooks,
    private readonly signal: AbortSignal,
    private readonly report: (done: number) => void,
  ) {}

  async run(runs: Run[]): Promise<Cells[]> {
    const byScene = group(runs, ({ subject }) => JSON.stringify([subject.name, subject.parameters]));
    for (const ofScene of byScene.values()) {
      const scene = await this.load(ofScene);
      if (!scene) continue;
      for (const ofSubject of group(ofScene, ({ subject }) => subjectKey(subject)).values()) {
        await this.runOn(scene, ofSubject);
      }
    }
    return this.rows;
  }

  private async load(runs: Run[]): Promise<Scene | undefined> {
    await breathe(this.signal);
    try {
      return await loadSubject(runs[0].subject);
    } catch (error) {
      for (const run of runs) await this.finish({ ...settingsOf(run), ...errorCells(error) });
      return undefined;
    }
  }

  private async runOn(scene: Scene, runs: Run[]): Promise<void> {
    const stage = new Stage(scene, runs[0].subject.rotation);
    const missing = new Map<Run, Cells>();
    for (const run of runs) {
      const known = { ...settingsOf(run), sceneHash: stage.sceneHash, ...rayCells(stage, run) } as Cells;
      const settled = this.hooks.settled?.(run, known);
      if (settled) this.rows.push(settled);
      else if (known.error) await this.finish(known);
      else missing.set(run, known);
    }
    this.report(this.rows.length);

    const finish: Finish = async (run, results) => {
      await this.finish({ ...missing.get(run), ...results });
      await breathe(this.signal);
    };
    for (const batch of batchesOf([...missing.keys()])) await measureBatch(stage, batch, finish);
  }

  private async finish(cells: Cells): Promise<void> {
    const row = { ...cells, machine: this.machine };
    await this.hooks.made?.(row);
    this.report(this.rows.push(row));
  }
}

function rayCells(stage: Stage, { view }: Run): Cells {
  const camera = typeof view.rays === "string" && view.camera === undefined && stage.firstView;
  try {
    return { rayHash: stage.rayHash(view), ...(camera && { camera }) };
  } catch (error) {
    return errorCells(error);
  }
}
