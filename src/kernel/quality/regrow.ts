/** Grows a fresh lazy tree as far as a saved one had grown. It meets nodes in the order of `survey.ts`. */
import { Child, Interior } from "../bvh/node";
import { growBvh } from "../bvh/top-down";
import { growKd } from "../kd/build";
import { KdNode } from "../kd/node";
import { settings } from "../settings";
import { refine } from "../shapes/refine";
import { Shape, ShapeKind, ShapeState } from "../shapes/shape";
import { Kind } from "../survey";
import { Heap } from "../system/store";
import { Team } from "../system/team";

/** The kinds of the saved nodes, a byte each. */
let next: usize = 0;
let end: usize = 0;

/** Whether the next saved node had grown out of this kind. */
function outgrew(kind: Kind): bool {
  return next < end && i32(load<u8>(next)) !== kind;
}

function regrowBvh(slot: usize): void {
  Team.check();
  if (Child.isPending(load<u32>(slot)) && outgrew(Kind.Pending)) growBvh(slot, 1);
  next++;
  const node = load<u32>(slot);
  if (!Child.isInterior(node)) return;
  for (let child = 0; child < Interior.count(node, settings.arity); child++) {
    regrowBvh(Interior.slot(node, child, settings.arity));
  }
}

function regrowKd(slot: usize): void {
  if (!KdNode.isInterior(KdNode.read(slot)) && outgrew(Kind.Pending)) growKd(slot, 1);
  next++;
  const node = KdNode.read(slot);
  if (!KdNode.isInterior(node)) return;
  regrowKd(KdNode.below(node));
  regrowKd(KdNode.above(node));
}

function regrowShape(shape: Shape, stamp: i32): void {
  if (shape.surveyed === stamp) return;
  shape.surveyed = stamp;
  if (shape.state !== ShapeState.Refined && outgrew(Kind.Unrefined)) refine(shape);

  if (shape.state !== ShapeState.Refined || shape.kind === ShapeKind.Instance || shape.count === 0) next++;
  else if (settings.isKd) regrowKd(shape.rootSlot);
  else regrowBvh(shape.rootSlot);

  if (shape.state !== ShapeState.Refined) return;
  for (let index = 0; shape.pieces && index < shape.count; index++) regrowShape(shape.piece(index), stamp);
}

/** For one thread, on which all that a step spawns has ended when it returns. */
export function regrowScene(kinds: usize, count: i32): void {
  next = kinds;
  end = kinds + count;
  regrowShape(Shape.scene, Shape.scene.surveyed + 1);
  Heap.free(kinds);
}
