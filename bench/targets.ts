/** The speed targets that compare two pieces of work on the same scene. */
import type { TreeOptions } from "raycost";
import type { Entry, Task } from "./contest.js";
import type { Goal } from "./goals.js";
import { allThreads } from "./settings.js";
import { embree } from "./tracers/embree.js";
import { raycost } from "./tracers/raycost.js";
import { threeMeshBvh } from "./tracers/three-mesh-bvh.js";
import type { Contender } from "./tracers/tracer.js";

export interface Target {
  readonly name: string;
  /** Of several, the one with the best geometric mean counts. */
  readonly ours: Entry[];
  readonly against: Entry;
  /** `atLeast` bounds our speed over theirs, and `atMost` our time or SAH over theirs. */
  readonly goal?: Goal;
  /** The scenes over which the goal is stated, if not all of `targetScenes`. */
  readonly scenes?: readonly string[];
}

function target(
  name: string,
  task: Task,
  ours: Contender[],
  against: Contender,
  goal?: Goal,
  scenes?: string[],
): Target {
  return {
    name,
    ours: ours.map((contender) => ({ contender, task })),
    against: { contender: against, task },
    goal,
    scenes,
  };
}

const threeScenes = ["dragon", "sponza", "lost-empire"];
const medium = embree();
const binned = raycost({ builder: "binned" });
const binnedOnTwo = raycost({ builder: "binned" }, 2);
const wide = ([4, 8] as const).map((arity) => raycost({ builder: "binned", arity }));
const arities = [binned, ...wide];
const kd = raycost({ builder: "kd" });

const routesToFirstFrame: TreeOptions[] = [
  { builder: "binned", lazyDepth: 0 },
  { builder: "binned", arity: 4 },
  { builder: "lbvh", arity: 8 },
  { builder: "lbvh", arity: 8, maxLeafSize: 8 },
];

export const targets: Target[] = [
  target("binned build", "build", [binned], medium, { atLeast: 1.5 }),
  target("binned build", "build", [binned], medium, { atLeast: 1 }, threeScenes),
  target("binned build", "build", [binned], threeMeshBvh, { atLeast: 7 }),
  target("binned SAH", "sah", [binned], raycost({ builder: "full-sweep" }), { atMost: 1.05 }),
  target("binned build on two threads", "build", [binnedOnTwo], binned, { atLeast: 1.6 }),
  target(
    "binned build on all threads",
    "build",
    [raycost({ builder: "binned" }, allThreads)],
    embree({ threads: allThreads }),
  ),
  target("sbvh build", "build", [raycost({ builder: "sbvh" })], embree({ quality: "high" }), {
    atLeast: 0.8,
  }),
  target("lbvh build", "build", [raycost({ builder: "lbvh" })], embree({ quality: "low" }), { atLeast: 0.7 }),
  target("kd build", "build", [kd], medium, { atMost: 7.5 }, ["sponza"]),
  target("kd build", "build", [kd], medium, { atMost: 4.5 }, ["dragon"]),
  ...(["primary", "diffuse"] as const).flatMap((rays) => [
    target(`fastest arity, ${rays} rays`, rays, arities, medium, { atLeast: 0.9 }),
    target(`fastest arity, ${rays} rays`, rays, arities, threeMeshBvh, { atLeast: 15 }),
    target(`fastest arity, ${rays} rays`, rays, arities, embree({ packets: true })),
    target(`arity 4, ${rays} rays`, rays, [wide[0]], medium, { atLeast: 0.7 }, threeScenes),
    target(`arity 2, ${rays} rays`, rays, [binned], medium, { atLeast: 0.4 }),
    target(`kd, ${rays} rays`, rays, [kd], medium, { atLeast: 0.3 }),
  ]),
  target("render on two threads", "render", [binnedOnTwo], binned, { atLeast: 1.7 }, threeScenes),
  target(
    "triangles to a first frame",
    "first frame",
    routesToFirstFrame.map((options) => raycost(options)),
    medium,
    { atMost: 0.5 },
  ),
];
