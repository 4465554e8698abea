/** Traversal as a textbook has it: recursive, in doubles, over the arrays of `tree.nodes()`. */
import { nodeKinds, type Tree, type TreeNodes } from "../../src/tree/index.js";
import { cornersOf, type Point, point } from "../tree/shapes.js";

const minus = (a: Point, b: Point): Point => point((axis) => a[axis] - b[axis]);
const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Point, b: Point): Point =>
  point((axis) => a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3]);

/** Where a line meets a triangle's plane, and the least barycentric weight there: negative outside. */
export function meetPlane(corners: Point[], origin: Point, direction: Point): { t: number; inside: number } {
  const normal = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
  const t = dot(normal, minus(corners[0], origin)) / dot(normal, direction);
  const spokes = corners.map((corner) => point((axis) => corner[axis] - origin[axis] - t * direction[axis]));
  const weights = spokes.map((spoke, at) => dot(normal, cross(spoke, spokes[(at + 1) % 3])));
  return { t, inside: Math.min(...weights) / dot(normal, normal) };
}

export function childrenOf({ count, parent }: TreeNodes): number[][] {
  const children = Array.from({ length: count }, (): number[] => []);
  parent.forEach((above, node) => children[above]?.push(node));
  return children;
}

export interface WalkSettings {
  query: "closest" | "any";
  earlyExit: boolean;
}

class Walk {
  t = Infinity;
  triangle = -1;
  boxTests = 0;
  planeTests = 0;
  triangleTests = 0;
  triangleHits = 0;
  nodeVisits = 0;
  leafVisits = 0;
  /** Some comparison was so close that the kernel, which errs on the safe side, may decide otherwise. */
  doubtful = false;

  private readonly origin: Point;
  private readonly direction: Point;
  private readonly start: number;
  private end: number;
  private readonly tested = new Set<number>();

  constructor(
    private readonly tree: Tree,
    private readonly nodes: TreeNodes,
    private readonly children: number[][],
    private readonly floats: Float32Array,
    private readonly settings: WalkSettings,
    ray: Float32Array,
  ) {
    [this.origin, this.start] = [[...ray.subarray(0, 3)], ray[3]];
    [this.direction, this.end] = [[...ray.subarray(4, 7)], ray[7]];
    if (tree.options.builder === "none") {
      this.leaf(0);
      return;
    }
    const span = this.span(0);
    if (span && tree.family === "kd") this.kd(0, ...span);
    else if (span) this.bvh(0);
  }

  get tests(): number {
    return this.boxTests + this.planeTests + this.triangleTests;
  }

  private get done(): boolean {
    return this.settings.query === "any" && this.triangle >= 0;
  }

  private beyond(a: number, b: number): boolean {
    const slack = 1e-6 * (Math.abs(a) + 2 / Math.min(...this.direction.map(Math.abs)));
    if (a !== b && Math.abs(a - b) < slack) this.doubtful = true;
    return a > b;
  }

  private distance(plane: number, axis: number): number {
    return (plane - this.origin[axis]) / this.direction[axis];
  }

  private span(node: number): [number, number] | undefined {
    this.boxTests++;
    let [entry, exit] = [this.start, this.end];
    for (let axis = 0; axis < 3; axis++) {
      const planes = [0, 3].map((side) => this.distance(this.nodes.bounds[6 * node + side + axis], axis));
      entry = Math.max(entry, Math.min(...planes));
      exit = Math.min(exit, Math.max(...planes));
    }
    return this.beyond(entry, exit) ? undefined : [entry, exit];
  }

  private leaf(node: number): void {
    this.nodeVisits++;
    this.leafVisits++;
    const { items, firstItem } = this.nodes;
    for (const triangle of items.subarray(firstItem[node], firstItem[node + 1])) {
      if (this.done || (this.tree.options.mailbox && this.tested.has(triangle))) continue;
      this.tested.add(triangle);
      this.triangleTests++;
      const { t: exact, inside } = meetPlane(cornersOf(this.floats, triangle), this.origin, this.direction);
      const t = Math.fround(exact);
      if (!(inside >= 0 && t >= this.start && t <= this.end)) continue;
      this.triangleHits++;
      if (t < this.t || (t === this.t && triangle < this.triangle)) [this.t, this.triangle] = [t, triangle];
    }
    if (this.settings.earlyExit) this.end = Math.min(this.end, this.t);
  }

  /** Nearest child first, and of equals the first. */
  private bvh(node: number): void {
    if (nodeKinds[this.nodes.kind[node]] === "leaf") return this.leaf(node);
    this.nodeVisits++;
    const entered = this.children[node].flatMap((child) => {
      const span = this.span(child);
      return span ? [{ child, entry: span[0] }] : [];
    });
    entered.sort((a, b) => Number(this.beyond(a.entry, b.entry)) - Number(a.entry < b.entry));
    for (const { child, entry } of entered) if (!this.done && !this.beyond(entry, this.end)) this.bvh(child);
  }

  private kd(node: number, entry: number, exit: number): void {
    if (nodeKinds[this.nodes.kind[node]] === "leaf") return this.leaf(node);
    this.nodeVisits++;
    this.planeTests++;
    const axis = this.nodes.axis[node];
    const [below, above] = this.children[node];
    const [near, far] = this.direction[axis] > 0 ? [below, above] : [above, below];
    const crossing = this.distance(this.nodes.split[node], axis);
    if (this.beyond(crossing, exit)) return this.kd(near, entry, exit);
    if (this.beyond(entry, crossing)) return this.kd(far, entry, exit);
    this.kd(near, entry, crossing);
    if (!this.done && !this.beyond(crossing, this.end)) this.kd(far, crossing, exit);
  }
}

/** For a flattened tree with nothing pending, and rays with no zero in their directions. */
export async function plainWalks(tree: Tree, rays: Float32Array, settings: WalkSettings): Promise<Walk[]> {
  const nodes = await tree.nodes();
  const [children, floats] = [childrenOf(nodes), tree.scene.triangles()];
  return Array.from(
    { length: rays.length / 8 },
    (_, ray) => new Walk(tree, nodes, children, floats, settings, rays.subarray(8 * ray, 8 * ray + 8)),
  );
}
