import { buildTree, render, sceneFromTriangles, type Tree, type TreeOptions, trace } from "raycost";
import type { Hits } from "../hits.js";
import type { Subject } from "../scenes.js";
import { timed } from "../timing.js";
import { type Contender, type Tracer, withThreads } from "./tracer.js";

/** Such as "binned, arity 4". */
export function describeOptions({ builder = "binned", ...rest }: TreeOptions): string {
  const words = Object.entries(rest).map(([name, value]) => (value === true ? name : `${name} ${value}`));
  return [builder, ...words].join(", ");
}

export function raycost(options: TreeOptions, threads = 1): Contender {
  return {
    name: withThreads(describeOptions(options), threads),
    library: "raycost",
    builder: options.builder ?? "binned",
    open: (subject) => open(subject, options, threads),
  };
}

async function timeHits(work: () => Promise<Hits>): Promise<Hits & { ms: number }> {
  const { ms, value } = await timed(work);
  return { ms, t: value.t, triangle: value.triangle };
}

function open({ scene, triangles, camera }: Subject, options: TreeOptions, threads: number): Tracer {
  let tree: Tree;
  const close = (): void => tree?.dispose();
  const frame = (size: number): Promise<Hits> => render(tree, { width: size, height: size, camera, threads });

  // Contenders take turns in one workspace. Moving another's tree out, or this one's back, is not timed.
  const clear = async (): Promise<void> => {
    close();
    (await buildTree(sceneFromTriangles([]))).dispose();
  };
  const recall = (): Promise<unknown> => trace(tree, new Float32Array(0));

  return {
    async build() {
      await clear();
      const { ms, value } = await timed(() => buildTree(scene, { ...options, threads }));
      tree = value;
      return ms;
    },
    trace: ({ rays, query }) => recall().then(() => timeHits(() => trace(tree, rays, { query, threads }))),
    render: (size) => recall().then(() => timeHits(() => frame(size))),
    async firstFrame(size) {
      await clear();
      return timeHits(async () => {
        tree = await buildTree(sceneFromTriangles(triangles), { ...options, threads });
        return frame(size);
      });
    },
    sah: () => tree.stats().sah,
    close,
  };
}
