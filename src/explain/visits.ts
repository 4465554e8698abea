/** Turns the steps of one ray into the nodes that it entered, each linked to the one that it came from. */
import { stepKinds } from "../trace/steps.js";
import type { Outline } from "./outline.js";

const BOX = stepKinds.indexOf("box");
const INTERIOR = stepKinds.indexOf("interior");
const PLANE = stepKinds.indexOf("plane");
const TRIANGLE = stepKinds.indexOf("triangle");

export class Visit {
  node = 0;
  /** The first triangle of the instance that the node is in, or 0. */
  firstTriangle = 0;
  parent: Visit | undefined = undefined;
  /** The box or plane tests made at this node. */
  nodeTests = 0;
  /** How many nodes the ray went on to from here. */
  children = 0;
  /** Whether no triangle test found a hit, here or below. */
  inVain = true;
  /** How far the ray has come through the node's nested trees. */
  item = 0;
  /** Room for whoever reads the visits to pass a sum from parent to child. */
  share = 0;
}

export class Visits {
  /** The first `count` are this ray's, in order. They are used again for the next. */
  readonly list: Visit[] = [];
  count = 0;
  /** Box, plane and triangle tests so far. */
  tests = 0;
  /** Where the ray is. */
  current: Visit | undefined = undefined;

  private boxesToCome = 0;

  constructor(private readonly outline: Outline) {}

  clear(): void {
    this.count = this.tests = 0;
    this.current = undefined;
  }

  /** Takes the arguments of `Observer.onStep`. */
  add(kind: number, key: number, triangle: number, distance: number): void {
    if (kind === TRIANGLE) {
      this.tests++;
      if (Number.isNaN(distance)) return;
      for (let visit = this.current; visit?.inVain; visit = visit.parent) visit.inVain = false;
      return;
    }
    if (kind === BOX || kind === PLANE) this.tests++;
    // Most steps are the boxes of an interior node's children, which were counted as the ray entered it.
    if (kind === BOX && this.boxesToCome > 0) this.boxesToCome--;
    else if (kind === BOX) this.testRoot(this.outline.nodeOf(key), triangle, distance);
    else this.moveTo(this.outline.nodeOf(key), triangle, kind);
  }

  private testRoot(root: number, firstTriangle: number, distance: number): void {
    this.returnToHolderOf(root);
    if (this.current) this.current.nodeTests++;
    // An instance has no step of its own: a ray that meets its box is in it.
    if (!Number.isNaN(distance) && this.outline.kindOf(root) === "instance")
      this.enter(root, firstTriangle, 0);
  }

  private moveTo(node: number, firstTriangle: number, kind: number): void {
    const { parent, size } = this.outline.nodes;
    while (parent[node] >= 0 && this.current && this.current.node !== parent[node])
      this.current = this.current.parent;
    this.boxesToCome = kind === INTERIOR ? size[node] : 0;
    this.enter(node, firstTriangle, kind === PLANE ? 1 : this.boxesToCome);
  }

  private enter(node: number, firstTriangle: number, nodeTests: number): void {
    const visit = (this.list[this.count++] ??= new Visit());
    visit.node = node;
    visit.firstTriangle = firstTriangle;
    visit.parent = this.current;
    visit.nodeTests = nodeTests;
    visit.children = 0;
    visit.inVain = true;
    visit.item = this.outline.nodes.firstItem[node];
    if (this.current) this.current.children++;
    this.current = visit;
  }

  /** A ray takes the nested trees of a node in order, so each search goes on where the last one ended. */
  private returnToHolderOf(root: number): void {
    const { items, firstItem } = this.outline.nodes;
    for (; this.current; this.current = this.current.parent) {
      const visit = this.current;
      if (this.outline.kindOf(visit.node) === "leaf") continue;
      while (visit.item < firstItem[visit.node + 1]) if (items[visit.item++] === root) return;
    }
  }
}
