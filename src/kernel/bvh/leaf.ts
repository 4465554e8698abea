import { TRIANGLE_BYTES, Triangle } from "../geometry/triangle";
import { settings } from "../settings";
import { Shape } from "../shapes/shape";
import { Arena } from "../system/store";
import { Child } from "./node";
import { Reference } from "./reference";

/** An item in a leaf of shapes: the piece's index, with the last item marked. */
@unmanaged
export class PieceLink {
  private word: u32;

  @inline get index(): u32 {
    return this.word >> 1;
  }
  @inline get isLast(): bool {
    return (this.word & 1) !== 0;
  }
  @inline get next(): PieceLink {
    return changetype<PieceLink>(changetype<usize>(this) + 4);
  }
  @inline set(index: u32, isLast: bool): void {
    this.word = (index << 1) | u32(isLast);
  }
}

/** A run of copies of triangles, so that testing them reads adjacent memory, or a run of links to shapes. */
export class Leaf {
  @inline static itemBytes(shape: Shape): usize {
    return shape.holdsShapes ? 4 : TRIANGLE_BYTES;
  }

  /** Room for `count` items. Returns the leaf's child word. */
  @inline static allocate(shape: Shape, count: i32): u32 {
    return Child.leaf(Arena.data(Leaf.itemBytes(shape) * count));
  }

  @inline static put(leaf: u32, shape: Shape, position: i32, piece: u32, isLast: bool): void {
    const items = Child.address(leaf);
    if (shape.holdsShapes) changetype<PieceLink>(items + 4 * position).set(piece, isLast);
    else Triangle.at(items, position).set(shape.cornersOf(piece), piece, isLast);
  }

  static of(shape: Shape, first: Reference, count: i32): u32 {
    const leaf = Leaf.allocate(shape, count);
    for (let index = 0; index < count; index++) {
      Leaf.put(leaf, shape, index, first.plus(index).index, index === count - 1);
    }
    return leaf;
  }

  @inline static piece(leaf: u32, shape: Shape, position: i32): u32 {
    const items = Child.address(leaf);
    return shape.holdsShapes
      ? changetype<PieceLink>(items + 4 * position).index
      : Triangle.at(items, position).index;
  }

  static size(leaf: u32, shape: Shape): i32 {
    const items = Child.address(leaf);
    let last = 0;
    if (shape.holdsShapes) while (!changetype<PieceLink>(items + 4 * last).isLast) last++;
    else while (!Triangle.at(items, last).isLast) last++;
    return last + 1;
  }

  /** The surface area heuristic's verdict. `childrenCost` sums area x references over the two children. */
  @inline static beatsSplit(count: i32, area: f32, childrenCost: f32): bool {
    const splitCost = settings.traversalCost * area + settings.intersectionCost * childrenCost;
    return count <= settings.maxLeafSize && !(splitCost < settings.intersectionCost * area * f32(count));
  }
}
