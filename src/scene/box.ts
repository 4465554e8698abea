/** Boxes as six numbers: the lowest corner, then the highest. */

export type Box = ArrayLike<number>;

export function emptyBox(): number[] {
  return [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
}

/** Makes `box` hold `other` too. */
export function grow(box: number[], other: Box): void {
  for (let axis = 0; axis < 3; axis++) {
    box[axis] = Math.min(box[axis], other[axis]);
    box[axis + 3] = Math.max(box[axis + 3], other[axis + 3]);
  }
}

/** The box around points of three numbers each. */
export function boxAround(points: ArrayLike<number>): number[] {
  const box = emptyBox();
  for (let at = 0; at < points.length; at++) {
    box[at % 3] = Math.min(box[at % 3], points[at]);
    box[3 + (at % 3)] = Math.max(box[3 + (at % 3)], points[at]);
  }
  return box;
}
