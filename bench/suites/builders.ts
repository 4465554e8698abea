/** Every builder at every arity, on every kind of ray. */
import { type BuilderName, builders, rayKinds, type TreeOptions } from "raycost";
import { cellOf, costRatio, unitOf } from "../cells.js";
import { contest, isEnabled, printAgreement, Results, type Task } from "../contest.js";
import { digits, printTable } from "../output.js";
import { type Subject, subjects } from "../scenes.js";
import { allThreads, type Settings, wanted } from "../settings.js";
import { embree } from "../tracers/embree.js";
import { raycost } from "../tracers/raycost.js";
import { threeMeshBvh } from "../tracers/three-mesh-bvh.js";
import type { Contender } from "../tracers/tracer.js";

/** Brute force is timed only up to this many ray-triangle tests. */
const MAX_BRUTE_FORCE_TESTS = 1e9;

const tasks: Task[] = ["build", ...rayKinds];

/** Every heat includes it, so that ratios compare laps that were run in turn. */
const yardstick = embree();

const otherPeers: Contender[] = [
  embree({ quality: "low" }),
  embree({ quality: "high" }),
  embree({ packets: true }),
  ...(["low", "medium", "high"] as const).map((quality) => embree({ quality, threads: allThreads })),
  threeMeshBvh,
];

function variantsOf(builder: BuilderName): Contender[] {
  const takes = (option: string): boolean => option in builders[builder].options.shape;
  const variants: TreeOptions[] = [{ builder }];
  if (takes("arity")) variants.push({ builder, arity: 4 }, { builder, arity: 8 });
  if (takes("optimize")) variants.push({ builder, optimize: true });
  if (takes("mailbox")) variants.push({ builder, mailbox: true });
  return [...variants.map((options) => raycost(options)), raycost({ builder }, allThreads)];
}

/** Contenders in groups that are small enough for all of their trees to be in memory at once. */
function heats(subject: Subject, settings: Settings): Contender[][] {
  const allowsBruteForce = subject.scene.triangleCount * settings.size ** 2 <= MAX_BRUTE_FORCE_TESTS;
  const names = (Object.keys(builders) as BuilderName[]).filter(
    (name) => name !== "none" || allowsBruteForce,
  );
  return [...names.map(variantsOf), settings.builder ? [] : otherPeers]
    .map((heat) =>
      heat.filter(
        (contender) =>
          isEnabled({ contender, task: "build" }, settings) &&
          wanted(settings, contender.name, contender.builder),
      ),
    )
    .filter((heat) => heat.length > 0);
}

function rowOf(contender: Contender, shown: Task[], results: Results): string[] {
  const cells = shown.map((task) => {
    const speed = costRatio({ contender: yardstick, task }, { contender, task }, results);
    return cellOf({ contender, task }, results) + (Number.isNaN(speed) ? "" : ` = ${digits(speed)}x`);
  });
  return [contender.name, cellOf({ contender, task: "sah" }, results), ...cells];
}

export async function run(settings: Settings): Promise<void> {
  const shown = tasks.filter((task) => isEnabled({ contender: raycost({}), task }, settings));
  for await (const subject of subjects(settings)) {
    const results = new Results(subject.name, subject.scene.triangleCount);
    const rows: string[][] = [];
    for (const heat of heats(subject, settings)) {
      const entries = [...heat, yardstick].flatMap((contender) => shown.map((task) => ({ contender, task })));
      await contest(subject, entries, settings, results);
      rows.push(...heat.map((contender) => rowOf(contender, shown, results)));
    }
    if (settings.peers.includes("embree")) rows.push(rowOf(yardstick, shown, results));
    const title = `Builders on ${subject.name} (x: speed over ${yardstick.name})`;
    printTable(title, ["Tree", "SAH", ...shown.map((task) => unitOf({ task }))], rows);
    printAgreement([results]);
  }
}
