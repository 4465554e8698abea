/** A diagnosis in a few sentences. Every number in them was measured. */
import { least, rollup, sum } from "d3-array";
import type { Diagnosis, Trial } from "../../explain/diagnose.js";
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
  const wasted = sum(account.objects, (row) => row.wastedTriangleTests + row.wastedNodeTests);
  return (
    `A ray makes ${formatNumber(given.testsPerRay)} tests on average. One in a hundred makes ${formatNumber(p99Tests)} ` +
    `or more, and the worst ${formatNumber(maxTests)}. Of all tests, ${formatShare(wasted / (tests || 1))} are wasted.`
  );
}

function worstObject({ given, account, removal }: Diagnosis): string[] {
  const [worst] = account.objects;
  if (!worst) return [];
  if (given.frame.tree.scene.objects.length === 1) {
    return ["The scene is all one object, so none can be taken out. The page lists its worst triangles."];
  }
  const charged =
    `The worst object is "${oneLine(worst.object)}", with ${formatCount(worst.triangles, "triangle")}. ` +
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
    `Of the other trees, "${best.change}" makes the fewest tests: ${formatNumber(best.testsPerRay)} a ray ` +
      `(${compareTests(best, given)}). It builds in ${formatNumber(best.buildMs, 2)} ms, ` +
      `against ${formatNumber(given.buildMs, 2)} ms.`,
  ];
}

function health({ findings }: Diagnosis): string[] {
  if (!findings) return [];
  if (findings.length === 0) return ["No triangle is degenerate, a duplicate, huge, or long and diagonal."];
  const totals = rollup(
    findings,
    (rows) => sum(rows, (row) => row.triangles),
    (row) => row.problem,
  );
  const counts = [...totals].map(([problem, count]) => `${formatNumber(count)} ${problem}`);
  return [`Triangles to look at: ${new Intl.ListFormat("en-GB").format(counts)}.`];
}

export function summarise(diagnosis: Diagnosis): string[] {
  const failures = diagnosis.failures.map(({ what, reason }) =>
    oneLine(`"${what}" could not be measured. ${reason}`),
  );
  return [
    cost(diagnosis),
    ...worstObject(diagnosis),
    ...bestTree(diagnosis),
    ...health(diagnosis),
    ...failures,
  ];
}
