/** Functions of the host. They exist only on its calling thread. */

/** A user's price for one candidate split. */
export declare function splitCost(
  axis: i32,
  position: f32,
  depth: i32,
  area: f32,
  leftArea: f32,
  leftCount: i32,
  rightArea: f32,
  rightCount: i32,
): f32;

/** One node of a survey. `key` is the address of the word that refers to it. */
export declare function onNode(kind: i32, key: usize, depth: i32, size: i32, axis: i32, split: f32): void;

/** The box or cell of the last node. */
export declare function onBounds(x0: f32, y0: f32, z0: f32, x1: f32, y1: f32, z1: f32): void;

/** One item of the last node: a triangle's index, or the key of a nested tree's root. */
export declare function onReference(item: u32): void;

/** The last node is a pending kd node, in this state. */
export declare function onCell(levels: i32, badSplits: i32, growth: f32): void;

/** One event of the last cell. */
export declare function onEvent(position: f32, event: u32): void;

/** The last node is an instance, with the matrix at this address. */
export declare function onInstance(matrix: usize, firstTriangle: u32): void;

/** One step of an observed ray. */
export declare function onStep(kind: i32, key: usize, triangle: u32, distance: f32): void;
