/** What the surface area heuristic makes of each way to split one node. */
import type { Table } from "apache-arrow";
import { bisectLeft, bisectRight, range } from "d3-array";
import { z } from "zod";
import { RaycostError } from "../runtime/errors.js";
import { parseOptions } from "../runtime/options.js";
import { type Box, boxAround, emptyBox, grow } from "../scene/box.js";
import { requireTree, type Tree } from "../tree/tree.js";
import { clippedBox, surfaceArea } from "./boxes.js";
import { arrowTable, columnsOf } from "./columns.js";
import { finished, type Outline, outlineOf } from "./outline.js";

/** A node with more candidates than this on an axis is tried at this many evenly spaced planes. */
const MAX_PLANES = 256;
const axisNames = ["x", "y", "z"];

export interface Split {
  axis: string;
  position: number;
  cost: number;
  leftCount: number;
  rightCount: number;
}

export interface SplitStudy {
  splits: Split[];
  bounds: Box;
  /** The triangles or shapes in the node, and what they cost as one leaf. */
  count: number;
  leafCost: number;
  /** The split that the builder made, if it made one in two. Only a kd-tree's has a plane. */
  built?: Partial<Split> & { cost: number };
}

/** The cost of a split, from the sum of each child's area times its count. */
type Price = (weight: number) => number;

function planesAmong(candidates: Float64Array): number[] {
  const distinct = candidates.sort().filter((value, at, all) => value !== all[at - 1]);
  if (distinct.length <= MAX_PLANES) return [...distinct];
  const [first, last] = [distinct[0], distinct[distinct.length - 1]];
  return range(MAX_PLANES).map((at) => Math.min(last, first + ((last - first) * at) / (MAX_PLANES - 1)));
}

/** A BVH sends each box whole to the side that its centre is on, and shrinks both children to fit. */
function objectSplits(boxes: readonly Box[], axis: number, price: Price): Split[] {
  const centres = new Float64Array(boxes.map((box) => (box[axis] + box[axis + 3]) / 2));
  const planes = planesAmong(centres.slice()).slice(1);
  const bins = range(planes.length + 1).map(() => ({ box: emptyBox(), count: 0 }));
  boxes.forEach((box, index) => {
    const bin = bins[bisectRight(planes, centres[index])];
    grow(bin.box, box);
    bin.count++;
  });
  const sweep = (ordered: typeof bins): { count: number; weight: number }[] => {
    const sum = { box: emptyBox(), count: 0 };
    return ordered.map(({ box, count }) => {
      grow(sum.box, box);
      sum.count += count;
      return { count: sum.count, weight: sum.count * surfaceArea(sum.box) };
    });
  };
  const [left, right] = [sweep(bins), sweep(bins.toReversed()).reverse()];
  return planes.map((position, at) => ({
    axis: axisNames[axis],
    position,
    cost: price(left[at].weight + right[at + 1].weight),
    leftCount: left[at].count,
    rightCount: right[at + 1].count,
  }));
}

/** A kd-tree cuts the cell, and a box that the plane crosses goes to both sides. */
function planeSplits(
  boxes: readonly Box[],
  axis: number,
  outline: Outline,
  node: number,
  price: Price,
): Split[] {
  const cell = outline.boundsOf(node);
  const starts = new Float64Array(boxes.map((box) => box[axis])).sort();
  const ends = new Float64Array(boxes.map((box) => box[axis + 3])).sort();
  const flats = new Float64Array(
    boxes.filter((box) => box[axis] === box[axis + 3]).map((box) => box[axis]),
  ).sort();
  const faces = new Float64Array([starts, ends].flatMap((list) => Array.from(list)));
  const planes = new Set(planesAmong(faces.filter((at) => at > cell[axis] && at < cell[axis + 3])));
  if (outline.nodes.axis[node] === axis) planes.add(outline.nodes.split[node]);
  const { emptyBonus = 0 } = outline.tree.options;

  return Array.from(new Float64Array(planes).sort(), (position) => {
    const [below, above] = [cell.with(axis + 3, position), cell.with(axis, position)].map(surfaceArea);
    const splitOf = (leftCount: number, rightCount: number): Split => {
      const discount = leftCount === 0 || rightCount === 0 ? 1 - emptyBonus : 1;
      const cost = price(discount * (below * leftCount + above * rightCount));
      return { axis: axisNames[axis], position, cost, leftCount, rightCount };
    };
    const [left, right] = [bisectLeft(starts, position), boxes.length - bisectRight(ends, position)];
    // Boxes that lie in the plane go to the cheaper side.
    const lying = bisectRight(flats, position) - bisectLeft(flats, position);
    const [toLeft, toRight] = [splitOf(left + lying, right), splitOf(left, right + lying)];
    return toLeft.cost <= toRight.cost ? toLeft : toRight;
  });
}

