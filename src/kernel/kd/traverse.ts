/** The one kd-tree traversal. The compiler makes a copy of it for each kind of query. */
import { Vec } from "../geometry/vec";
import { Probe } from "../rays/probe";
import { Ray, Step } from "../rays/ray";
import { settings } from "../settings";
import { enterShape } from "../shapes/enter";
import { Shape } from "../shapes/shape";
import { Thread } from "../system/layout";
import { expandKdNode } from "./build";
import { KD_NODE_BYTES, KdNode } from "./node";

/** A far child that waits its turn, and the part of the ray that is in it. */
@unmanaged
class Postponed {
  slot: usize;
  entry: f32;
  exit: f32;

  @inline plus(count: i32): Postponed {
    return changetype<Postponed>(changetype<usize>(this) + count * offsetof<Postponed>());
  }
}

export class KdWalk {
  /** For a tree of triangles with no mailbox, and nobody watching. */
  static plain(shape: Shape, ray: Ray, probe: Probe, anyHit: bool): void {
    if (anyHit) KdWalk.run(shape, ray, probe, Thread.stack, true, false);
    else KdWalk.run(shape, ray, probe, Thread.stack, false, false);
  }

  static general(shape: Shape, ray: Ray, probe: Probe, stack: usize, anyHit: bool): void {
    KdWalk.run(shape, ray, probe, stack, anyHit, true);
  }

  /** The two sides of a plane get intervals that overlap a little, so no hit is lost between them. */
  @inline static run(shape: Shape, ray: Ray, probe: Probe, stack: usize, anyHit: bool, general: bool): void {
    const visit = general ? ray.mailbox.startVisit() : 0;
    const bottom = changetype<Postponed>(stack);
    let top = bottom;
    let slot = shape.rootSlot;
    let entry = probe.entry(shape.bounds, ray.start);
    let exit = probe.exit(shape.bounds, ray.end);
    while (true) {
      const node = KdNode.read(slot);
      if (KdNode.isInterior(node)) {
        const axis = KdNode.axis(node);
        const plane = v128.load32_splat(slot);
        const entersFar = probe.near(plane, axis);
        const leavesNear = probe.far(plane, axis);
        ray.planeTests++;
        ray.report(Step.Plane, slot, Vec.x(entersFar), general);

        slot = KdNode.below(node) + probe.backwardOffset(axis, KD_NODE_BYTES);
        if (Vec.x(entersFar) > Vec.x(exit)) continue;
        if (Vec.x(leavesNear) < Vec.x(entry)) {
          slot ^= KD_NODE_BYTES;
          continue;
        }
        top.slot = slot ^ KD_NODE_BYTES;
        top.entry = Vec.x(Vec.max(entry, entersFar));
        top.exit = Vec.x(exit);
        top = top.plus(1);
        exit = Vec.min(exit, leavesNear);
        continue;
      }
      if (KdNode.isPending(node)) {
        ray.expansions += u32(expandKdNode(slot, node));
        continue;
      }

      ray.enterLeaf(slot, general);
      for (let position = 0; position < KdNode.count(node); position++) {
        const piece = KdNode.piece(node, position);
        // A nested tree is searched along the whole ray, so once is always enough.
        if (general && (settings.mailbox || shape.holdsShapes) && !ray.mailbox.admit(visit, piece)) continue;
        if (general && shape.holdsShapes)
          enterShape(shape.piece(piece), ray, probe, changetype<usize>(top), anyHit);
        else ray.test(shape.triangle(piece), shape, general);
        if (anyHit && ray.hasHit) return;
      }
      ray.leaveLeaf();

      // A ray that runs along a plane is on both sides of it, so the stack is not always in order.
      do {
        if (top === bottom) return;
        top = top.plus(-1);
      } while (top.entry > Vec.x(ray.end));
      slot = top.slot;
      entry = f32x4.splat(top.entry);
      exit = f32x4.splat(top.exit);
    }
  }
}
