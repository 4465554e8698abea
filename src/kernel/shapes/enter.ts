/** How a ray passes from a leaf into a nested tree. */
import { BvhWalk } from "../bvh/traverse";
import { Vec } from "../geometry/vec";
import { KdWalk } from "../kd/traverse";
import { Probe, ULP } from "../rays/probe";
import { Ray } from "../rays/ray";
import { settings } from "../settings";
import { Thread } from "../system/layout";
import { Shared } from "../system/team";
import { refineOnDemand } from "./refine";
import { Shape, ShapeKind, ShapeState } from "./shape";

/** `stack` is the part of the thread's stack that the enclosing trees do not use. */
export function enterShape(shape: Shape, ray: Ray, probe: Probe, stack: usize, anyHit: bool): void {
  if (settings.bruteForce ? shape.count === 0 : !ray.enters(shape, probe, true)) return;
  if (shape.kind === ShapeKind.Instance) {
    enterInstance(shape, ray, stack, anyHit);
    return;
  }
  while (Shared.at(shape.stateAddress).value !== ShapeState.Refined)
    ray.expansions += u32(refineOnDemand(shape));
  if (settings.isKd) KdWalk.general(shape, ray, probe, stack, anyHit);
  else BvhWalk.general(shape, ray, probe, stack, anyHit);
}

/**
 * Boxes are tested in the prototype's space, but triangles in the world's, where their vertices
 * have been rounded. So the boxes are padded by that rounding, as the prototype sees it.
 */
function enterInstance(instance: Shape, ray: Ray, stack: usize, anyHit: bool): void {
  const toObject = instance.toObject;
  const rounding = Vec.x(Vec.largest(instance.bounds.magnitude)) * ULP + f32.MIN_VALUE;
  const probe = changetype<Probe>(Thread.instanceProbe);
  const origin = toObject.apply(ray.intersector.origin, 1);
  const direction = toObject.apply(ray.intersector.direction, 0);
  if (Probe.canFollow(direction) && Vec.sum(f32x4.abs(origin)) < 1e37) {
    probe.aim(origin, direction, Vec.scale(toObject.gain, rounding + ray.padding));
  } else probe.aim(f32x4.splat(0), f32x4.splat(1), f32x4.splat(Infinity));
  ray.toWorld = instance.positions;
  ray.firstTriangle = instance.firstTriangle;
  enterShape(instance.piece(0), ray, probe, stack, anyHit);
  ray.toWorld = ray.firstTriangle = 0;
}
