/** A view of what the rays hit. Scenes carry no materials, so light, creases and tints do the work. */
import { rollup } from "d3-array";
import { z } from "zod";
import { parseOptions, unknownName } from "../runtime/options.js";
import type { Frame } from "../trace/render.js";
import { packColor } from "./color-scale.js";
import type { Figure } from "./figure.js";
import { checkFrame, type PanelOptions, panelOptions } from "./heatmap.js";
import { pictureFigure } from "./layout.js";
import { lightFrame } from "./lighting.js";
import { darken, type Picture } from "./picture.js";

export interface ShadedOptions extends PanelOptions {
  /** "objects" (the default) tints each named object. "none" leaves all plain. A list picks out those objects. */
  tint?: "objects" | "none" | readonly string[];
  /** Whether to name the tinted objects. By default, if no two of the scene's objects share a tint. */
  legend?: boolean;
}

const TINTS = [
  "#8fb8e8",
  "#f5b971",
  "#9bd19a",
  "#ee9a94",
  "#c3a6e3",
  "#85d3cf",
  "#ecdb7d",
  "#e8a9cd",
  "#c9a88a",
];
const HIGHLIGHTS = ["#ff5a3c", "#3c96ff", "#3cc864", "#ffc428", "#b46eff", "#28d2d2", "#ff78c8"];
const PLAIN = "#eeeae2";
const SKY = "#e6eef7";

const shadedOptions = z.strictObject({
  tint: z
    .union(
      [z.enum(["objects", "none"]), z.array(z.string()).max(HIGHLIGHTS.length)],
      `Expected "objects", "none" or a list of at most ${HIGHLIGHTS.length} names`,
    )
    .default("objects"),
  legend: z.boolean().optional(),
  ...panelOptions.shape,
});

/** Tints follow the scene's order of objects, so an object keeps its own in every view. */
function chooseTints(names: readonly string[], tint: ShadedOptions["tint"]): Map<string, string> {
  if (typeof tint === "object") {
    const unknown = tint.find((name) => !names.includes(name));
    if (unknown !== undefined) throw unknownName("object", unknown, names);
    return new Map(tint.map((name, index) => [name, HIGHLIGHTS[index]]));
  }
  if (tint === "none" || names.length === 1) return new Map();
  return new Map(names.map((name, index) => [name, TINTS[index % TINTS.length]]));
}

/** The lit scene as a picture, with its `light`. Add a `field` to colour it by values, or `overlays` to draw on it. */
export function shadedPicture(frame: Frame, { tint = "objects", legend }: ShadedOptions = {}): Picture {
  const { width, height, triangle, tree } = frame;
  const names = tree.scene.objects.map(({ name }) => name);
  const tints = chooseTints(names, tint);
  const packed = new Map([...tints].map(([name, color]) => [name, packColor(color)]));
  const [plain, sky] = [packColor(PLAIN), packColor(SKY)];
  const light = lightFrame(frame);

  const areas = new Map<string, number>();
  const colors = new Int32Array(width * height).fill(sky);
  for (let pixel = 0; pixel < colors.length; pixel++) {
    if (triangle[pixel] < 0) continue;
    const name = tree.scene.objectOf(triangle[pixel]);
    areas.set(name, (areas.get(name) ?? 0) + 1);
    colors[pixel] = darken(packed.get(name) ?? plain, light[pixel]);
  }

  // Where tints repeat, each is named after the object that covers the most pixels with it.
  const seen = [...tints].filter(([name]) => areas.has(name) || typeof tint === "object");
  const largestFirst = seen.toSorted(([a], [b]) => (areas.get(b) ?? 0) - (areas.get(a) ?? 0));
  const nameOf = rollup(
    largestFirst,
    ([[name], ...others]) => (others.length > 0 ? `${name} and ${others.length} more` : name),
    ([, color]) => color,
  );
  const entries = [...nameOf].map(([color, label]) => ({ color, label }));
  const keys = (legend ?? tints.size <= TINTS.length) ? entries : [];
  return { width, height, colors, light, legend: seen.length > 0 ? keys : undefined };
}

/** The scene as the frame's camera sees it, to set beside a heatmap. */
export function shaded(frame: Frame, options: ShadedOptions = {}): Figure {
  checkFrame(frame, "shaded");
  const { title, note, panelWidth, ...style } = parseOptions(shadedOptions, options, "shaded");
  return pictureFigure({ ...shadedPicture(frame, style), title, note }, { panelWidth });
}
