/** Divides a node's references by their centroids: bins them, picks a plane, and deals them to two lists. */
import { Box } from "../geometry/box";
import { Vec } from "../geometry/vec";
import { settings } from "../settings";
import { Thread } from "../system/layout";
import { Heap } from "../system/store";
import { Team } from "../system/team";
import { BIN_BYTES, BINS_BYTES, Bins } from "./bins";
import { CHUNK_REFERENCES, Reference, ReferenceList } from "./reference";

/** A run of a list's references, and where its two kinds go. A large list has one for each chunk. */
@unmanaged
class Deal {
  private leftLo: v128;
  private leftHi: v128;
  private rightLo: v128;
  private rightHi: v128;
  first: Reference;
  end: Reference;
  left: Reference;
  right: Reference;
  choice: Bins;

  @inline static ofChunk(deals: usize, chunk: i32): Deal {
    return changetype<Deal>(deals + (128 + BINS_BYTES) * chunk);
  }
  @inline get leftCentroids(): Box {
    return Box.at(changetype<usize>(this));
  }
  @inline get rightCentroids(): Box {
    return Box.at(changetype<usize>(this) + 32);
  }
  /** The bins of this chunk alone. */
  @inline get bins(): Bins {
    return Bins.at(changetype<usize>(this) + 128);
  }
}

/** Keeps the references' order, and has no branch to mispredict. All ones is a NaN, which loses. */
function deal(
  bins: Bins,
  first: Reference,
  end: Reference,
  left: Reference,
  right: Reference,
  leftCentroids: Box,
  rightCentroids: Box,
): void {
  const origin = Vec.spread(bins.origin, bins.axis);
  const scale = Vec.spread(bins.scale, bins.axis);
  const selector = Vec.selector(bins.axis);
  const plane = i32x4.splat(bins.plane * i32(BIN_BYTES));
  let leftLo = Box.emptyLo;
  let leftHi = Box.emptyHi;
  let rightLo = leftLo;
  let rightHi = leftHi;
  let reference = first;
  do {
    const lo = reference.lo;
    const hi = reference.hi;
    const centroid = f32x4.add(lo, hi);
    const goesLeft = i32x4.gt_s(plane, Bins.offsets(v128.swizzle(centroid, selector), origin, scale));
    const ifRight = v128.or(centroid, goesLeft);
    const ifLeft = v128.or(centroid, v128.not(goesLeft));
    leftLo = Vec.min(leftLo, ifLeft);
    leftHi = Vec.max(leftHi, ifLeft);
    rightLo = Vec.min(rightLo, ifRight);
    rightHi = Vec.max(rightHi, ifRight);

    const step = i32x4.extract_lane(goesLeft, 0) & 1;
    select<Reference>(left, right, step).set(lo, hi);
    left = left.plus(step);
    right = right.next.plus(-step);
    reference = reference.next;
  } while (reference !== end);
  leftCentroids.set(leftLo, leftHi);
  rightCentroids.set(rightLo, rightHi);
}

function binChunk(deals: usize, chunk: i32): void {
  const part = Deal.ofChunk(deals, chunk);
  part.bins.addByCentroid(part.first, part.end);
}

function dealChunk(deals: usize, chunk: i32): void {
  const part = Deal.ofChunk(deals, chunk);
  deal(part.choice, part.first, part.end, part.left, part.right, part.leftCentroids, part.rightCentroids);
}

/** The best object split of one list. It lives in the thread's scratch until the next is sought. */
@unmanaged
export class ObjectSplit {
  /** One for each chunk, or zero for a list that one thread takes whole. */
  private deals: usize;

  @inline get bins(): Bins {
    return Bins.at(changetype<usize>(this) + 64);
  }

  static find(list: ReferenceList): ObjectSplit {
    const split = changetype<ObjectSplit>(Thread.objectBins);
    const bins = split.bins;
    // A small node gains little from many bins, and most nodes are small.
    bins.reset(list.centroids, min(settings.bins, 4 + (list.count >> 3)));
    split.deals = 0;
    if (list.count < 4 * CHUNK_REFERENCES) bins.addByCentroid(list.first, list.end);
    else split.binInChunks(list);
    bins.choosePlane(list, false);
    if (settings.customCost) bins.askHost(list);
    return split;
  }

  private binInChunks(list: ReferenceList): void {
    this.deals = Heap.array(list.chunkCount, 128 + u32(BINS_BYTES));
    for (let chunk = 0; chunk < list.chunkCount; chunk++) {
      const part = Deal.ofChunk(this.deals, chunk);
      part.first = list.at(list.chunkStart(chunk));
      part.end = list.at(list.chunkStart(chunk + 1));
      part.bins.reset(list.centroids, this.bins.count);
    }
    Team.forEach(binChunk, this.deals, list.chunkCount);
    for (let chunk = 0; chunk < list.chunkCount; chunk++)
      this.bins.merge(Deal.ofChunk(this.deals, chunk).bins);
  }

  /** Call this or `discard`, once. */
  apply(list: ReferenceList): void {
    const bins = this.bins;
    const bounds = Box.at(Thread.temporary);
    const left = list.child(bins.gather(0, bins.plane, bounds));
    left.bounds.copy(bounds);
    const right = list.child(list.count - left.count);
    bins.gather(bins.plane, bins.count, right.bounds);
    list.left = left;
    list.right = right;
    if (this.deals) this.dealInChunks(list);
    else deal(bins, list.first, list.end, left.first, right.first, left.centroids, right.centroids);
  }

  @inline discard(): void {
    if (this.deals) Heap.free(this.deals);
  }

  /** Each chunk's own bins say how many of its references go left, and so where the next chunk's go. */
  private dealInChunks(list: ReferenceList): void {
    let leftCount = 0;
    for (let chunk = 0; chunk < list.chunkCount; chunk++) {
      const part = Deal.ofChunk(this.deals, chunk);
      part.choice = this.bins;
      part.left = list.left.at(leftCount);
      part.right = list.right.at(list.chunkStart(chunk) - leftCount);
      part.bins.axis = this.bins.axis;
      leftCount += part.bins.gather(0, this.bins.plane, part.leftCentroids);
    }
    Team.forEach(dealChunk, this.deals, list.chunkCount);
    list.left.centroids.clear();
    list.right.centroids.clear();
    for (let chunk = 0; chunk < list.chunkCount; chunk++) {
      list.left.centroids.grow(Deal.ofChunk(this.deals, chunk).leftCentroids);
      list.right.centroids.grow(Deal.ofChunk(this.deals, chunk).rightCentroids);
    }
    this.discard();
  }
}
