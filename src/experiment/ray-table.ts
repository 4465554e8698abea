import type { Table, Vector } from "apache-arrow";
import { requireTrace } from "../explain/replay.js";
import { counterNames } from "../trace/counters.js";
import type { Frame } from "../trace/render.js";
import type { Trace } from "../trace/result.js";

/** The eight floats of a ray, in order. */
const rayFields = [
  ...["originX", "originY", "originZ", "tMin"],
  ...["directionX", "directionY", "directionZ", "tMax"],
];

/** A frame or a trace as an Arrow table: for each ray, its pixel, what it hit, its counters and the ray itself. */
export async function rayTable(traced: Frame | Trace): Promise<Table> {
  requireTrace(traced, "rayTable");
  const arrow = await import("apache-arrow");
  const { t, triangle, tree } = traced;
  const rays = traced.rays();
  const columns: Record<string, Vector> = {};
  if ("width" in traced) {
    columns.x = arrow.makeVector(triangle.map((_, pixel) => pixel % traced.width));
    columns.y = arrow.makeVector(triangle.map((_, pixel) => Math.floor(pixel / traced.width)));
  }
  columns.t = arrow.makeVector(t.slice());
  columns.triangle = arrow.makeVector(triangle.slice());
  const objects = Array.from(triangle, (hit) => (hit < 0 ? null : tree.scene.objectOf(hit)));
  columns.object = arrow.vectorFromArray(objects, new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32()));
  for (const name of counterNames) columns[name] = arrow.makeVector(traced[name].slice());
  rayFields.forEach((name, offset) => {
    columns[name] = arrow.makeVector(t.map((_, ray) => rays[ray * rayFields.length + offset]));
  });
  return new arrow.Table(columns);
}
