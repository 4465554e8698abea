/** A tree's nodes, with what it takes to move among them and to read their triangles. */
import { boxOf, itemsOf, kindOf, subtreeEnds } from "../quality/walk.js";
import { locate, meshTriangle, toMesh } from "../scene/flatten.js";
import { once } from "../runtime/once.js";
import { buildTree } from "../tree/build.js";
import type { NodeKind, TreeNodes } from "../tree/nodes.js";
import type { Tree } from "../tree/tree.js";

export class Outline {
  /** The subtree of node n is the nodes from n up to `end[n]`, not counting nested trees. */
  readonly end: Int32Array;
  /** A hash table from keys to nodes, with -1 in its free places. A Map is several times as slow. */
  private readonly byKey: Int32Array;
  private readonly shift: number;
  private readonly meshOf = once(toMesh);

  constructor(
    readonly tree: Tree,
    readonly nodes: TreeNodes,
  ) {
    const { count, key } = nodes;
    this.end = subtreeEnds(nodes);
    this.shift = Math.clz32(count) - 1;
    this.byKey = new Int32Array(2 ** (32 - this.shift)).fill(-1);
    for (let node = 0; node < count; node++) this.byKey[this.placeOf(key[node])] = node;
  }

  /** The node that a step of the traversal names. */
  nodeOf(key: number): number {
    return this.byKey[this.placeOf(key >>> 0)];
  }

  kindOf(node: number): NodeKind {
    return kindOf(this.nodes, node);
  }

  /** A leaf's triangles, or the roots of the trees that are nested in a node. */
  itemsOf(node: number): Uint32Array {
    return itemsOf(this.nodes, node);
  }

  /** The items of a node and of all its descendants. */
  itemsBelow(node: number): Uint32Array {
    return this.nodes.items.subarray(this.nodes.firstItem[node], this.nodes.firstItem[this.end[node]]);
  }

  /** Where a ray can go from a node: to its children, or to the roots of the trees nested in it. */
  childrenOf(node: number): number[] {
    if (this.kindOf(node) === "leaf") return [];
    const children = Array.from(this.itemsOf(node));
    for (let child = node + 1; child < this.end[node]; child = this.end[child]) children.push(child);
    return children;
  }

  boundsOf(node: number): Float32Array {
    return boxOf(this.nodes, node);
  }

  /** A triangle of the scene, in the space of the boxes that hold it: within an instance, its prototype's. */
  cornersOf(triangle: number): Float32Array {
    const { scene, options } = this.tree;
    if (!options.lazyRefinement) return scene.triangle(triangle);
    const { geometry, offset } = locate(scene.placements, triangle);
    return meshTriangle(this.meshOf(geometry), offset);
  }

  private placeOf(key: number): number {
    const { byKey, nodes } = this;
    let place = Math.imul(key, 0x9e3779b1) >>> this.shift;
    while (byKey[place] >= 0 && nodes.key[byKey[place]] !== key) place = (place + 1) & (byKey.length - 1);
    return place;
  }
}

const outlines = new WeakMap<Tree, Outline>();
const finishedCopies = new WeakMap<Tree, Tree>();

/** What is built of a tree so far. */
export async function outlineOf(tree: Tree): Promise<Outline> {
  const isFinal = !tree.mayGrow;
  const outline = outlines.get(tree) ?? new Outline(tree, await tree.nodes());
  if (isFinal) outlines.set(tree, outline);
  return outline;
}

/**
 * The tree itself or, if it is lazy, a copy with nothing pending. Rays make the same tests in both, but
 * only the copy knows which triangles lie below every node. Asking about a lazy tree thus never grows it.
 */
export async function finished(tree: Tree): Promise<Tree> {
  if (!tree.mayGrow) return tree;
  const { scene, options } = tree;
  const eager = options.lazyDepth === undefined ? options : { ...options, lazyDepth: "all" as const };
  const copy = finishedCopies.get(tree) ?? (await buildTree(scene, eager));
  await copy.expand();
  finishedCopies.set(tree, copy);
  return copy;
}
