/** A sweep has some seventy columns. This chooses those to read first. */
import { range } from "d3-array";
import type { Cells } from "../../experiment/columns.js";
import { settingColumns } from "../../experiment/roles.js";
import { axesOf } from "../../experiment/rows.js";
import type { Records } from "../records.js";

const mainResults =
  "testsPerRay buildMs traceMs sah p99Tests maxTests epo lcv siblingOverlap nodes duplication bytes".split(
    " ",
  );

/**
 * The settings that tell the rows apart, the main results with their ratios, the columns that were added to
 * the sweep, and then its other settings. Null for rows that are not a sweep's.
 */
export function sweepSummary(records: Records): string[] | null {
  const { columns } = records;
  if (!columns.includes("order") || !columns.includes("rayHash")) return null;
  const settings = settingColumns().filter((name) => columns.includes(name) && !/^rotation[XYZ]$/.test(name));
  const rows = range(records.length).map(
    (row) => Object.fromEntries(settings.map((name) => [name, records.get(row, name)])) as Cells,
  );
  const names = new Set(["scene", "builder", "label", ...axesOf(rows, settings)]);

  // withBaseline adds payoffRays, and a ratio for every result.
  const isBaselineRatio = (name: string): boolean =>
    columns.includes("payoffRays") && name.endsWith("Ratio") && columns.includes(name.replace(/Ratio$/, ""));
  const chosen = new Set([
    ...settings.filter((name) => names.has(name)),
    ...mainResults.flatMap((name) => [name, `${name}Ratio`]),
    ...columns.slice(columns.indexOf("order") + 1).filter((name) => !isBaselineRatio(name)),
    ...settings,
    "error",
  ]);
  return [...chosen].filter((name) => columns.includes(name));
}
