import { inspect } from "node:util";
import { z } from "zod";
import { messageOf, RaycostError } from "../runtime/errors.js";
import { breathe, interruptible } from "../runtime/interrupt.js";
import { type Listeners, MAX_COORDINATE, MAX_DEPTH } from "../runtime/kernel.js";
import { grouped } from "../runtime/messages.js";
import { parseOptions } from "../runtime/options.js";
import { type WorkOptions, workOptions } from "../runtime/pool.js";
import { withProgress } from "../runtime/progress.js";
import { definePlacements } from "../runtime/shapes.js";
import { Store } from "../runtime/store.js";
import type { Crew, Workspace } from "../runtime/workspace.js";
import { isScene, type Scene } from "../scene/scene.js";
import { assembleTree } from "./assemble.js";
import { builders, type CostFunction } from "./builders.js";
import { isLazy, type ResolvedTreeOptions, resolveTreeOptions, type TreeOptions } from "./options.js";
import { divideScene, MAX_SPLIT_TRIANGLES } from "./split.js";
import { Tree } from "./tree.js";

/** Builds a tree over a scene. The tree is the same for any number of threads. */
export async function buildTree(scene: Scene, given: TreeOptions = {}): Promise<Tree> {
  const options = resolveTreeOptions(given);
  const { cost, split } = options;
  return makeTree(scene, options, given, async (workspace, crew) => {
    if (split) return assembleTree(workspace, await divideScene(scene, split, crew.signal), crew, true);
    return cost ? buildWithCost(workspace, cost, crew.signal) : workspace.run("buildScene", [], crew);
  });
}

/** Puts the scene and the settings in an empty workspace, and lets `build` make the tree there. */
export async function makeTree(
  scene: Scene,
  options: ResolvedTreeOptions,
  work: WorkOptions,
  build: (workspace: Workspace, crew: Crew) => Promise<void>,
): Promise<Tree> {
  const { threads, signal: given } = parseOptions(z.object(workOptions), work, "buildTree");
  checkScene(scene, options);
  const fill = async (workspace: Workspace, store: Store, signal: AbortSignal): Promise<Tree> => {
    await workspace.pool.hire(threads);
    // Making room and flattening a large scene each take a second, so an interrupt gets a turn between them.
    await breathe(signal);
    const start = performance.now();
    workspace.runHere(() => describe(workspace, scene, options));
    await build(workspace, { threads, signal });
    if (!isLazy(options)) workspace.kernel.dropHeap();
    return new Tree(scene, options, performance.now() - start, store);
  };
  const task = { label: `Building ${options.builder}`, unit: "triangles", total: 0 };
  return interruptible(
    (signal) =>
      withProgress(task, () => Store.create((workspace, store) => fill(workspace, store, signal), signal)),
    given,
  );
}

/** `caller` names the function that was given it. */
export function requireScene(scene: Scene, caller: string): void {
  if (!isScene(scene)) {
    throw new RaycostError(
      `${caller} takes a scene, as in ${caller}(await loadScene(name)). Is an await missing?`,
    );
  }
}

function checkScene(scene: Scene, { builder, lazyRefinement, split }: ResolvedTreeOptions): void {
  requireScene(scene, "buildTree");
  if (split && scene.triangleCount > MAX_SPLIT_TRIANGLES) {
    const limit = grouped(MAX_SPLIT_TRIANGLES);
    throw new RaycostError(
      `A "split" function takes at most ${limit} triangles. A "cost" function has no such limit.`,
    );
  }
  const { maxTriangles } = builders[builder];
  if (!lazyRefinement && scene.triangleCount > maxTriangles) {
    const [count, limit] = [scene.triangleCount, maxTriangles].map(grouped);
    throw new RaycostError(
      `"${scene.name}" has ${count} triangles, and a flattened ${builder} tree holds at most ${limit}. ` +
        "With lazyRefinement, instances share one tree, and only the shapes that rays reach are built.",
    );
  }
  const { min, max } = scene.bounds();
  const farthest = Math.max(...[...min, ...max].map(Math.abs));
  if (scene.triangleCount > 0 && farthest > MAX_COORDINATE) {
    throw new RaycostError(
      `"${scene.name}" reaches ${farthest}, and the limit is ${MAX_COORDINATE}. Scale it down.`,
    );
  }
}

function describe(workspace: Workspace, scene: Scene, options: ResolvedTreeOptions): void {
  const { kernel } = workspace;
  const { family, select } = builders[options.builder];
  const { arity = 2, traversalCost = 1, intersectionCost = 1, maxLeafSize = 1, lazyDepth = "all" } = options;
  kernel.configure(
    family === "kd" ? 0 : arity,
    traversalCost,
    intersectionCost,
    maxLeafSize,
    lazyDepth === "all" ? MAX_DEPTH : Math.min(lazyDepth, MAX_DEPTH - 1),
    options.optimize ?? false,
    options.cost !== undefined,
  );
  select(kernel, options as never);

  if (options.lazyRefinement) definePlacements(workspace, scene.placements);
  else {
    const corners = kernel.allocate(scene.triangleCount, 36);
    scene.writeTriangles(workspace.view(Float32Array, corners, 9 * scene.triangleCount));
    kernel.setFlatScene(corners, scene.triangleCount);
  }
}

async function buildWithCost(workspace: Workspace, cost: CostFunction, signal: AbortSignal): Promise<void> {
  const { kernel } = workspace;
  const stopListening = workspace.listen({ splitCost: checked(cost) });
  let started = false;
  const step = (): boolean => {
    if (!started) kernel.buildScene();
    started = true;
    return kernel.runTask();
  };
  await workspace.runInSlices(step, signal).finally(stopListening);
  await workspace.run("finishScene", [], { threads: 1, signal });
}

/** The kernel's areas are halves. */
function checked(cost: CostFunction): Listeners["splitCost"] {
  return (axis, position, depth, area, leftArea, leftCount, rightArea, rightCount) => {
    const candidate = {
      axis,
      position,
      depth,
      area: 2 * area,
      leftArea: 2 * leftArea,
      rightArea: 2 * rightArea,
      leftCount,
      rightCount,
    };
    let price: unknown;
    try {
      price = cost(candidate);
    } catch (error) {
      throw new RaycostError(`The "cost" function threw for ${inspect(candidate)}: ${messageOf(error)}`, {
        cause: error,
      });
    }
    if (typeof price === "number" && !Number.isNaN(price)) return price;
    throw new RaycostError(
      `The "cost" function returned ${inspect(price)} for ${inspect(candidate)}. It must return a number, or Infinity to forbid the split.`,
    );
  };
}
