/** Colours a scene by what blame charged to it. */
import { rollup, sum } from "d3-array";
import { z } from "zod";
import { accountOf, type BlameOptions, blameOptions } from "../../explain/blame.js";
import { familyOf } from "../../explain/groups.js";
import { type Region, requireFrame } from "../../explain/replay.js";
import { parseOptions } from "../../runtime/options.js";
import type { Frame } from "../../trace/render.js";
import { type ColorOptions, colorOptions } from "../color-scale.js";
import type { Figure } from "../figure.js";
import { formatCount } from "./count.js";
import { type PanelOptions, panelOptions } from "../heatmap.js";
import { pictureFigure } from "../layout.js";
import { projectSegments } from "../overlay.js";
import type { LegendEntry, Overlay } from "../picture.js";
import { backdrop, primaryFrame, triangleEdges } from "./backdrop.js";

export interface BlamePictureOptions extends BlameOptions, PanelOptions, ColorOptions {
  /** How many of the worst triangles to outline, since they are often thin or hidden. 10 by default. */
  outline?: number;
}

const schema = z.strictObject({
  ...blameOptions.shape,
  outline: z.int().min(0).max(10_000).default(10),
  ...colorOptions.shape,
  ...panelOptions.shape,
});

const OUTLINE = "#ff2a1f";
const REGION = "#ff4fd8";

function regionOverlay({ x, y, width, height }: Region): Overlay {
  const [right, bottom] = [x + width, y + height];
  return { lines: [[x, y, right, y, right, bottom, x, bottom, x, y]], stroke: REGION, strokeWidth: 2 };
}

/** The shaded view, with each triangle or object coloured by the wasted tests that were charged to it. */
export async function blamePicture(frame: Frame, options: BlamePictureOptions = {}): Promise<Figure> {
  requireFrame(frame, "blamePicture");
  const { region, by, signal, outline, title, note, panelWidth, ...colors } = parseOptions(
    schema,
    options,
    "blamePicture",
  );
  const { ledger, charges, objects } = await accountOf(frame, { region, signal });
  const { scene } = frame.tree;
  const seen = await primaryFrame(frame);

  const keyOf = (object: string): string => (by === "family" ? familyOf(object) : object);
  const perRay = rollup(
    objects,
    (rows) => sum(rows, (row) => row.wastedPerRay),
    (row) => keyOf(row.object),
  );
  const chargeOf = (triangle: number): number =>
    by === "triangle" ? ledger.totalOf(triangle) : (perRay.get(keyOf(scene.objectOf(triangle))) ?? 0);
  const values = new Float32Array(seen.triangle.length).map((_, pixel) =>
    seen.triangle[pixel] < 0 ? NaN : chargeOf(seen.triangle[pixel]),
  );
  // Shares of a test can be tiny, and would take up most of a log scale.
  const min = colors.scale === "log" && by === "triangle" && colors.max === undefined ? 1 : undefined;
  const label = by === "triangle" ? "Wasted tests, by triangle" : `Wasted tests per ray, by ${by}`;

  const worst = [...charges.triangle.subarray(0, outline)];
  const lines = projectSegments(
    frame,
    worst.flatMap((triangle) => triangleEdges(scene, triangle)),
  );
  const overlays: Overlay[] = [
    { lines, stroke: OUTLINE, strokeWidth: 1 },
    ...(region ? [regionOverlay(region)] : []),
  ];
  const legend: LegendEntry[] = [
    ...(worst.length > 0
      ? [{ color: OUTLINE, label: `The worst ${formatCount(worst.length, "triangle")}, even if hidden` }]
      : []),
    ...(region ? [{ color: REGION, label: "Pixels counted" }] : []),
  ];
  const field = { label, values, options: { scheme: "viridis" as const, min, ...colors } };
  const view = await backdrop(seen);
  // Full shading would pass for a difference in the charge.
  const light = view.light?.map((level) => 0.45 + 0.55 * level);
  return pictureFigure({ ...view, light, field, overlays, legend, title, note }, { panelWidth });
}
