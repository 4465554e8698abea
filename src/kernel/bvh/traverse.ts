/** The one BVH traversal. The compiler makes a copy of it for each arity and each kind of query. */
import { Triangle } from "../geometry/triangle";
import { Vec } from "../geometry/vec";
import { Probe } from "../rays/probe";
import { Ray, Step } from "../rays/ray";
import { settings } from "../settings";
import { enterShape } from "../shapes/enter";
import { Shape } from "../shapes/shape";
import { Thread } from "../system/layout";
import { PieceLink } from "./leaf";
import { Child, Interior } from "./node";
import { expandBvhNode } from "./top-down";

/**
 * A child that the ray enters, as one integer: the distance above the slot. So entries order by
 * distance, and then by the order of the children. A slot stays true when its node is expanded.
 */
class Entry {
  @inline static of(node: u32, child: i32, ray: Ray, arity: i32): i64 {
    const distance = i64(load<i32>(ray.entryDistances + (usize(child) << 2)));
    return (distance << 32) | i64(Interior.slot(node, child, arity));
  }
  @inline static slotAt(address: usize): usize {
    return load<u32>(address);
  }
  @inline static distanceAt(address: usize): f32 {
    return load<f32>(address, 4);
  }
}

export class BvhWalk {
  /** For a tree of triangles, with nobody watching. */
  @inline static plain(shape: Shape, ray: Ray, probe: Probe, anyHit: bool): void {
    if (anyHit) {
      if (settings.arity === 2) any2(shape, ray, probe);
      else if (settings.arity === 4) any4(shape, ray, probe);
      else any8(shape, ray, probe);
    } else if (settings.arity === 2) closest2(shape, ray, probe);
    else if (settings.arity === 4) closest4(shape, ray, probe);
    else closest8(shape, ray, probe);
  }

  static general(shape: Shape, ray: Ray, probe: Probe, stack: usize, anyHit: bool): void {
    if (settings.arity === 2) BvhWalk.run(shape, ray, probe, stack, 2, anyHit, true);
    else BvhWalk.run(shape, ray, probe, stack, 8, anyHit, true);
  }

  /** Visits children nearest first, and skips those that start beyond the best hit so far. */
  @inline static run(
    shape: Shape,
    ray: Ray,
    probe: Probe,
    stack: usize,
    arity: i32,
    anyHit: bool,
    general: bool,
  ): void {
    if (arity === 2) probe.aimAtPairs();
    let slot = shape.rootSlot;
    let top = stack;
    while (true) {
      const node = load<u32>(slot);
      if (Child.isInterior(node)) {
        let entered = Interior.intersect(node, ray, probe, arity);
        ray.visit(Interior.count(node, arity));
        if (general && ray.observed) reportChildren(slot, entered, ray, arity);
        if (entered) {
          const first = ctz(entered);
          slot = Interior.slot(node, first, arity);
          entered &= entered - 1;
          if (!entered) {
            slot = Interior.predicted(node, slot, arity);
            continue;
          }

          // Keep the nearest child in hand, and sort the others onto the stack.
          let nearest = Entry.of(node, first, ray, arity);
          const bottom = top;
          do {
            const other = Entry.of(node, ctz(entered), ray, arity);
            let farther = max(nearest, other);
            nearest = min(nearest, other);
            for (let place = bottom; arity > 2 && place < top; place += 8) {
              const stacked = load<i64>(place);
              store<i64>(place, max(stacked, farther));
              farther = min(stacked, farther);
            }
            store<i64>(top, farther);
            top += 8;
            entered &= entered - 1;
          } while (arity > 2 && entered);
          slot = Interior.predicted(node, u32(nearest), arity);
          continue;
        }
      } else if (Child.isPending(node)) {
        ray.expansions += u32(expandBvhNode(slot, node));
        continue;
      } else {
        ray.enterLeaf(slot, general);
        if (general && shape.holdsShapes) enterPieces(Child.address(node), shape, ray, probe, top, anyHit);
        else BvhWalk.testTriangles(Child.address(node), shape, ray, anyHit, general);
        if (anyHit && ray.hasHit) return;
      }

      do {
        if (top === stack) return;
        top -= 8;
      } while (Entry.distanceAt(top) > Vec.x(ray.end));
      slot = Entry.slotAt(top);
    }
  }

  @inline static testTriangles(items: usize, shape: Shape, ray: Ray, anyHit: bool, general: bool): void {
    for (let triangle = changetype<Triangle>(items); ; triangle = triangle.next) {
      if (ray.test(triangle, shape, general) && anyHit) return;
      if (triangle.isLast) break;
    }
    ray.leaveLeaf();
  }
}

function enterPieces(items: usize, shape: Shape, ray: Ray, probe: Probe, stack: usize, anyHit: bool): void {
  for (let link = changetype<PieceLink>(items); ; link = link.next) {
    enterShape(shape.piece(link.index), ray, probe, stack, anyHit);
    if (link.isLast || (anyHit && ray.hasHit)) return;
  }
}

function reportChildren(slot: usize, entered: i32, ray: Ray, arity: i32): void {
  const node = load<u32>(slot);
  ray.report(Step.Interior, slot, NaN, true);
  for (let child = 0; child < Interior.count(node, arity); child++) {
    const distance = (entered >> child) & 1 ? load<f32>(ray.entryDistances + 4 * child) : f32(NaN);
    ray.report(Step.Box, Interior.slot(node, child, arity), distance, true);
  }
}

function closest2(shape: Shape, ray: Ray, probe: Probe): void {
  BvhWalk.run(shape, ray, probe, Thread.stack, 2, false, false);
}
function closest4(shape: Shape, ray: Ray, probe: Probe): void {
  BvhWalk.run(shape, ray, probe, Thread.stack, 4, false, false);
}
function closest8(shape: Shape, ray: Ray, probe: Probe): void {
  BvhWalk.run(shape, ray, probe, Thread.stack, 8, false, false);
}
function any2(shape: Shape, ray: Ray, probe: Probe): void {
  BvhWalk.run(shape, ray, probe, Thread.stack, 2, true, false);
}
function any4(shape: Shape, ray: Ray, probe: Probe): void {
  BvhWalk.run(shape, ray, probe, Thread.stack, 4, true, false);
}
function any8(shape: Shape, ray: Ray, probe: Probe): void {
  BvhWalk.run(shape, ray, probe, Thread.stack, 8, true, false);
}
