/** Measures a view of a scene, finds its worst objects, and measures what some changes would do. */
import { inspect } from "node:util";
import { median, sort } from "d3-array";
import { z } from "zod";
import { InterruptError, RaycostError } from "../runtime/errors.js";
import { interruptible } from "../runtime/interrupt.js";
import { parseOptions } from "../runtime/options.js";
import { type WorkOptions, workOptions } from "../runtime/pool.js";
import { withProgress } from "../runtime/progress.js";
import type { Scene } from "../scene/scene.js";
import { makeRays, type RayOptions, rayOptions } from "../trace/ray-sets.js";
import { type Frame, type RenderOptions, render } from "../trace/render.js";
import { buildTree, requireScene } from "../tree/build.js";
import { builders } from "../tree/builders.js";
import { isLazy, type ResolvedTreeOptions, resolveTreeOptions, type TreeOptions } from "../tree/options.js";
import { type Account, accountOf } from "./blame.js";
import { cutLongTriangles } from "./cut.js";
import { type Group, suspectsOf } from "./groups.js";
import { type Finding, findProblems } from "./health.js";

/** The tree to start from, and the rays to send through it. */
export interface ExplainOptions extends TreeOptions, RayOptions {}

/** A page holds every pixel's counters, for each tree. */
const MAX_PIXELS = 2 ** 21;
const TIMED_TRACES = 3;
/** A trace that takes longer than this is timed once. */
const LONG_TRACE_MS = 1000;

export interface Trial {
  /** What was changed, in a few words. */
  change: string;
  /** As code: the options of its tree, or how its scene comes from the one given. */
  recipe: string;
  frame: Frame;
  testsPerRay: number;
  /** The median of a few, where the tree is not lazy and the trace is short. */
  traceMs: number;
  buildMs: number;
  nodes: number;
  /** The tree and its copies of the vertices. */
  bytes: number;
}

export interface Diagnosis {
  /** The scene and the tree as they were given. */
  given: Trial;
  /** The same rays through other trees. These have been disposed. */
  otherTrees: Trial[];
  /** Objects and groups of them, worst first. */
  suspects: Group[];
  /** The same tree without the worst of those, unless the scene is one object. */
  removal?: Trial & { changedPixels: number };
  /** The same tree with the long diagonal triangles in pieces, if there are any. */
  cut?: Trial;
  /** Work that met a limit, and why. */
  failures: { what: string; reason: string }[];
  account: Account;
  /** Absent if the scene is too large to check. */
  findings?: Finding[];
}

/** Checks the options, and says which are for the tree, for the rays and for the work. */
export function divideOptions(options: ExplainOptions): {
  tree: ResolvedTreeOptions;
  view: RayOptions;
  work: WorkOptions;
} {
  const { threads, signal } = parseOptions(z.object(workOptions), options, "explain");
  const entries = Object.entries(options);
  const isForRays = ([name]: [string, unknown]): boolean => Object.hasOwn(rayOptions, name);
  const treeOptions = Object.values(builders).flatMap((builder) => Object.keys(builder.options.shape));
  const others = ["builder", ...treeOptions].map((name) => [name, z.unknown().optional()] as const);
  const all = z.strictObject({ ...Object.fromEntries(others), ...rayOptions, ...workOptions });
  const { width, height } = parseOptions(all, options, "explain");
  if (width * height > MAX_PIXELS) {
    throw new RaycostError(
      `A report holds at most as many pixels as 2048 x 1024, and ${width} x ${height} is more.`,
    );
  }
  const tree = resolveTreeOptions(Object.fromEntries(entries.filter((entry) => !isForRays(entry))));
  return { tree, view: Object.fromEntries(entries.filter(isForRays)), work: { threads, signal } };
}

/** The usual cures, less any that the tree has already. Shapes stay nested if they were. */
function otherTreesFor(given: ResolvedTreeOptions): [change: string, options: TreeOptions][] {
  const { builder, arity, lazyRefinement = false } = given;
  const changes: [string, TreeOptions][] = [];
  if (builder !== "binned") changes.push(["Binned SAH", { builder: "binned", arity, lazyRefinement }]);
  if (builder !== "sbvh") changes.push(["SBVH", { builder: "sbvh", arity, lazyRefinement }]);
  if (builder !== "kd-exact") changes.push(["kd-exact", { builder: "kd-exact", lazyRefinement }]);
  if (arity === undefined) changes.push(["4-wide binned SAH", { arity: 4, lazyRefinement }]);
  else if (arity < 8)
    changes.push([`${2 * arity}-wide`, { ...given, arity: 2 * arity, lazyDepth: undefined }]);
  return changes;
}

