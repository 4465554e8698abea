/** Wald and Havran (2006): the best plane of all three axes, over triangles clipped to the cell. */
import { settings } from "../settings";
import { useKdDriver } from "./build";
import { Cell } from "./cell";
import { Plane } from "./plane";

export function useKdExact(emptyBonus: f32, maxDepth: i32, duplicationBudget: f32, mailbox: bool): void {
  settings.clip = true;
  useKdDriver(choosePlane, emptyBonus, maxDepth, duplicationBudget, mailbox);
}

function choosePlane(cell: Cell, plane: Plane): bool {
  for (let axis = 0; axis < 3; axis++) plane.search(cell, axis);
  return plane.cost < settings.intersectionCost * f32(cell.count);
}
