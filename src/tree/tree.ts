import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { interruptible } from "../runtime/interrupt.js";
import { parseOptions } from "../runtime/options.js";
import { type WorkOptions, workOptions } from "../runtime/pool.js";
import type { Store } from "../runtime/store.js";
import type { Crew, Workspace } from "../runtime/workspace.js";
import type { Scene } from "../scene/scene.js";
import { builders } from "./builders.js";
import { readNodes, type TreeNodes } from "./nodes.js";
import { isLazy, type ResolvedTreeOptions } from "./options.js";
import { type ScoringCosts, statsOf, surveyTotals, type TreeStats } from "./stats.js";

/** An acceleration structure over a scene. A lazy one grows as it is traced. */
export class Tree {
  readonly scene: Scene;
  readonly options: Readonly<ResolvedTreeOptions>;
  /** From the scene to the tree, flattening included. What rays build later counts in their time. */
  readonly buildMs: number;

  readonly #store: Store;
  #mayGrow: boolean;
  #totals?: Float64Array;

  /** Trees come from `buildTree`. */
  constructor(scene: Scene, options: ResolvedTreeOptions, buildMs: number, store: Store) {
    this.scene = scene;
    this.options = Object.freeze(options);
    this.buildMs = buildMs;
    this.#store = store;
    this.#mayGrow = isLazy(options);
  }

  get family(): "bvh" | "kd" {
    return builders[this.options.builder].family;
  }

  /** Whether rays may still find something to build. */
  get mayGrow(): boolean {
    return this.#mayGrow;
  }

  stats(costs: ScoringCosts = {}): TreeStats {
    this.#totals ??= this.#store.inspect(surveyTotals);
    return statsOf(this.#totals, costs);
  }

  /** The nodes that are built so far, as plain arrays. */
  nodes(): Promise<TreeNodes> {
    return this.#store.use(async (workspace) => readNodes(workspace));
  }

  /** Builds whatever is still pending, and refines every shape. */
  async expand(options: WorkOptions = {}): Promise<void> {
    await this.enter(
      parseOptions(z.strictObject(workOptions), options, "expand"),
      async (workspace, crew) => {
        if (!this.#mayGrow) return;
        await workspace.run("expandScene", [], crew);
        workspace.kernel.dropHeap();
        this.#mayGrow = false;
      },
    );
  }

  /** Frees the tree's memory now. Without this call, the garbage collector frees it. */
  dispose(): void {
    this.#store.dispose();
  }

  /** For the library's own use: runs work that traces or expands the tree, with its threads started. */
  enter<Result>(
    { threads, signal: given }: WorkOptions & { threads: number },
    work: (workspace: Workspace, crew: Crew) => Promise<Result>,
  ): Promise<Result> {
    const inWorkspace = async (workspace: Workspace, signal: AbortSignal): Promise<Result> => {
      const grows = this.#mayGrow;
      await workspace.pool.hire(threads);
      try {
        return await work(workspace, { threads, signal });
      } finally {
        if (grows) this.#totals = undefined;
      }
    };
    return interruptible(
      (signal) =>
        this.#store.use((workspace) => inWorkspace(workspace, signal), { grows: this.#mayGrow, signal }),
      given,
    );
  }
}

/** `caller` names the function that was given it. */
export function requireTree(tree: Tree, caller: string): void {
  if (typeof tree?.enter !== "function") {
    throw new RaycostError(
      `${caller} takes a tree, as in ${caller}(await buildTree(scene)). Is an await missing?`,
    );
  }
}
