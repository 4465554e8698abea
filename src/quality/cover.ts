/** Decides whether some boxes cover a triangle or another box. It shares no code with the builders. */
import { boxAround } from "../scene/box.js";

/** The lowest corner, then the highest. */
export type Corners = ArrayLike<number>;

/** A convex part of space. */
export interface Region {
  readonly box: Corners;
  /** The parts below and above a plane that crosses the box. */
  cut(axis: number, plane: number): [Region, Region];
}

export function boxRegion(box: Corners): Region {
  const moved = (side: number, plane: number): Region =>
    boxRegion(Object.assign(Array.from(box), { [side]: plane }));
  return { box, cut: (axis, plane) => [moved(3 + axis, plane), moved(axis, plane)] };
}

/** A convex polygon, of three numbers a vertex. */
export class Polygon implements Region {
  readonly box: number[];

  constructor(private readonly vertices: ArrayLike<number>) {
    this.box = boxAround(vertices);
  }

  cut(axis: number, plane: number): [Region, Region] {
    const { vertices } = this;
    const below: number[] = [];
    const above: number[] = [];
    for (let to = 0, from = vertices.length - 3; to < vertices.length; from = to, to += 3) {
      const start = vertices[from + axis] - plane;
      const end = vertices[to + axis] - plane;
      for (let each = 0; start * end < 0 && each < 3; each++) {
        const step = ((vertices[to + each] - vertices[from + each]) * start) / (start - end);
        below.push(each === axis ? plane : vertices[from + each] + step);
        above.push(below[below.length - 1]);
      }
      if (end <= 0) below.push(vertices[to], vertices[to + 1], vertices[to + 2]);
      if (end >= 0) above.push(vertices[to], vertices[to + 1], vertices[to + 2]);
    }
    return [new Polygon(below), new Polygon(above)];
  }
}

/** `bounds` holds six numbers for each node. */
export function contains(bounds: Float32Array, node: number, box: Corners, slack: number = 0): boolean {
  for (let axis = 0; axis < 3; axis++) {
    const [low, high] = [bounds[6 * node + axis] - slack, bounds[6 * node + 3 + axis] + slack];
    if (!(low <= box[axis] && box[3 + axis] <= high)) return false;
  }
  return true;
}

export function touches(bounds: Float32Array, node: number, box: Corners, slack: number = 0): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (bounds[6 * node + axis] - slack > box[3 + axis] || bounds[6 * node + 3 + axis] + slack < box[axis])
      return false;
  }
  return true;
}

/** The largest absolute coordinate. */
export function magnitude(box: Corners): number {
  return Math.max(-box[0], -box[1], -box[2], box[3], box[4], box[5]);
}

/**
 * Cuts the region along the nodes' faces until each part lies in one node's box. Returns the box of a
 * part that lies in none. `slack` forgives the rounding of doubles, and is far below that of floats.
 */
export function findGap(
  region: Region,
  bounds: Float32Array,
  nodes: readonly number[],
  slack: number = 2 ** -42 * magnitude(region.box),
): Corners | undefined {
  const { box } = region;
  if (nodes.some((node) => contains(bounds, node, box, slack))) return undefined;
  const near = nodes.filter((node) => touches(bounds, node, box, slack));

  // The face nearest the middle of the region's longer sides divides it most evenly.
  let [bestAxis, bestPlane, bestMargin] = [-1, 0, slack];
  for (const node of near) {
    for (let side = 0; side < 6; side++) {
      const axis = side % 3;
      const plane = bounds[6 * node + side];
      const margin = Math.min(plane - box[axis], box[3 + axis] - plane);
      if (margin <= bestMargin) continue;
      bestAxis = axis;
      bestPlane = plane;
      bestMargin = margin;
    }
  }
  if (bestAxis < 0) return box;
  const [below, above] = region.cut(bestAxis, bestPlane);
  return findGap(below, bounds, near, slack) ?? findGap(above, bounds, near, slack);
}
