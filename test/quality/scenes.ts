/** Small scenes and trees that several tests of quality share. */
import { createScene, sceneFromTriangles } from "../../src/scene/index.js";
import { soup } from "../tree/shapes.js";

export const looseScene = (count = 300, seed = 1) => sceneFromTriangles(soup(count, seed));
