/** Checks a file's arrays against the scene's shapes, so that the kernel can trust them. */
import { type Address, type Kernel, MAX_DEPTH } from "../runtime/kernel.js";
import { checkInterior, copyBox, integerAt, malformed } from "./arrays.js";
import { type FlatNodes, INTERIOR, type LazyParts, LEAF, PENDING } from "./assemble.js";
import { builders } from "./builders.js";
import type { StoredArrays } from "./file.js";
import type { ResolvedTreeOptions } from "./options.js";

/** A pending node is no deeper than this, and grows by no more, so the whole tree stays under `MAX_DEPTH`. */
const MAX_PENDING_LEVELS = MAX_DEPTH / 2 - 1;
const PIECE_BITS = 30;
/** The limit on coordinates is for the world. A prototype may be larger, and be scaled down. */
const ANY_FINITE = Number.MAX_VALUE;

/** Reads the arrays as the kernel will. Call it inside `runHere`, once the kernel has the scene. */
export function checkStored(
  kernel: Kernel,
  arrays: StoredArrays,
  options: ResolvedTreeOptions,
): FlatNodes & LazyParts {
  const check = new Check(arrays, options);
  const shapes = refinedShapes(kernel, arrays.refined);
  for (const shape of shapes) check.node(kernel.pieceCount(shape), 0);
  check.end();
  return { ...arrays, count: arrays.kind.length, bounds: check.bounds, shapes: Uint32Array.from(shapes) };
}

/** Meets the shapes in the order of `kernel/survey.ts`. */
function refinedShapes(kernel: Kernel, refined: Uint8Array): Address[] {
  const met = new Set<Address>();
  const shapes: Address[] = [];
  const visit = (shape: Address): void => {
    if (met.has(shape)) return;
    // The scene itself is always refined.
    const isRefined = integerAt(refined, "refined", met.size, met.size === 0 ? 1 : 0, 1);
    met.add(shape);
    if (!isRefined) return;
    shapes.push(shape);
    const inner = kernel.innerShapes(shape);
    for (let index = 0; inner && index < kernel.pieceCount(shape); index++) {
      visit(kernel.withoutInstance(kernel.shapeAt(inner, index)));
    }
  };
  visit(kernel.sceneShape());
  if (met.size < refined.length) throw malformed(`"refined" has more entries than the scene has shapes`);
  return shapes;
}

class Check {
  /** Six for every node, though a kd-tree's file has only those of roots. */
  readonly bounds: Float32Array;
  private readonly arrays: StoredArrays;
  private readonly options: ResolvedTreeOptions;
  private readonly family: "bvh" | "kd";
  private readonly read = { nodes: 0, boxes: 0, items: 0, cells: 0, events: 0 };
  /** For each piece, how many of its events the current cell has had. */
  private tallies = new Uint8Array();

  constructor(arrays: StoredArrays, options: ResolvedTreeOptions) {
    this.arrays = arrays;
    this.options = options;
    this.family = builders[options.builder].family;
    this.bounds = new Float32Array(6 * arrays.kind.length);
  }

  /** Checks the next node and all below it, in the tree of a shape with this many pieces. */
  node(pieces: number, depth: number): void {
    const { arrays, family, read } = this;
    const node = read.nodes++;
    const kind = arrays.kind[node];
    const size = integerAt(arrays.size, "size", node, family === "bvh" && pieces > 0 ? 1 : 0, 2 ** 28);
    if (depth >= MAX_DEPTH) throw malformed(`node ${node} is below level ${MAX_DEPTH}`);
    if (pieces === 0 && kind !== LEAF) throw malformed(`node ${node} holds nothing, and is no leaf`);
    if (family === "bvh" || depth === 0) copyBox(arrays.bounds, read.boxes++, this.bounds, node, ANY_FINITE);

    if (kind === INTERIOR) {
      const { arity = 2 } = this.options;
      if (size > arity) throw malformed(`node ${node} has more than ${arity} children`);
      checkInterior(arrays, node, size, family, ANY_FINITE);
      for (let child = 0; child < size; child++) this.node(pieces, depth + 1);
    } else if (kind === LEAF) this.items(pieces, size);
    else if (kind === PENDING && typeof this.options.lazyDepth === "number" && depth <= MAX_PENDING_LEVELS) {
      integerAt(arrays.size, "size", node, depth === 0 ? pieces : 0, pieces);
      if (family === "bvh") this.items(pieces, size);
      else this.cell(pieces, size, depth);
    } else throw malformed(`kind[${node}] is ${kind}, which this tree cannot have there`);
  }

  end(): void {
    const { nodes, boxes, items, cells, events } = this.read;
    const planes = this.family === "kd" ? nodes : 0;
    const perNode = { kind: nodes, size: nodes, axis: planes, split: planes };
    const needed = { ...perNode, bounds: 6 * boxes, items, cells, events, positions: events };
    for (const [name, count] of Object.entries(needed)) {
      const { length } = this.arrays[name as keyof typeof needed];
      if (length !== count) throw malformed(`"${name}" has ${length} entries, and the nodes need ${count}`);
    }
  }

  private items(pieces: number, count: number): void {
    for (let left = count; left > 0; left--)
      integerAt(this.arrays.items, "items", this.read.items++, 0, pieces - 1);
  }

  private cell(pieces: number, count: number, depth: number): void {
    const { cells, events } = this.arrays;
    const levels = integerAt(cells, "cells", this.read.cells++, 0, MAX_PENDING_LEVELS);
    integerAt(cells, "cells", this.read.cells++, 0, MAX_PENDING_LEVELS);
    const growth = cells[this.read.cells++];
    // It starts at 1 more than the budget, and only rounding raises it.
    if (!(growth >= 0 && growth <= 1.001 * (1 + (this.options.duplicationBudget ?? 0))))
      throw malformed(`a cell may grow ${growth} times over, which "duplicationBudget" does not allow`);
    if (depth === 0) return;

    if (this.tallies.length < pieces) this.tallies = new Uint8Array(pieces);
    const first = this.read.events;
    for (let axis = 0; axis < (levels === 0 ? 1 : 3); axis++) this.eventList(pieces, count, axis);
    for (let at = first; at < first + 2 * count; at++) this.tallies[events[at] % 2 ** PIECE_BITS] = 0;
  }

  /** A list is sorted, and each of the cell's pieces starts once in it and then ends once. */
  private eventList(pieces: number, count: number, axis: number): void {
    const { events, positions } = this.arrays;
    const first = this.read.events;
    let open = 0;
    for (let at = first; at < first + 2 * count; at++) {
      const piece = events[at] % 2 ** PIECE_BITS;
      const starts = (events[at] >>> PIECE_BITS) & 1;
      const sorted = Number.isFinite(positions[at]) && (at === first || positions[at] >= positions[at - 1]);
      if (!sorted || !(piece < pieces) || this.tallies[piece]++ !== 2 * axis + 1 - starts)
        throw malformed(`event ${at} is out of place`);
      open += starts ? 1 : -1;
    }
    if (open > 0) throw malformed(`a piece starts and never ends in the events from ${first}`);
    this.read.events += 2 * count;
  }
}
