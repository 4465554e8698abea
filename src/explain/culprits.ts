/** Finds the triangles that drew rays into the nodes where they came to a dead end. */
import { breathe } from "../runtime/interrupt.js";
import { type Box, boxAround } from "../scene/box.js";
import { reach } from "./boxes.js";
import type { Ledger } from "./ledger.js";
import type { Outline } from "./outline.js";

/**
 * A box helps to set a face if it comes this near to it, as a share of the node's length on that axis.
 * Blaming only the very farthest would mislead: without it, the node would be hardly any smaller.
 */
const NEAR = 0.2;
const DEAD_ENDS_BETWEEN_BREATHS = 4096;

/** Tests owed for each of a node's faces, numbered as `reach` numbers them. */
type Debt = number[];

export class Culprits {
  /** By the first triangle of an instance (0 outside any), and then by node. */
  private readonly deadEnds = new Map<number, Map<number, { tests: number }>>();

  constructor(
    private readonly outline: Outline,
    private readonly ledger: Ledger,
  ) {}

  addDeadEnd(node: number, first: number, tests: number): void {
    let nodes = this.deadEnds.get(first);
    if (!nodes) this.deadEnds.set(first, (nodes = new Map()));
    const known = nodes.get(node);
    if (known) known.tests += tests;
    else nodes.set(node, { tests });
  }

  /** Charges every dead end to triangles. Parents go first, and take along the dead ends that they pass. */
  async settle(signal: AbortSignal): Promise<void> {
    let settled = 0;
    for (const [first, nodes] of this.deadEnds) {
      for (const node of Int32Array.from(nodes.keys()).sort()) {
        if (!nodes.has(node)) continue;
        if (this.isEmpty(node)) this.passToNeighbour(node, first);
        else this.passDown(node, first, noDebt());
        if (++settled % DEAD_ENDS_BETWEEN_BREATHS === 0) await breathe(signal);
      }
    }
  }

  private isEmpty(node: number): boolean {
    const { nodes, end } = this.outline;
    return nodes.firstItem[node] === nodes.firstItem[end[node]];
  }

  private collect(node: number, first: number): number {
    const nodes = this.deadEnds.get(first);
    const tests = nodes?.get(node)?.tests ?? 0;
    nodes?.delete(node);
    return tests;
  }

  /** An empty cell of a kd-tree is there to cut space off from the triangles across its plane. */
  private passToNeighbour(node: number, first: number): void {
    const { parent, axis } = this.outline.nodes;
    let [empty, holder] = [node, parent[node]];
    while (holder >= 0 && this.isEmpty(holder)) [empty, holder] = [holder, parent[holder]];
    if (holder < 0) return;
    const isBelow = empty === holder + 1;
    const debt = noDebt().with(isBelow ? axis[holder] : axis[holder] + 3, this.collect(node, first));
    this.passDown(isBelow ? this.outline.end[empty] : holder + 1, first, debt);
  }

  private passDown(node: number, first: number, inherited: Debt): void {
    const { outline, ledger } = this;
    const own = this.collect(node, first);
    const debt = inherited.map((tests) => tests + own / 6);
    const bounds = outline.boundsOf(node);
    const instance = outline.nodes.instances.get(node);

    if (instance) {
      const turned = noDebt();
      debt.forEach((tests, face) => (turned[faceInPrototype(instance.transform, face)] += tests));
      this.passDown(outline.itemsOf(node)[0], instance.firstTriangle, turned);
    } else if (outline.kindOf(node) !== "leaf") {
      const children = outline.childrenOf(node).filter((child) => !this.isEmpty(child));
      const shares = divide(
        debt,
        bounds,
        children.map((child) => outline.boundsOf(child)),
      );
      shares.forEach((share, index) => total(share) > 0 && this.passDown(children[index], first, share));
    } else if (outline.tree.family === "kd") {
      // Triangles do not set a cell's faces, so all that are in it share alike.
      const triangles = outline.itemsOf(node);
      for (const triangle of triangles) ledger.addNodeTests(first + triangle, total(debt) / triangles.length);
    } else {
      const triangles = outline.itemsOf(node);
      const boxes = Array.from(triangles, (triangle) => boxAround(outline.cornersOf(first + triangle)));
      divide(debt, bounds, boxes).forEach((share, index) =>
        ledger.addNodeTests(first + triangles[index], total(share)),
      );
    }
  }
}

function noDebt(): Debt {
  return [0, 0, 0, 0, 0, 0];
}

function total(debt: Debt): number {
  return debt.reduce((sum, tests) => sum + tests);
}

/** Shares out the debt of each face equally among the boxes that set it. */
function divide(debt: Debt, bounds: Box, boxes: readonly Box[]): Debt[] {
  const shares = boxes.map(noDebt);
  for (let face = 0; face < 6; face++) {
    if (debt[face] === 0) continue;
    const farthest = boxes.reduce((most: number, box) => Math.max(most, reach(box, face)), -Infinity);
    const least =
      Math.min(farthest, reach(bounds, face)) - NEAR * (bounds[3 + (face % 3)] - bounds[face % 3]);
    const setters = shares.filter((_, index) => reach(boxes[index], face) >= least);
    for (const share of setters) share[face] = debt[face] / setters.length;
  }
  return shares;
}

/** The face of a prototype's box that an instance turns most nearly toward a face of its own box. */
function faceInPrototype(transform: Float64Array, face: number): number {
  const pulls = [0, 1, 2].map((axis) => (face < 3 ? -1 : 1) * transform[4 * axis + (face % 3)]);
  const sizes = pulls.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  return pulls[axis] < 0 ? axis : axis + 3;
}
