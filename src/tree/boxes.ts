/** Arrays of boxes, six floats each: the lowest corner, then the highest. */
import type { Scene } from "../scene/scene.js";

export function triangleBoxes(scene: Scene): Float32Array {
  const corners = scene.triangles();
  const boxes = new Float32Array(6 * scene.triangleCount);
  for (let triangle = 0; triangle < scene.triangleCount; triangle++) {
    for (let axis = 0, at = 9 * triangle; axis < 3; axis++, at++) {
      boxes[6 * triangle + axis] = Math.min(corners[at], corners[at + 3], corners[at + 6]);
      boxes[6 * triangle + 3 + axis] = Math.max(corners[at], corners[at + 3], corners[at + 6]);
    }
  }
  return boxes;
}

export function clearBox(boxes: Float32Array, box: number): void {
  for (let axis = 0; axis < 3; axis++) {
    boxes[6 * box + axis] = Infinity;
    boxes[6 * box + 3 + axis] = -Infinity;
  }
}

export function growBox(boxes: Float32Array, box: number, others: Float32Array, other: number): void {
  for (let to = 6 * box, from = 6 * other; to < 6 * box + 3; to++, from++) {
    if (others[from] < boxes[to]) boxes[to] = others[from];
    if (others[from + 3] > boxes[to + 3]) boxes[to + 3] = others[from + 3];
  }
}
