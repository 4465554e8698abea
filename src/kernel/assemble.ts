/** Stores trees that the host gives as arrays, in depth-first order. The host has checked them. */
import { finishBvh, nodesAreTemporary } from "./bvh/finish";
import { Leaf } from "./bvh/leaf";
import { BinaryNode, Child, Interior } from "./bvh/node";
import { ReferenceList } from "./bvh/reference";
import { Box } from "./geometry/box";
import { Vec } from "./geometry/vec";
import { storeTriangles } from "./kd/build";
import { Cell } from "./kd/cell";
import { KD_NODE_BYTES, KdNode } from "./kd/node";
import { settings } from "./settings";
import { refineWith } from "./shapes/refine";
import { Shape } from "./shapes/shape";
import { Kind } from "./survey";
import { Keys } from "./system/keys";
import { Heap } from "./system/store";
import { Team } from "./system/team";

/** One node, as the host writes it. */
@unmanaged
class Given extends Box {
  kind: Kind;
  /** Its children, or its references. */
  size: i32;
  axis: i32;
  plane: f32;
}

/** An array of the host's, which is read once from start to end. */
@unmanaged
class Stream {
  private start: usize;
  private next: usize;

  @inline take(bytes: usize): usize {
    this.next += bytes;
    return this.next - bytes;
  }
  @inline integer(): u32 {
    return load<u32>(this.take(4));
  }
  @inline float(): f32 {
    return load<f32>(this.take(4));
  }
  @inline free(): void {
    Heap.free(this.start);
  }
}

/** In the order of `streamNames` in the host. */
enum Input {
  Shapes,
  Nodes,
  Items,
  Cells,
  Events,
  Positions,
  Count,
}

let streams: usize = 0;
let isDraft: bool = false;

function stream(input: Input): Stream {
  return changetype<Stream>(streams + offsetof<Stream>() * input);
}

function takeNode(): Given {
  Team.check();
  return changetype<Given>(stream(Input.Nodes).take(offsetof<Given>()));
}

function pendingList(shape: Shape, count: i32, depth: i32): ReferenceList {
  const list = ReferenceList.blank(shape, count, depth);
  for (let position = 0; position < count; position++) {
    const piece = stream(Input.Items).integer();
    const reference = list.at(position);
    shape.boundPiece(piece, reference);
    reference.assign(reference.lo, reference.hi, piece);
  }
  list.measure();
  return list;
}

/** Writes the node to `slot`, and returns the number of references below it. */
function assembleBvh(shape: Shape, given: Given, slot: usize, depth: i32): i32 {
  if (given.kind === Kind.Pending) {
    store<u32>(slot, Child.pending(pendingList(shape, given.size, depth).address));
    return given.size;
  }
  if (given.kind === Kind.Leaf) {
    const leaf = Leaf.allocate(shape, given.size);
    for (let position = 0; position < given.size; position++) {
      Leaf.put(leaf, shape, position, stream(Input.Items).integer(), position === given.size - 1);
    }
    store<u32>(slot, leaf);
    return given.size;
  }

  const arity = isDraft ? 2 : settings.arity;
  const node = isDraft ? BinaryNode.create(nodesAreTemporary()).word : Interior.create(given.size, arity);
  let references = 0;
  for (let index = 0; index < given.size; index++) {
    const child = takeNode();
    Interior.setBounds(node, index, child, arity);
    const count = assembleBvh(shape, child, Interior.slot(node, index, arity), depth + 1);
    if (arity === 2 && index === 0) BinaryNode.of(node).leftCount = count;
    if (arity === 2 && index === 1) BinaryNode.of(node).rightCount = count;
    references += count;
  }
  store<u32>(slot, node);
  return references;
}

function pendingCell(shape: Shape, count: i32, depth: i32, lo: v128, hi: v128): Cell {
  const cell = Cell.blank(shape, count, depth);
  cell.bounds.set(lo, hi);
  cell.levels = i32(stream(Input.Cells).float());
  cell.badSplits = i32(stream(Input.Cells).float());
  cell.growth = stream(Input.Cells).float();
  for (let axis = 0; axis < cell.savedLists(cell.levels); axis++) {
    for (let index = 0; index < 2 * count; index++) {
      cell.events(axis).put(index, Keys.of(stream(Input.Positions).float(), stream(Input.Events).integer()));
    }
  }
  return cell;
}

function assembleKd(shape: Shape, given: Given, depth: i32, lo: v128, hi: v128): u64 {
  if (given.kind === Kind.Pending) {
    return KdNode.pending(given.size, pendingCell(shape, given.size, depth, lo, hi).address);
  }
  if (given.kind === Kind.Leaf) {
    let leaf = KdNode.leaf(given.size);
    for (let position = 0; position < given.size; position++) {
      leaf = KdNode.withPiece(leaf, position, stream(Input.Items).integer());
    }
    return leaf;
  }
  const children = KdNode.allocateChildren();
  const belowHi = Vec.replace(hi, given.axis, f32x4.splat(given.plane));
  const aboveLo = Vec.replace(lo, given.axis, f32x4.splat(given.plane));
  store<u64>(children, assembleKd(shape, takeNode(), depth + 1, lo, belowHi));
  store<u64>(children + KD_NODE_BYTES, assembleKd(shape, takeNode(), depth + 1, aboveLo, hi));
  return KdNode.interior(given.axis, given.plane, children);
}

/** Stands in for a builder. */
function assembleShape(shape: Shape): void {
  const root = takeNode();
  shape.bounds.copy(root);
  if (settings.isKd) {
    storeTriangles(shape);
    store<u64>(shape.rootSlot, assembleKd(shape, root, 0, shape.bounds.lo, shape.bounds.hi));
  } else assembleBvh(shape, root, shape.rootSlot, 0);
  if (isDraft) finishBvh(shape);
}

/** Refines each given shape, with the next tree. A `draft` is a binary BVH, to be finished as a builder's would be. */
export function assembleScene(inputs: usize, shapes: i32, draft: bool): void {
  streams = inputs;
  isDraft = draft;
  for (let index = 0; index < shapes; index++) {
    const shape = changetype<Shape>(usize(stream(Input.Shapes).integer()));
    if (shape.count === 0) takeNode();
    refineWith(shape, assembleShape);
  }
  for (let input = 0; input < Input.Count; input++) stream(input).free();
  Heap.free(inputs);
}
