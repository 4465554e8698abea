/** Finds the triangles that drew a ray into a node where it came to a dead end. */
import { type Box, boxAround, reach, surfaceArea } from "./boxes.js";
import type { Ledger } from "./ledger.js";
import type { Outline } from "./outline.js";

export class Culprits {
  /** For each face of each node: 1 plus the triangle that sets it, or 0 until that is asked for. */
  private readonly setters: Uint32Array;
  private readonly isKd: boolean;

  constructor(
    private readonly outline: Outline,
    private readonly ledger: Ledger,
  ) {
    this.setters = new Uint32Array(6 * outline.nodes.count);
    this.isKd = outline.tree.family === "kd";
  }

  /** `first` is the first triangle of the instance that the node is in, or 0. */
  charge(node: number, first: number, tests: number): void {
    const { outline, ledger } = this;
    const { items, firstItem, parent, axis } = outline.nodes;
    const [start, end] = [firstItem[node], firstItem[outline.end[node]]];
    if (start === end) {
      // An empty cell is there to cut space off from the triangles beside it.
      let [empty, holder] = [node, parent[node]];
      while (holder >= 0 && this.isEmpty(holder)) [empty, holder] = [holder, parent[holder]];
      if (holder < 0) return;
      const face = empty === holder + 1 ? axis[holder] : axis[holder] + 3;
      ledger.addNodeTests(first + this.setterOf(holder, face, first), tests);
    } else if (this.isKd && outline.kindOf(node) === "leaf") {
      for (let item = start; item < end; item++) ledger.addNodeTests(first + items[item], tests / (end - start));
    } else {
      for (let face = 0; face < 6; face++) ledger.addNodeTests(first + this.setterOf(node, face, first), tests / 6);
    }
  }

  private isEmpty(node: number): boolean {
    const { nodes, end } = this.outline;
    return nodes.firstItem[node] === nodes.firstItem[end[node]];
  }

  /** The triangle below a node that reaches farthest toward one of its faces, counted from `first`. */
  private setterOf(node: number, face: number, first: number): number {
    this.setters[6 * node + face] ||= 1 + this.findSetter(node, face, first);
    return this.setters[6 * node + face] - 1;
  }

  private findSetter(node: number, face: number, first: number): number {
    const { outline } = this;
    const bounds = outline.boundsOf(node);
    if (outline.kindOf(node) === "leaf") {
      // Reading triangles is the dear part, so all six faces are settled at once.
      const triangles = outline.itemsOf(node);
      const boxes = Array.from(triangles, (triangle) => boxAround(outline.cornersOf(first + triangle)));
      for (let each = 0; each < 6; each++) this.setters[6 * node + each] = 1 + triangles[farthest(boxes, bounds, each)];
      return this.setters[6 * node + face] - 1;
    }
    const children = outline.childrenOf(node).filter((child) => !this.isEmpty(child));
    const instance = outline.nodes.instances.get(node);
    if (instance) {
      const { transform, firstTriangle } = instance;
      return firstTriangle + this.setterOf(children[0], faceInPrototype(transform, face), firstTriangle);
    }
    const boxes = children.map((child) => outline.boundsOf(child));
    return this.setterOf(children[farthest(boxes, bounds, face)], face, first);
  }
}

/** Which box comes nearest to a face of `bounds`. Of several that reach it, the largest draws in the most rays. */
function farthest(boxes: readonly Box[], bounds: Box, face: number): number {
  const reachOf = (index: number): number => Math.min(reach(boxes[index], face), reach(bounds, face));
  let best = 0;
  for (let index = 1; index < boxes.length; index++) {
    const lead = reachOf(index) - reachOf(best) || surfaceArea(boxes[index]) - surfaceArea(boxes[best]);
    if (lead > 0) best = index;
  }
  return best;
}

/** The face of a prototype's box that an instance turns most nearly toward a face of its own box. */
function faceInPrototype(transform: Float64Array, face: number): number {
  const pulls = [0, 1, 2].map((axis) => (face < 3 ? -1 : 1) * transform[4 * axis + (face % 3)]);
  const sizes = pulls.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  return pulls[axis] < 0 ? axis : axis + 3;
}
