/** What follows every builder: reinsertion if it is asked for, then widening. */
import { settings } from "../settings";
import { Shape } from "../shapes/shape";
import { Team } from "../system/team";
import { optimize } from "./optimize";
import { widen } from "./widen";

/** Whether the binary nodes that a builder makes will be replaced. */
export function nodesAreTemporary(): bool {
  return settings.arity > 2 || settings.optimize;
}

export function finishBvh(shape: Shape): void {
  if (settings.optimize) optimize(shape);
  if (settings.arity === 2) return;
  widen(shape.rootSlot, 0);
  Team.finish();
}

/** Ends a build whose tasks the host has run. */
export function finishScene(): void {
  if (!settings.isKd && Shape.scene.count > 0) finishBvh(Shape.scene);
}
