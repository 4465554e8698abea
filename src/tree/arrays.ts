/** Checks a tree that is given as plain arrays, and puts it in depth-first order. */
import { RaycostError } from "../runtime/errors.js";
import { MAX_COORDINATE, MAX_DEPTH } from "../runtime/kernel.js";
import type { Scene } from "../scene/scene.js";
import { blankFlatNodes, type FlatNodes, INTERIOR, LEAF } from "./assemble.js";
import { clearBox, growBox, triangleBoxes } from "./boxes.js";

/** A tree with its nodes in any order. The names are those of `tree.nodes()`. */
export interface TreeArrays {
  /** For each node, its parent, or -1 for the root. Of two siblings, the lower index comes first. */
  parent: ArrayLike<number>;
  /** A leaf holds `size` entries of `items`, from `firstItem` on. Neither is read for other nodes. */
  firstItem: ArrayLike<number>;
  size: ArrayLike<number>;
  /** Indices into `scene.triangles()`. */
  items: ArrayLike<number>;
  /**
   * Six numbers a node: the lowest corner, then the highest. Without them, boxes are fitted to the
   * triangles. Of a kd-tree only the root's are read, and its six alone will do.
   */
  bounds?: ArrayLike<number>;
  /** For a kd-tree, the plane of each interior node: 0, 1 or 2 for x, y or z, and where it crosses that axis. */
  axis?: ArrayLike<number>;
  split?: ArrayLike<number>;
}

const MAX_CHILDREN = 8;
const MAX_REFERENCES = 2 ** 28;

export function malformed(fault: string): RaycostError {
  return new RaycostError(`The tree's arrays are malformed: ${fault}.`);
}

export function arrange(scene: Scene, arrays: TreeArrays, family: "bvh" | "kd"): FlatNodes {
  checkLengths(arrays, family);
  const { order, parents, children } = walk(arrays.parent);
  const nodes = blankFlatNodes(order.length, countReferences(scene, arrays, children, family));
  let item = 0;
  order.forEach((given, node) => {
    if (children[given] > 0) {
      checkInterior(arrays, given, children[given], family);
      nodes.kind[node] = INTERIOR;
      nodes.size[node] = children[given];
      nodes.axis[node] = arrays.axis?.[given] ?? -1;
      nodes.split[node] = arrays.split?.[given] ?? NaN;
      return;
    }
    nodes.kind[node] = LEAF;
    nodes.size[node] = arrays.size[given];
    for (let at = arrays.firstItem[given], end = at + arrays.size[given]; at < end; at++) {
      nodes.items[item++] = integerAt(arrays.items, "items", at, 0, scene.triangleCount - 1);
    }
  });

  const { bounds } = arrays;
  if (!bounds) fitBoxes(scene, nodes, parents);
  else if (family === "kd") copyBox(bounds, bounds.length === 6 ? 0 : order[0], nodes.bounds, 0);
  else order.forEach((given, node) => copyBox(bounds, given, nodes.bounds, node));
  return nodes;
}

function checkLengths(arrays: TreeArrays, family: "bvh" | "kd"): void {
  const count = arrays.parent.length;
  const perNode = ["size", "firstItem", ...(family === "kd" ? (["axis", "split"] as const) : [])] as const;
  for (const name of perNode) {
    const length = arrays[name]?.length ?? 0;
    if (length === count || (name === "firstItem" && length === count + 1)) continue;
    throw malformed(`"${name}" has ${length} entries, and "parent" has ${count}`);
  }
  const floats = arrays.bounds?.length ?? 6 * count;
  if (floats !== 6 * count && !(family === "kd" && floats === 6)) {
    throw malformed(`"bounds" has ${floats} numbers, and ${count} nodes need ${6 * count}`);
  }
}

export function integerAt(
  array: ArrayLike<number>,
  name: string,
  at: number,
  lowest: number,
  highest: number,
): number {
  const value = array[at];
  if (Number.isInteger(value) && value >= lowest && value <= highest) return value;
  throw malformed(`${name}[${at}] is ${value}, and must be a whole number from ${lowest} to ${highest}`);
}

