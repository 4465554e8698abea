/** The parts of a diagnosis's page. */
import { group, sort, sum } from "d3-array";
import type { Diagnosis, Trial } from "../../explain/diagnose.js";
import { wasteOf } from "../../explain/groups.js";
import { problems } from "../../explain/health.js";
import { hottestPixel } from "../../explain/ray-steps.js";
import { packColor } from "../../figure/color-scale.js";
import { backdrop, primaryFrame } from "../../figure/explain/backdrop.js";
import { blamePicture } from "../../figure/explain/blame.js";
import { formatCount } from "../../figure/explain/count.js";
import { rayPicture } from "../../figure/explain/ray.js";
import type { Figure } from "../../figure/figure.js";
import { formatShare, oneLine } from "../../figure/format.js";
import { grid } from "../../figure/grid.js";
import { heatmap } from "../../figure/heatmap.js";
import { pictureFigure } from "../../figure/layout.js";
import { darken } from "../../figure/picture.js";
import { table } from "../../figure/table.js";
import type { TextTable } from "../../figure/text-table.js";
import { Html, html } from "../page.js";
import { hoverFigure } from "./hover.js";
import { compareTests, shareOfWaste } from "./summary.js";

const LISTED = 10;
export const RECIPES = "To reproduce them (a changed scene keeps the options as given):";
const WORST = "#f2552c";
const WASTE_HEADINGS = { wastedTriangleTests: "Wasted triangle tests", wastedNodeTests: "Wasted node tests" };

export function markup(formatted: TextTable): Html {
  return new Html(formatted.html());
}

export function trialsOf({ given, otherTrees, removal, cut }: Diagnosis): Trial[] {
  return [given, ...otherTrees, removal, cut].filter((trial) => trial !== undefined);
}

export function describeSetup({ given: { frame } }: Diagnosis): string {
  const { scene, options } = frame.tree;
  const { builder, ...rest } = options;
  const settings = Object.entries(rest).map(
    ([name, value]) => `${name} ${typeof value === "function" ? "of your own" : value}`,
  );
  const { eye, target, fov } = frame.camera;
  const point = (place: readonly number[]): string =>
    `(${place.map((each) => Number(each.toPrecision(5))).join(", ")})`;
  return (
    `${formatCount(scene.triangleCount, "triangle")} in ${formatCount(scene.objects.length, "object")}. ` +
    `Tree: ${[builder, ...settings].join(", ")}. Rays: ${frame.kind}, ${frame.width} x ${frame.height}, ` +
    `from ${point(eye)} toward ${point(target)}, with a field of view of ${Number(fov.toPrecision(4))} degrees.`
  );
}

/** The shaded view, with the objects that were taken out in colour. */
async function viewOfWorst({ given, removal, suspects }: Diagnosis): Promise<Figure> {
  const seen = await primaryFrame(given.frame);
  const picture = await backdrop(seen);
  if (!removal) return pictureFigure(picture, {});
  const kept = new Set(removal.frame.tree.scene.objects.map(({ name }) => name));
  const tint = packColor(WORST);
  const colors = picture.colors?.map((color, pixel) => {
    const hit = seen.triangle[pixel];
    return hit < 0 || kept.has(seen.tree.scene.objectOf(hit))
      ? color
      : darken(tint, picture.light?.[pixel] ?? 1);
  });
  return pictureFigure({ ...picture, colors, legend: [{ color: WORST, label: suspects[0].name }] }, {});
}

export async function costSection(diagnosis: Diagnosis): Promise<Html> {
  const { frame } = diagnosis.given;
  const view = await viewOfWorst(diagnosis);
  const nodeCounter = frame.tree.family === "kd" ? "planeTests" : "boxTests";
  const parts = ([nodeCounter, "triangleTests"] as const).map((counter) => heatmap(frame, { counter }));
  const titles = [frame.tree.family === "kd" ? "Plane tests" : "Box tests", "Triangle tests"];
  return html`<h2>Where the cost is</h2>
<p>Point at a picture to see that pixel's counters, and the object that its ray hit.</p>
${hoverFigure(grid({ [diagnosis.removal ? "The view, and what is worst" : "The view"]: view, "All tests": frame }), [0, 0])}
${hoverFigure(grid(parts, { columnLabels: titles, panelWidth: 360 }), [0, 0])}`;
}

export function objectTable({ given, suspects }: Diagnosis): TextTable {
  const { scene } = given.frame.tree;
  const listed = suspects.slice(0, LISTED);
  const rest = {
    name: "All the rest",
    objects: scene.objects.length - sum(listed, (row) => row.objects),
    triangles: scene.triangleCount - sum(listed, (row) => row.triangles),
    ...wasteOf(suspects.slice(LISTED)),
  };
  const rows = [...listed, ...(rest.objects > 0 ? [rest] : [])].map((row) => ({
    ...row,
    wastedNodeTests: Math.round(row.wastedNodeTests),
    share: formatShare(row.share),
  }));
  const columns = {
    name: "Name",
    objects: "Objects",
    triangles: "Triangles",
    ...WASTE_HEADINGS,
    wastedPerRay: "Per ray",
    share: "Share",
  };
  return table(rows, { columns, title: "The worst objects" });
}

