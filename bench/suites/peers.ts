/** Building and tracing beside the peers, scene by scene, against the targets. */
import { greatest, groups } from "d3-array";
import { cellOf, costRatio, unitOf } from "../cells.js";
import { contest, type Entry, isEnabled, printAgreement, Results } from "../contest.js";
import { describeGoal, geometricMean, verdict } from "../goals.js";
import { digits, paragraph, printTable } from "../output.js";
import { subjects, targetScenes } from "../scenes.js";
import { type Settings, wanted } from "../settings.js";
import { type Target, targets } from "../targets.js";

export async function run(settings: Settings): Promise<void> {
  const chosen = targets
    .map((target) => ({
      ...target,
      ours: target.ours.filter(
        (entry) => isEnabled(entry, settings) && wanted(settings, target.name, entry.contender.builder),
      ),
    }))
    .filter(({ ours }) => ours.length > 0);
  const entries = chosen
    .flatMap(({ ours, against }) => [...ours, against])
    .filter((entry) => isEnabled(entry, settings));
  if (entries.length === 0) return;

  const all: Results[] = [];
  for await (const subject of subjects(settings)) {
    const results = new Results(subject.name, subject.scene.triangleCount);
    await contest(subject, entries, settings, results);
    all.push(results);
  }
  printFigures(entries, all);
  printTargets(
    chosen.filter(({ against }) => isEnabled(against, settings)),
    all,
  );
  printAgreement(all);
}

function printFigures(entries: Entry[], all: Results[]): void {
  const scores = entries
    .filter(({ contender, task }) => task === "build" && contender.library === "raycost")
    .map(({ contender }): Entry => ({ contender, task: "sah" }));
  const rows = groups([...entries, ...scores], unitOf, ({ contender }) => contender.name).flatMap(
    ([unit, contenders]) =>
      contenders.map(([name, [entry]]) => [unit, name, ...all.map((results) => cellOf(entry, results))]),
  );
  const sizes = ["triangles", "", ...all.map(({ triangleCount }) => triangleCount.toLocaleString("en-US"))];
  printTable("Figures", ["Work", "By", ...all.map(({ scene }) => scene)], [sizes, ...rows]);
}

function printTargets(chosen: Target[], all: Results[]): void {
  const rows = chosen.map((target) => targetRow(target, all));
  const header = ["Work", "Ratio", ...all.map(({ scene }) => scene), "Geometric mean", "Goal", "Result"];
  printTable("Targets", header, rows);
  if (rows.some((row) => row.at(-1)?.endsWith("†")))
    paragraph("† Not over the scenes for which the goal is stated.");
}

function targetRow({ name, ours, against, goal, scenes = targetScenes }: Target, all: Results[]): string[] {
  const stated = all.filter(({ scene }) => scenes.includes(scene));
  const isAsStated = stated.length === scenes.length;
  const judged = isAsStated ? stated : all;

  const speedOf = (entry: Entry): number =>
    geometricMean(judged.map((results) => costRatio(against, entry, results)));
  const best = greatest(ours, speedOf) ?? ours[0];
  const isCost = goal !== undefined && "atMost" in goal;
  const ratioOn = (results: Results): number =>
    isCost ? costRatio(best, against, results) : costRatio(against, best, results);
  const mean = geometricMean(judged.map(ratioOn));

  return [
    ours.length > 1 ? `${name} (${best.contender.name})` : name,
    `${best.task === "sah" ? "SAH" : isCost ? "time" : "speed"} over ${against.contender.name}`,
    ...all.map((results) => (judged.includes(results) ? digits(ratioOn(results)) : "")),
    digits(mean),
    goal ? describeGoal(goal) : "",
    goal ? `${verdict(mean, goal)}${isAsStated ? "" : " †"}` : mean < 1 ? "slower" : mean > 1 ? "faster" : "",
  ];
}
