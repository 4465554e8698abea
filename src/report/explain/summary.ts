/** A diagnosis in a few sentences. Every number in them was measured. */
import { groups, least, sort, sum } from "d3-array";
import type { Account } from "../../explain/blame.js";
import type { Diagnosis, Trial } from "../../explain/diagnose.js";
import type { Finding } from "../../explain/health.js";
import { formatCount } from "../../figure/explain/count.js";
import { formatNumber, formatShare, oneLine } from "../../figure/format.js";

/** "35% fewer tests", or "2.1 times the tests". */
export function compareTests(trial: Trial, given: Trial): string {
  const ratio = trial.testsPerRay / given.testsPerRay;
  if (trial.testsPerRay === given.testsPerRay) return "the same tests";
  if (ratio >= 2) return `${formatNumber(ratio, 2)} times the tests`;
  return `${formatShare(Math.abs(1 - ratio))} ${ratio < 1 ? "fewer" : "more"} tests`;
}

function cost({ given, account }: Diagnosis): string {
  const { p99Tests, maxTests, tests } = given.frame.stats();
  return (
    `A ray makes ${formatNumber(given.testsPerRay)} tests on average. One in a hundred makes ${formatNumber(p99Tests)} ` +
    `or more, and the worst ${formatNumber(maxTests)}. Of all tests, ${formatShare(account.wasted / (tests || 1))} are wasted.`
  );
}

function worstObject({ given, suspects, removal }: Diagnosis): string[] {
  const [worst] = suspects;
  if (!worst) return [];
  if (given.frame.tree.scene.objects.length === 1) {
    return ["The scene is all one object, so none can be taken out. The page lists its worst triangles."];
  }
  const isOne = worst.objects === 1;
  const subject = isOne ? "object is" : `group is the ${formatNumber(worst.objects)} objects named like`;
  const charged =
    `The worst ${subject} "${oneLine(worst.name)}", with ${formatCount(worst.triangles, "triangle")}. ` +
    `It is charged ${formatShare(worst.share)} of the waste: ${formatNumber(worst.wastedPerRay)} tests a ray.`;
  if (!removal) return [charged];
  const saved = given.testsPerRay - removal.testsPerRay;
  return [
    charged,
    `Removing it ${saved >= 0 ? "saves" : "adds"} ${formatNumber(Math.abs(saved))} tests a ray ` +
      `(${compareTests(removal, given)}), and changes what is hit at ` +
      `${formatShare(removal.changedPixels / given.frame.t.length)} of the pixels.`,
  ];
}

function bestTree({ given, otherTrees }: Diagnosis): string[] {
  const best = least(otherTrees, (trial) => trial.testsPerRay);
  if (!best) return [];
  if (best.testsPerRay >= given.testsPerRay)
    return ["None of the other trees that were tried makes fewer tests."];
  return [
    `Of the other trees, ${oneLine(best.recipe)} makes the fewest tests: ${formatNumber(best.testsPerRay)} a ray ` +
      `(${compareTests(best, given)}). It builds in ${formatNumber(best.buildMs, 2)} ms, ` +
      `against ${formatNumber(given.buildMs, 2)} ms.`,
  ];
}

/** The share of all the waste that was charged to some unhealthy triangles. */
export function shareOfWaste(findings: readonly Finding[], { wasted }: Account): string {
  return formatShare(sum(findings, (finding) => finding.wasted) / (wasted || 1));
}

function health({ findings, account }: Diagnosis): string[] {
  if (!findings) return [];
  if (findings.length === 0) return ["No triangle is degenerate, a duplicate, huge, or long and diagonal."];
  const kinds = groups(findings, (finding) => finding.problem);
  const counts = sort(kinds, ([, rows]) => -sum(rows, (row) => row.wasted)).map(
    ([problem, rows]) =>
      `${formatNumber(sum(rows, (row) => row.triangles))} ${problem} (${shareOfWaste(rows, account)} of the waste)`,
  );
  return [`Triangles to look at: ${new Intl.ListFormat("en-GB").format(counts)}.`];
}

function cutting({ given, cut }: Diagnosis): string[] {
  if (!cut) return [];
  const added = cut.frame.tree.scene.triangleCount - given.frame.tree.scene.triangleCount;
  return [
    `With the long diagonal ones cut into pieces, the same builder makes ${formatNumber(cut.testsPerRay)} tests a ray ` +
      `(${compareTests(cut, given)}). That adds ${formatCount(added, "triangle")}, and moves no surface.`,
  ];
}

export function summarise(diagnosis: Diagnosis): string[] {
  const failures = diagnosis.failures.map(({ what, reason }) =>
    oneLine(`"${what}" could not be measured. ${reason}`),
  );
  return [
    cost(diagnosis),
    ...worstObject(diagnosis),
    ...health(diagnosis),
    ...cutting(diagnosis),
    ...bestTree(diagnosis),
    ...failures,
  ];
}
