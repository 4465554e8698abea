import { once } from "../runtime/once.js";
import type { TreeNodes } from "../tree/nodes.js";
import { itemsOf, kindOf, subtreeEnds } from "./walk.js";

/** The areas of the boxes that pairs of siblings share, over the root's. Nested trees weigh as in `sah`. */
export function siblingOverlap(nodes: TreeNodes): number {
  const ends = subtreeEnds(nodes);
  const areaOf = (node: number): number => sharedArea(nodes.bounds, node, node);

  const overlapBelow: (root: number) => number = once((root) => {
    if (kindOf(nodes, root) === "instance") return overlapBelow(itemsOf(nodes, root)[0]);
    const nested = new Set<number>();
    let sum = 0;
    for (let node = root + 1; node < ends[root]; node++) {
      for (let sibling = ends[node]; sibling < ends[nodes.parent[node]]; sibling = ends[sibling]) {
        sum += sharedArea(nodes.bounds, node, sibling);
      }
    }
    for (let node = root; node < ends[root]; node++) {
      if (kindOf(nodes, node) === "shape leaf") for (const inner of itemsOf(nodes, node)) nested.add(inner);
    }
    for (const inner of nested) sum += areaOf(inner) * overlapBelow(inner);
    return areaOf(root) > 0 ? sum / areaOf(root) : 0;
  });
  return overlapBelow(0);
}

/** Half the area of the box that two nodes share. */
function sharedArea(bounds: Float32Array, a: number, b: number): number {
  const x = sharedLength(bounds, 6 * a, 6 * b);
  const y = sharedLength(bounds, 6 * a + 1, 6 * b + 1);
  const z = sharedLength(bounds, 6 * a + 2, 6 * b + 2);
  return x * y + y * z + z * x || 0;
}

/** NaN for boxes that are apart on this axis, or merely abut. A flat box can overlap with no length. */
function sharedLength(bounds: Float32Array, a: number, b: number): number {
  const length = Math.min(bounds[a + 3], bounds[b + 3]) - Math.max(bounds[a], bounds[b]);
  const isFlat = bounds[a] === bounds[a + 3] || bounds[b] === bounds[b + 3];
  return length > 0 || (length === 0 && isFlat) ? length : NaN;
}
