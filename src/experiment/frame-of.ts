import { RaycostError } from "../runtime/errors.js";
import { interruptible } from "../runtime/interrupt.js";
import type { Scene } from "../scene/scene.js";
import type { Frame } from "../trace/render.js";
import { buildTree } from "../tree/build.js";
import type { Cells, SweepRow } from "./columns.js";
import { recall } from "./live.js";
import { type Run, runOf, type Subject } from "./run.js";
import { loadSubject, Stage } from "./stage.js";

/**
 * The frame behind a row, with its tree as `frame.tree`. It is built and traced again, and checked against
 * the row. `scene` is for a row whose scene was made in another session, or whose file has moved.
 */
export async function frameOf(row: SweepRow, scene?: Scene): Promise<Frame> {
  if (typeof row?.run !== "string") {
    throw new RaycostError("frameOf takes one row of a sweep, as rowOf(results, where) returns it.");
  }
  if (row.error) throw new RaycostError(`This row has no frame, because its run failed: ${row.error}`);
  const run = recover(row as unknown as Cells, scene);
  if (typeof run === "string") throw new RaycostError(`This row's frame cannot be made again. ${run}`);

  return interruptible(async () => {
    const stage = new Stage(scene ?? (await sceneOf(row, run.subject)), run.subject.rotation);
    if (stage.sceneHash !== row.sceneHash || stage.rayHash(run.view) !== row.rayHash) {
      throw new RaycostError(`Scene "${row.scene}", or its camera, is not the one that this row measured.`);
    }
    const { options, threads } = run.tree;
    const frame = await stage.trace(await buildTree(stage.scene, { ...options, threads }), run.view, threads);
    if (!("width" in frame)) throw new RaycostError("This row's rays have no pixels. Call trace with them.");
    const { tests } = frame.stats();
    if (tests !== row.tests) {
      throw new RaycostError(
        `This row counted ${row.tests} tests, but its frame now counts ${tests}: the code has changed. Run the sweep again.`,
      );
    }
    return frame as Frame;
  });
}

/** A figure asks for several frames of one scene, and loading it can take longer than building a tree. */
let latest: { key: string; scene: WeakRef<Scene> } | undefined;

async function sceneOf({ source, sceneHash, rayHash }: SweepRow, subject: Subject): Promise<Scene> {
  const key = JSON.stringify([source, sceneHash, rayHash]);
  const kept = source !== null && latest?.key === key && latest.scene.deref();
  const scene = kept || (await loadSubject(subject));
  if (scene.hash() === sceneHash) latest = { key, scene: new WeakRef(scene) };
  return scene;
}

/** The run that made a row, or the reason why it cannot be had. */
export function recover(row: Cells, scene?: Scene): Run | string {
  const live = recall(row);
  if (live) return scene ? { ...live, subject: { ...live.subject, source: scene } } : live;
  if (row.callback) return `A table does not record the callback "${row.label}".`;
  if (row.camera === null) return "A table does not record rays of your own.";
  const source = scene ?? (row.source as string | null);
  if (source === null)
    return `Scene "${row.scene}" is missing: it was made in code, so it has to be passed in.`;
  return runOf(row, source);
}
