/** Draws one ray's steps over the scene. */
import { range } from "d3-array";
import { followRay, type RayChoice } from "../../explain/ray-steps.js";
import type { Pixel } from "../../explain/replay.js";
import { RaycostError } from "../../runtime/errors.js";
import { parseOptions } from "../../runtime/options.js";
import type { Vector } from "../../scene/vector.js";
import type { Frame } from "../../trace/render.js";
import type { Trace } from "../../trace/result.js";
import { Figure } from "../figure.js";
import { type PanelOptions, panelOptions } from "../heatmap.js";
import { layOut } from "../layout.js";
import { projectSegments, type Segment } from "../overlay.js";
import type { Overlay, Picture } from "../picture.js";
import { backdrop } from "./backdrop.js";
import { formatCount } from "./count.js";
import { cutaway } from "./cutaway.js";
import { busyStretch, type Layer, layersOf, leafCorners, segmentOf, withinScene } from "./ray-lines.js";

/** In rays. Between these, a side view is as fine as the frame, and so costs about as much. */
const [LEAST_WIDTH, MOST_WIDTH] = [128, 400];
const INK = "#111111";

function withHalo(lines: number[][]): Overlay[] {
  return [
    { lines, stroke: "#ffffff", strokeWidth: 3.5 },
    { lines, stroke: INK, strokeWidth: 1.3 },
  ];
}

/** Around a pixel, and within the picture. */
function ring({ x, y }: Pixel, { width, height }: Frame): number[] {
  const within = (value: number, size: number): number => Math.min(Math.max(value, 0), size);
  const angles = range(25).map((at) => (at * Math.PI) / 12);
  return angles.flatMap((angle) => [
    within(x + 0.5 + (width / 30) * Math.cos(angle), width),
    within(y + 0.5 + (width / 30) * Math.sin(angle), height),
  ]);
}

/** The ray's halo goes under its steps, which are often too small to show from beneath it. */
async function drawOver(
  view: Frame,
  layers: readonly Layer[],
  path: readonly Segment[],
  pixel?: Pixel,
): Promise<Picture> {
  const marks = pixel ? [ring(pixel, view)] : [];
  const lines = projectSegments(view, path);
  const steps = layers.map(({ segments, style }) => ({ lines: projectSegments(view, segments), ...style }));
  return {
    ...(await backdrop(view)),
    overlays: [...withHalo(lines), ...steps, { lines, stroke: INK, strokeWidth: 0.8 }, ...withHalo(marks)],
    legend: [
      { label: "Ray", color: INK },
      ...layers.map(({ label, style }) => ({ label, color: style.stroke })),
    ],
  };
}

/** The nodes that one ray entered and the triangles that it tested: from the frame's camera, and from the side. */
export async function rayPicture(
  traced: Frame | Trace,
  ray: RayChoice,
  options: PanelOptions = {},
): Promise<Figure> {
  const { title, note, panelWidth } = parseOptions(panelOptions, options, "rayPicture");
  const journey = await followRay(traced, ray, "rayPicture");
  const { pixel, steps, rays } = journey;
  const name = pixel ? `Pixel (${pixel.x}, ${pixel.y})` : `Ray ${ray}`;
  if (rays.length === 0) throw new RaycostError(`${name} has no ray to draw: the camera sees nothing there.`);

  const path = range(rays.length / 8).map((index) => segmentOf(journey, index));
  const layers = layersOf(journey);
  const frame = "camera" in traced ? traced : undefined;
  const shape = frame ? Math.min(Math.max(frame.height / frame.width, 0.4), 1.5) : 0.75;
  const width = Math.min(Math.max(frame?.width ?? MOST_WIDTH, LEAST_WIDTH), MOST_WIDTH);
  const size = { width, height: Math.round(width * shape) };
  const { up } = frame?.camera ?? traced.tree.scene.camera();
  const fromSide = async (points: readonly Vector[]): Promise<Picture> =>
    drawOver(await cutaway(traced.tree, path[0], points, up, size), layers, path);

  const inside = path.map((segment) => withinScene(journey, segment));
  const panels: Picture[] = [];
  if (frame) panels.push({ ...(await drawOver(frame, layers, path, pixel)), title: "From the camera" });
  panels.push({
    ...(await fromSide([...inside.flat(), ...leafCorners(journey)])),
    title: "From the side, cut open",
    note: "The ray runs from left to right.",
  });
  const stretch = busyStretch(journey, inside[0]);
  if (stretch) panels.push({ ...(await fromSide(stretch)), title: "Closer, where most leaves are" });

  const tests = steps.filter(({ kind }) => kind !== "interior" && kind !== "leaf").length;
  const description = title ?? `${name}: ${formatCount(tests, "test")}`;
  return new Figure({
    description,
    draw: layOut([panels], { title: description, caption: note, panelWidth }),
  });
}
