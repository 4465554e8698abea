/** A program that loads, builds and renders one scene, and prints its times and its peak memory. */
import { buildTree, loadScene, render, type TreeOptions } from "raycost";

export interface FrameJob {
  readonly scene: string;
  /** The size of a built-in scene. */
  readonly triangles?: number;
  readonly tree: TreeOptions;
  readonly width: number;
  readonly height: number;
  /** How often to build and render. The last times are reported. */
  readonly rounds?: number;
  /** Whether each round's tree is disposed of. */
  readonly dispose?: boolean;
  /** Whether to start the workers and compile the kernel first, on a small scene. */
  readonly warm?: boolean;
}

export interface FrameReport {
  readonly triangles: number;
  readonly loadMs: number;
  readonly buildMs: number;
  readonly renderMs: number;
  /** The first round's build and render. It also pays the system for memory that is new to the process. */
  readonly first: { buildMs: number; renderMs: number };
  readonly peakGiB: number;
}

async function runJob({
  scene: name,
  triangles,
  tree: options,
  width,
  height,
  rounds = 1,
  dispose,
}: FrameJob): Promise<FrameReport> {
  const start = performance.now();
  const scene = await loadScene(name, triangles === undefined ? {} : { triangles });
  const times = { loadMs: performance.now() - start, buildMs: 0, renderMs: 0 };
  let first = times;
  for (let round = 0; round < rounds; round++) {
    const loaded = performance.now();
    const tree = await buildTree(scene, options);
    const built = performance.now();
    await render(tree, { width, height });
    times.buildMs = built - loaded;
    times.renderMs = performance.now() - built;
    if (round === 0) first = { ...times };
    if (dispose) tree.dispose();
  }
  return {
    triangles: scene.triangleCount,
    ...times,
    first,
    peakGiB: process.resourceUsage().maxRSS / 2 ** 20,
  };
}

const job: FrameJob = JSON.parse(process.argv[2]);
if (job.warm)
  await runJob({
    scene: "cornell-box",
    triangles: 20_000,
    tree: job.tree,
    width: 128,
    height: 128,
    rounds: 2,
  });
console.log(JSON.stringify(await runJob(job)));
