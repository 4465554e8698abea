import { SETTINGS } from "./system/store";

/** How the stored tree is built. Rays that expand it read these too. */
@unmanaged
export class Settings {
  /** The builder: a function that gives a refined shape its root. */
  build: u32;
  /** How a top-down builder divides a node. */
  split: u32;
  /** 2, 4 or 8 for a BVH, and 0 for a kd-tree. */
  arity: i32;
  traversalCost: f32;
  intersectionCost: f32;
  maxLeafSize: i32;
  /** Levels built up front. */
  lazyDepth: i32;
  /** References that splits may add, for each triangle. */
  duplicationBudget: f32;
  optimize: bool;
  /** Splits are priced by the host's `splitCost`. */
  customCost: bool;
  bruteForce: bool;
  mailbox: bool;
  /** A kd-tree's triangles are clipped to its cells. */
  clip: bool;
  bins: i32;
  alpha: f32;
  searchRadius: i32;
  emptyBonus: f32;
  /** Negative to derive it from the number of triangles. */
  maxDepth: i32;
  /** The outermost shape. */
  scene: usize;

  @inline get isKd(): bool {
    return this.arity === 0;
  }
}

export const settings = changetype<Settings>(SETTINGS);

/** Sets what all builders share. A builder's own `use...` function follows. */
export function configure(
  arity: i32,
  traversalCost: f32,
  intersectionCost: f32,
  maxLeafSize: i32,
  lazyDepth: i32,
  optimize: bool,
  customCost: bool,
): void {
  settings.arity = arity;
  settings.traversalCost = traversalCost;
  settings.intersectionCost = intersectionCost;
  settings.maxLeafSize = maxLeafSize;
  settings.lazyDepth = lazyDepth;
  settings.optimize = optimize;
  settings.customCost = customCost;
}
