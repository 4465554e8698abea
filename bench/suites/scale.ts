/** Time and peak memory as `courtyard` grows, on all threads. Each run has a process of its own. */
import type { TreeOptions } from "raycost";
import type { FrameReport } from "../frame-job.js";
import { type Check, printChecks } from "../goals.js";
import { digits, fail, printTable, progress } from "../output.js";
import { frameInFreshProcess } from "../processes.js";
import { type Settings, wanted } from "../settings.js";
import { describeOptions } from "../tracers/raycost.js";

const sizes = [1e3, 1e4, 1e5, 1e6, 1e7];
const trees: TreeOptions[] = [{ builder: "binned" }, { builder: "sbvh" }, { builder: "kd", lazyDepth: 0 }];

async function grow(
  tree: TreeOptions,
  { size, triangles: limit = Infinity }: Settings,
): Promise<Map<number, FrameReport>> {
  const reports = new Map<number, FrameReport>();
  for (const triangles of sizes.filter((count) => count <= limit)) {
    const what = `${describeOptions(tree)}, ${digits(triangles)} triangles`;
    progress(what);
    try {
      reports.set(
        triangles,
        await frameInFreshProcess({
          // No courtyard is that small.
          scene: triangles < 1e4 ? "cornell-box" : "courtyard",
          triangles,
          tree,
          width: size,
          height: size,
          warm: true,
          rounds: 2,
          dispose: true,
        }),
      );
    } catch (error) {
      fail(what, error);
    }
  }
  return reports;
}

export async function run(settings: Settings): Promise<void> {
  const rows: string[][] = [];
  const checks: Check[] = [];
  for (const tree of trees.filter((options) => wanted(settings, describeOptions(options), options.builder))) {
    const name = describeOptions(tree);
    const reports = await grow(tree, settings);
    for (const { triangles, loadMs, first, buildMs, renderMs, peakGiB } of reports.values()) {
      rows.push([name, ...[triangles, loadMs, first.buildMs, buildMs, renderMs, peakGiB].map(digits)]);
    }

    const [million, tenMillion] = [reports.get(1e6), reports.get(1e7)];
    // A lazy tree is built as it is rendered.
    const buildTime = ({ buildMs, renderMs }: FrameReport["first"]): number =>
      buildMs + (tree.lazyDepth === undefined ? 0 : renderMs);
    const growth = million && tenMillion && buildTime(tenMillion) / buildTime(million);
    const firstGrowth = million && tenMillion && buildTime(tenMillion.first) / buildTime(million.first);
    checks.push(
      { name: `${name}: peak GiB at 10 million`, figure: tenMillion?.peakGiB, goal: { atMost: 5 } },
      { name: `${name}: build time at 10 million over 1 million`, figure: growth, goal: { atMost: 15 } },
      { name: `${name}: the same for a process's first build`, figure: firstGrowth, goal: { atMost: 15 } },
    );
  }
  printTable(
    "Scale",
    ["Tree", "Triangles", "Generate, ms", "First build, ms", "Build, ms", "Render, ms", "Peak GiB"],
    rows,
  );
  printChecks("Scale targets", checks);
}