/** The nodes from the root down to `node`. Where several nodes hold a nested tree, any will do. */
function pathTo(outline: Outline, node: number): number[] {
  const { parent } = outline.nodes;
  const path = [node];
  while (path[0] > 0) {
    const holds = (_: number, other: number): boolean =>
      outline.kindOf(other) !== "leaf" && outline.itemsOf(other).includes(path[0]);
    path.unshift(parent[path[0]] >= 0 ? parent[path[0]] : parent.findIndex(holds));
  }
  return path;
}

/** The same node in the finished tree, and the first triangle of an instance that it is in. */
async function findFinished(
  tree: Tree,
  given: number,
): Promise<{ outline: Outline; node: number; first: number }> {
  const own = await outlineOf(tree);
  parseOptions(z.object({ node: z.int().min(0).lt(own.nodes.count) }), { node: given }, "split");
  const path = pathTo(own, given);
  if (path[0] < 0) {
    throw new RaycostError(
      `Node ${given} lies below a pending node. Call tree.expand() first, which renumbers nodes.`,
    );
  }
  const outline = await outlineOf(await finished(tree));
  let [node, first] = [0, 0];
  for (let at = 1; at < path.length; at++) {
    first += outline.nodes.instances.get(node)?.firstTriangle ?? 0;
    node = outline.childrenOf(node)[own.childrenOf(path[at - 1]).indexOf(path[at])];
  }
  if (outline.kindOf(node) === "instance") {
    throw new RaycostError(
      `Node ${given} is an instance, which has nothing to split. Ask about a node of its tree.`,
    );
  }
  return { outline, node, first };
}

function distinctItems(outline: Outline, node: number): Uint32Array {
  return outline
    .itemsBelow(node)
    .toSorted()
    .filter((item, at, all) => item !== all[at - 1]);
}

export async function studySplits(tree: Tree, given: number, caller: string): Promise<SplitStudy> {
  requireTree(tree, caller);
  const { outline, node, first } = await findFinished(tree, given);
  const { builder, traversalCost = 1, intersectionCost = 1 } = tree.options;
  const bounds = outline.boundsOf(node);
  const holdsShapes = outline.kindOf(outline.end[node] - 1) === "shape leaf";
  const boxes = Array.from(distinctItems(outline, node), (item) => {
    if (holdsShapes) return outline.boundsOf(item);
    // Of the builders that let a triangle stick out of a node, only pbrt's does not clip it.
    const corners = outline.cornersOf(first + item);
    return builder === "kd" ? boxAround(corners) : clippedBox(corners, bounds);
  });
  const price: Price = (weight) => traversalCost + (intersectionCost * weight) / (surfaceArea(bounds) || 1);
  const splits = [0, 1, 2].flatMap((axis) =>
    tree.family === "kd" ? planeSplits(boxes, axis, outline, node, price) : objectSplits(boxes, axis, price),
  );

  const study: SplitStudy = {
    splits,
    bounds,
    count: boxes.length,
    leafCost: intersectionCost * boxes.length,
  };
  if (outline.kindOf(node) !== "interior" || outline.nodes.size[node] !== 2) return study;
  if (tree.family === "kd") {
    const { axis, split } = outline.nodes;
    study.built = splits.find((each) => each.axis === axisNames[axis[node]] && each.position === split[node]);
  } else {
    const [left, right] = outline
      .childrenOf(node)
      .map((child) => surfaceArea(outline.boundsOf(child)) * distinctItems(outline, child).length);
    study.built = { cost: price(left + right) };
  }
  return study;
}

/** The SAH cost of splitting a node at each position on each axis, with the costs that the tree was built with. */
export async function splitCosts(tree: Tree, node: number = 0): Promise<Table> {
  const { splits } = await studySplits(tree, node, "splitCosts");
  return arrowTable(
    columnsOf(splits, {
      axis: "text",
      position: "number",
      cost: "number",
      leftCount: "number",
      rightCount: "number",
    }),
  );
}
