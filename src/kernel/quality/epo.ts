/** End-point overlap (Aila, Karras and Laine 2013), over a copy of a tree that the host has laid out. */
import { BOX_BYTES, Box } from "../geometry/box";
import { clippedArea, triangleArea } from "../geometry/clip";
import { Corners } from "../geometry/triangle";
import { Vec } from "../geometry/vec";
import { Thread } from "../system/layout";
import { List } from "../system/list";
import { Team } from "../system/team";

/** A node of a depth-first list. Its box's spare lanes hold two integers. */
@unmanaged
class Listed extends Box {
  @inline static of(list: usize, index: i32): Listed {
    return changetype<Listed>(list + BOX_BYTES * usize(index));
  }
  /** The first node after its subtree. */
  @inline get end(): i32 {
    return i32x4.extract_lane(this.lo, 3);
  }
  /** The triangles of a leaf, or -1. */
  @inline get size(): i32 {
    return i32x4.extract_lane(this.hi, 3);
  }
  @inline touches(lo: v128, hi: v128): bool {
    return Vec.axes(v128.and(f32x4.le(this.lo, hi), f32x4.le(lo, this.hi))) === 7;
  }
  @inline contains(lo: v128, hi: v128): bool {
    return Vec.axes(v128.and(f32x4.le(this.lo, lo), f32x4.le(hi, this.hi))) === 7;
  }
}

/** Areas, summed over one chunk of triangles. */
@unmanaged
class Sums {
  whole: f64;
  inInteriors: f64;
  /** Each area is multiplied by the leaf's size. */
  inLeaves: f64;
}

/** As the host writes it. */
@unmanaged
class Job {
  nodes: usize;
  corners: usize;
  triangleCount: i32;
  /** For each triangle, where its list of `holders` starts. */
  firstHolder: List<i32>;
  /** The leaves that refer to a triangle, in order, and then one past every node. */
  holders: List<i32>;
  chunkSize: i32;
  sums: usize;
}

function addTriangle(job: Job, triangle: i32, sums: Sums): void {
  const corners = Corners.at(job.corners, triangle);
  const whole = triangleArea(corners);
  if (whole === 0) return;
  sums.whole += whole;
  const bounds = Box.at(Thread.temporary);
  corners.bound(bounds);
  const lo = bounds.lo;
  const hi = bounds.hi;

  const holders = job.holders;
  let holder = job.firstHolder.at(triangle);
  const end = Listed.of(job.nodes, 0).end;
  for (let index = 0; index < end; ) {
    const node = Listed.of(job.nodes, index);
    if (holders.at(holder) < node.end) {
      // The triangle is in this subtree, so it is no intruder here. It may be one further down.
      while (holders.at(holder) === index) holder++;
      index++;
      continue;
    }
    const area = !node.touches(lo, hi) ? 0 : node.contains(lo, hi) ? whole : clippedArea(corners, node);
    if (node.size < 0) sums.inInteriors += area;
    else sums.inLeaves += area * node.size;
    index = area > 0 ? index + 1 : node.end;
  }
}

function addChunk(context: usize, chunk: i32): void {
  const job = changetype<Job>(context);
  const sums = changetype<Sums>(Thread.temporary + BOX_BYTES);
  sums.whole = sums.inInteriors = sums.inLeaves = 0;
  const end = min(job.triangleCount, (chunk + 1) * job.chunkSize);
  for (let triangle = chunk * job.chunkSize; triangle < end; triangle++) {
    Team.check();
    addTriangle(job, triangle, sums);
  }
  memory.copy(job.sums + offsetof<Sums>() * chunk, changetype<usize>(sums), offsetof<Sums>());
}

/** Each chunk has sums of its own, so the total does not depend on which thread took which. */
export function sumOverlaps(job: usize, chunks: i32): void {
  Team.forEach(addChunk, job, chunks);
}