/** `order` lists the given nodes depth first, and `parents` is in that order. `children` counts by given index. */
function walk(parent: ArrayLike<number>): { order: Int32Array; parents: Int32Array; children: Int32Array } {
  const count = parent.length;
  const children = new Int32Array(count);
  const firstChild = new Int32Array(count).fill(-1);
  const nextSibling = new Int32Array(count).fill(-1);
  let root = -1;
  for (let node = count - 1; node >= 0; node--) {
    const above = integerAt(parent, "parent", node, -1, count - 1);
    if (above < 0 && root >= 0)
      throw malformed(`nodes ${node} and ${root} both have parent -1, and a tree has one root`);
    if (above < 0) root = node;
    else {
      children[above]++;
      nextSibling[node] = firstChild[above];
      firstChild[above] = node;
    }
  }
  if (root < 0) throw malformed("no node has parent -1, which marks the root");

  const order = new Int32Array(count);
  const parents = new Int32Array(count);
  let listed = 0;
  const visit = (given: number, above: number, depth: number): void => {
    if (depth >= MAX_DEPTH)
      throw malformed(`node ${given} is at depth ${depth}, and a tree has at most ${MAX_DEPTH} levels`);
    const node = listed++;
    order[node] = given;
    parents[node] = above;
    for (let child = firstChild[given]; child >= 0; child = nextSibling[child]) visit(child, node, depth + 1);
  };
  visit(root, -1, 0);
  if (listed < count)
    throw malformed(`${count - listed} nodes are not below the root: their parents form a cycle`);
  return { order, parents, children };
}

function countReferences(
  scene: Scene,
  arrays: TreeArrays,
  children: Int32Array,
  family: "bvh" | "kd",
): number {
  const { items, size, firstItem } = arrays;
  let references = 0;
  for (let node = 0; node < children.length; node++) {
    if (children[node] > 0) continue;
    const held = integerAt(size, "size", node, 0, items.length);
    if (held > 0) integerAt(firstItem, "firstItem", node, 0, items.length - held);
    else if (family === "bvh" && (scene.triangleCount > 0 || children.length > 1)) {
      throw malformed(`node ${node} has neither children nor triangles, which only a kd-tree allows`);
    }
    references += held;
  }
  if (references > MAX_REFERENCES)
    throw malformed(`the leaves hold ${references} references, past the limit of ${MAX_REFERENCES}`);
  return references;
}

export function checkInterior(
  { axis = [], split = [] }: Pick<TreeArrays, "axis" | "split">,
  node: number,
  children: number,
  family: "bvh" | "kd",
  limit = MAX_COORDINATE,
): void {
  if (children < 2 || children > (family === "kd" ? 2 : MAX_CHILDREN)) {
    const rule = family === "kd" ? "a kd-tree's have 2" : `a BVH's have 2 to ${MAX_CHILDREN}`;
    throw malformed(`node ${node} has ${children} ${children === 1 ? "child" : "children"}, and ${rule}`);
  }
  if (family === "bvh") return;
  integerAt(axis, "axis", node, 0, 2);
  if (!(Math.abs(split[node]) <= limit))
    throw malformed(`split[${node}] is ${split[node]}, which is no plane`);
}

export function copyBox(
  from: ArrayLike<number>,
  given: number,
  to: Float32Array,
  node: number,
  limit = MAX_COORDINATE,
): void {
  for (let axis = 0; axis < 3; axis++) {
    const [low, high] = [from[6 * given + axis], from[6 * given + 3 + axis]];
    if (!(-limit <= low && low <= high && high <= limit)) {
      throw malformed(
        `the box of node ${given} runs from ${low} to ${high} in ${"xyz"[axis]}. ` +
          "A box is its lowest x, y and z, then its highest, all finite",
      );
    }
    to[6 * node + axis] = low;
    to[6 * node + 3 + axis] = high;
  }
}

/** From the last node back, so that each is whole before it grows its parent. */
function fitBoxes(scene: Scene, { count, kind, size, items, bounds }: FlatNodes, parents: Int32Array): void {
  const boxes = triangleBoxes(scene);
  for (let node = 0; node < count; node++) clearBox(bounds, node);
  for (let node = count - 1, item = items.length; node >= 0; node--) {
    for (let left = kind[node] === LEAF ? size[node] : 0; left > 0; left--)
      growBox(bounds, node, boxes, items[--item]);
    if (node > 0) growBox(bounds, parents[node], bounds, node);
  }
}