/** The builder, and the options that are not its defaults. */
function recipeOf(options: TreeOptions): string {
  const { builder, ...rest } = resolveTreeOptions(options);
  const defaults = builders[builder].options.parse({});
  const changed = Object.entries(rest).filter(([name, value]) => value !== defaults[name]);
  const code = (value: unknown): string =>
    typeof value === "function" ? inspect(value) : JSON.stringify(value);
  return `{ ${[["builder", builder], ...changed].map(([name, value]) => `${name}: ${code(value)}`).join(", ")} }`;
}

async function runTrial(
  change: string,
  scene: Scene,
  options: TreeOptions,
  view: RenderOptions,
): Promise<Trial> {
  const tree = await buildTree(scene, { ...options, threads: view.threads });
  const frame = await render(tree, view);
  const times = [frame.traceMs];
  while (!isLazy(options) && frame.traceMs < LONG_TRACE_MS && times.length < TIMED_TRACES)
    times.push((await render(tree, view)).traceMs);
  const { nodes, bytes, triangleBytes } = tree.stats();
  const { testsPerRay } = frame.stats();
  const traceMs = median(times) as number;
  const recipe = recipeOf(options);
  return {
    change,
    recipe,
    frame,
    testsPerRay,
    traceMs,
    buildMs: tree.buildMs,
    nodes,
    bytes: bytes + triangleBytes,
  };
}

export async function diagnose(scene: Scene, options: ExplainOptions): Promise<Diagnosis> {
  requireScene(scene, "explain");
  const { tree, view, work } = divideOptions(options);
  const changes = otherTreesFor(tree);
  const failures: Diagnosis["failures"] = [];

  async function measureAll(report: (done: number) => void): Promise<Diagnosis> {
    let done = 0;
    async function attempt<Result>(what: string, job: () => Promise<Result>): Promise<Result | undefined> {
      report(++done);
      try {
        return await job();
      } catch (error) {
        if (!(error instanceof RaycostError) || error instanceof InterruptError) throw error;
        failures.push({ what, reason: error.message });
        return undefined;
      }
    }

    // Every trial gets the very same rays, so that only the change is measured.
    const { threads } = work;
    const isPrimary = (view.rays ?? "primary") === "primary";
    const rays: RenderOptions = isPrimary
      ? { ...view, camera: scene.camera(view.camera), threads }
      : { rays: await makeRays(scene, { ...view, threads }), threads };
    // The first build of a process pays for fresh memory and for compiling, which the others would not.
    (await buildTree(scene, { lazyRefinement: tree.lazyRefinement, threads })).dispose();
    const given = await runTrial("As given", scene, tree, rays);
    report(++done);
    const account = await accountOf(given.frame);
    const findings = await attempt("Scene health", () => findProblems(scene, account.ledger));

    const tryChange = (
      change: string,
      changed: () => Scene | Promise<Scene>,
      options: TreeOptions = tree,
    ): Promise<Trial | undefined> =>
      attempt(change, async () => {
        const trial = await runTrial(change, await changed(), options, rays);
        trial.frame.tree.dispose();
        return trial;
      });

    const trials: Trial[] = [];
    for (const [change, other] of changes) {
      const trial = await tryChange(change, () => scene, other);
      if (trial) trials.push(trial);
    }
    const otherTrees = sort(trials, (trial) => trial.testsPerRay);
    const suspects = suspectsOf(scene, account.objects);
    const diagnosis: Diagnosis = { given, otherTrees, suspects, failures, account, findings };

    if (scene.objects.length > 1 && suspects.length > 0) {
      const { name, pattern } = suspects[0];
      const trial = await tryChange(`Without ${name}`, () => scene.without(pattern));
      const recipe = `scene.without(${typeof pattern === "string" ? JSON.stringify(pattern) : pattern})`;
      if (trial)
        diagnosis.removal = { ...trial, recipe, changedPixels: countChanged(given.frame, trial.frame) };
    }
    if (findings?.some(({ problem }) => problem === "long diagonal")) {
      const trial = await tryChange("Long diagonals cut", () => cutLongTriangles(scene));
      if (trial) diagnosis.cut = { ...trial, recipe: "await cutLongTriangles(scene)" };
    }
    return diagnosis;
  }

  const task = { label: "Explaining", unit: "steps", total: changes.length + 5 };
  return interruptible(() => withProgress(task, measureAll), work.signal);
}

/** A ray that stops at any hit has only one answer that matters: whether there is one. */
function countChanged({ query, t }: Frame, after: Frame): number {
  const answer = (distance: number): number | boolean =>
    query === "any" ? Number.isFinite(distance) : distance;
  return t.filter((distance, pixel) => answer(distance) !== answer(after.t[pixel])).length;
}
