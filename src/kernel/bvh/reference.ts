import { BOX_BYTES, Box } from "../geometry/box";
import { INDEX_GUARD } from "../geometry/triangle";
import { Vec } from "../geometry/vec";
import { Shape } from "../shapes/shape";
import { Thread } from "../system/layout";
import { Heap } from "../system/store";
import { Team } from "../system/team";

/** A box around a piece of a shape, or around part of one. The piece's index rides in the spare lane. */
@unmanaged
export class Reference extends Box {
  @inline get index(): u32 {
    return load<u32>(changetype<usize>(this), 12) & (INDEX_GUARD - 1);
  }
  @inline assign(lo: v128, hi: v128, index: u32): void {
    this.set(i32x4.replace_lane(lo, 3, index | INDEX_GUARD), i32x4.replace_lane(hi, 3, 0));
  }
  @inline get next(): Reference {
    return this.plus(1);
  }
  @inline distanceTo(other: Reference): i32 {
    return i32((changetype<usize>(other) - changetype<usize>(this)) >> 5);
  }
  @inline plus(count: i32): Reference {
    return changetype<Reference>(changetype<usize>(this) + (usize(count) << 5));
  }
}

/** References that one task takes at a time, where all threads work on one list. */
export const CHUNK_REFERENCES = 1 << 15;

export const LIST_HEADER_BYTES: usize = 112;

/** A node that is not built yet: all that the step which builds it needs. Its references follow it. */
@unmanaged
export class ReferenceList {
  private lo: v128;
  private hi: v128;
  private centroidLo: v128;
  private centroidHi: v128;
  shape: Shape;
  count: i32;
  depth: i32;
  /** The references that spatial splits may still add below this node. */
  budget: i32;
  /** Whether `preload` has run on it, or on a list that it came from. */
  preloaded: bool;
  /** Where a splitter leaves its two halves. */
  left: ReferenceList;
  right: ReferenceList;

  @inline static at(address: usize): ReferenceList {
    return changetype<ReferenceList>(address);
  }

  /** A list with room for `count` references. */
  static blank(shape: Shape, count: i32, depth: i32): ReferenceList {
    // The header takes less than four references would.
    const list = ReferenceList.at(Heap.array(count + 4, u32(BOX_BYTES)));
    list.shape = shape;
    list.count = count;
    list.depth = depth;
    list.budget = 0;
    list.preloaded = shape.holdsShapes;
    return list;
  }

  /** A reference to each piece of a shape. A flattened scene learns its bounds here. */
  static of(shape: Shape): ReferenceList {
    const list = ReferenceList.blank(shape, shape.count, 0);
    const chunks = list.chunkCount;
    list.left = ReferenceList.at(Heap.array(chunks, 2 * u32(BOX_BYTES)));
    Team.forEach(referToChunk, list.address, chunks);
    list.bounds.clear();
    list.centroids.clear();
    for (let chunk = 0; chunk < chunks; chunk++) {
      list.bounds.grow(list.chunkSummary(chunk).bounds);
      list.centroids.grow(list.chunkSummary(chunk).centroids);
    }
    list.left.free();
    shape.bounds.grow(list.bounds);
    return list;
  }

  /** An empty list, one level down, with room for `count` references. */
  @inline child(count: i32): ReferenceList {
    const list = ReferenceList.at(Heap.allocate(LIST_HEADER_BYTES + (usize(count) << 5)));
    list.shape = this.shape;
    list.count = count;
    list.depth = this.depth + 1;
    list.budget = 0;
    list.preloaded = this.preloaded;
    return list;
  }

  @inline get address(): usize {
    return changetype<usize>(this);
  }
  @inline get bounds(): Box {
    return Box.at(this.address);
  }
  /** The box around the references' centroids. */
  @inline get centroids(): Box {
    return Box.at(this.address + BOX_BYTES);
  }
  @inline get first(): Reference {
    return changetype<Reference>(this.address + LIST_HEADER_BYTES);
  }
  @inline get end(): Reference {
    return this.first.plus(this.count);
  }
  @inline at(index: i32): Reference {
    return this.first.plus(index);
  }
  @inline get chunkCount(): i32 {
    return (this.count + CHUNK_REFERENCES - 1) / CHUNK_REFERENCES;
  }
  @inline chunkStart(chunk: i32): i32 {
    return min(chunk * CHUNK_REFERENCES, this.count);
  }
  /** While `of` runs: just the two boxes of a list, for one chunk. */
  @inline chunkSummary(chunk: i32): ReferenceList {
    return ReferenceList.at(this.left.address + 2 * BOX_BYTES * chunk);
  }
  @inline free(): void {
    Heap.free(this.address);
  }

  /** Reads the triangles into the cache. Here the misses overlap, and in one leaf after another they would not. */
  preload(): void {
    const shape = this.shape;
    const end = this.end;
    let bits = 0;
    for (let reference = this.first; reference !== end; reference = reference.next) {
      bits ^= shape.cornersOf(reference.index).touch();
    }
    store<i32>(Thread.temporary, bits);
    this.preloaded = true;
  }

  /** Sets both boxes from the references. */
  @inline measure(): void {
    this.measureRange(this.first, this.end);
  }

  measureRange(first: Reference, end: Reference): void {
    let lo = Box.emptyLo;
    let hi = Box.emptyHi;
    let centroidLo = lo;
    let centroidHi = hi;
    for (let reference = first; reference !== end; reference = reference.next) {
      lo = Vec.min(lo, reference.lo);
      hi = Vec.max(hi, reference.hi);
      centroidLo = Vec.min(centroidLo, reference.centroid);
      centroidHi = Vec.max(centroidHi, reference.centroid);
    }
    this.bounds.set(lo, hi);
    this.centroids.set(centroidLo, centroidHi);
  }
}

function referToChunk(address: usize, chunk: i32): void {
  const list = ReferenceList.at(address);
  const shape = list.shape;
  const start = list.chunkStart(chunk);
  const end = list.chunkStart(chunk + 1);
  for (let index = start; index < end; index++) {
    const reference = list.at(index);
    shape.boundPiece(index, reference);
    reference.assign(reference.lo, reference.hi, index);
  }
  list.chunkSummary(chunk).measureRange(list.at(start), list.at(end));
}