export async function blameSection(diagnosis: Diagnosis): Promise<Html> {
  const { given, account } = diagnosis;
  const { charges, names } = account;
  const rows = names.slice(0, LISTED).map((object, row) => ({
    triangle: String(charges.triangle[row]),
    object,
    wastedTriangleTests: charges.wastedTriangleTests[row],
    wastedNodeTests: Math.round(charges.wastedNodeTests[row]),
  }));
  const columns = { triangle: "Triangle", object: "Object", ...WASTE_HEADINGS };
  return html`<h2>What causes it</h2>
<p>A triangle test that misses is charged to that triangle. Box and plane tests in a subtree where the ray hit
nothing are charged to the triangles that drew it in: those that set the bounds of the nodes where it gave up.</p>
${markup(objectTable(diagnosis))}
${hoverFigure(await blamePicture(given.frame, { panelWidth: 600 }), [0])}
${markup(table(rows, { columns, title: "The worst triangles" }))}`;
}

export async function raySection({ given: { frame }, account }: Diagnosis): Promise<Html> {
  if (account.rays === 0 || frame.stats().tests === 0) return html``;
  return html`<h2>The hottest pixel</h2>
${hoverFigure(await rayPicture(frame, hottestPixel(frame)), [0])}`;
}

export function trialTable(diagnosis: Diagnosis): TextTable {
  const rows = trialsOf(diagnosis).map((trial) => ({
    Change: trial.change,
    "Tests per ray": trial.testsPerRay,
    Effect: trial === diagnosis.given ? null : compareTests(trial, diagnosis.given),
    "Trace (ms)": trial.traceMs,
    "Build (ms)": trial.buildMs,
    Nodes: trial.nodes,
    "Tree + triangles (MB)": trial.bytes / 1e6,
  }));
  return table(rows, { title: "What each change does, measured" });
}

/** Code is too long for a table's cell, and must not be cut short. */
export function recipeLines(diagnosis: Diagnosis): string[] {
  return trialsOf(diagnosis).map(({ change, recipe }) => oneLine(`${change}: ${recipe}`));
}

export function recipeList(diagnosis: Diagnosis): Html {
  const items = trialsOf(diagnosis).map(
    ({ change, recipe }) => html`<li>${change}: <code>${recipe}</code></li>`,
  );
  return html`<p>${RECIPES}</p><ul>${items}</ul>`;
}

/** One very hot pixel would leave all the panels dark, so the bar ends at the 99th percentile. */
export function trialFigure(diagnosis: Diagnosis): Figure {
  const panels = trialsOf(diagnosis).map(({ change, frame }) => heatmap(frame, { title: change }));
  return grid(panels, { columns: 3, max: "p99", title: "The same rays, after each change" });
}

export function trialSection(diagnosis: Diagnosis, figure: Figure): Html {
  return html`<h2>What would help</h2>
<p>Each tree was built, and the same rays were traced through it. <code>kd-exact</code>
clips triangles to its cells, and <code>kd</code> does not. Memory is <code>bytes</code> plus <code>triangleBytes</code>. Counts are exact. Times are rough: one build,
and the median of up to three traces. What rays build of a lazy tree counts in its trace.
A wide node tests its boxes together, so it can be faster with more tests.</p>
${markup(trialTable(diagnosis))}
${recipeList(diagnosis)}
${hoverFigure(figure, [...trialsOf(diagnosis).keys()])}`;
}

export function healthSection({ findings, account }: Diagnosis): Html {
  if (!findings) return html``;
  const byProblem = group(findings, (finding) => finding.problem as string);
  const parts = Object.entries(problems).map(([problem, meaning]) => {
    const found = byProblem.get(problem) ?? [];
    const rows = sort(found, (row) => -row.wasted)
      .slice(0, LISTED)
      .map((row) => ({ ...row, share: shareOfWaste([row], account), example: String(row.example) }));
    const total = found.reduce((count, row) => count + row.triangles, 0);
    const listing = table(rows, {
      columns: {
        object: "Object",
        triangles: "Triangles",
        share: "Share of the waste",
        example: "The first",
      },
    });
    const more =
      found.length > LISTED
        ? html`<p class="quiet">And ${formatCount(found.length - LISTED, "more object")}.</p>`
        : "";
    return html`<h3>${formatCount(total, `${problem} triangle`)}${total > 0 ? `: ${shareOfWaste(found, account)} of the waste` : ""}</h3>
<p class="quiet">${meaning}</p>${total > 0 ? markup(listing) : ""}${more}`;
  });
  return html`<h2>The scene's health</h2>${parts}`;
}
