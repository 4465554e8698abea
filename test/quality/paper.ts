/** A scene and a tree that are small enough to work on paper. */
import { sceneFromTriangles } from "../../src/scene/index.js";

/**
 * In the plane z = 0. Triangle 0 has area 8 and the box [0, 4] x [0, 4]. Triangle 1 has area 2 and the
 * box [1, 3] x [1, 3]. Triangle 2 has area 1/2, and lies apart in [5, 6] x [0, 1].
 */
export const paperScene = sceneFromTriangles(
  [
    [0, 0, 0, 4, 0, 0, 0, 4, 0],
    [3, 3, 0, 1, 3, 0, 3, 1, 0],
    [5, 0, 0, 6, 0, 0, 5, 1, 0],
  ].flat(),
);

/** ((0, 1), 2), breadth first. */
export const paperArrays = {
  parent: [-1, 0, 0, 1, 1],
  firstItem: [0, 0, 2, 0, 1],
  size: [0, 0, 1, 1, 1],
  items: [0, 1, 2],
};
