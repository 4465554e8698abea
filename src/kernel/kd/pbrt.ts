/** pbrt's rules for a kd-tree: unclipped boxes, the longest axis first, and patience with a few bad splits. */
import { Vec } from "../geometry/vec";
import { settings } from "../settings";
import { useKdDriver } from "./build";
import { Cell } from "./cell";
import { Plane } from "./plane";

export function useKd(emptyBonus: f32, maxDepth: i32, duplicationBudget: f32, mailbox: bool): void {
  useKdDriver(choosePlane, emptyBonus, maxDepth, duplicationBudget, mailbox);
}

function choosePlane(cell: Cell, plane: Plane): bool {
  const longest = Vec.largestAxis(cell.bounds.extent);
  for (let tries = 0; tries < 3 && !plane.exists; tries++) {
    if (settings.customCost) plane.askHost(cell, (longest + tries) % 3);
    else plane.search(cell, (longest + tries) % 3);
  }

  const leafCost = settings.intersectionCost * f32(cell.count);
  plane.badSplits += i32(plane.cost > leafCost);
  return plane.exists && plane.badSplits < 3 && !(plane.cost > 4 * leafCost && cell.count < 16);
}
