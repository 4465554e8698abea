export type { Bounds } from "./bounds.js";
export type { Camera, CameraInput } from "./camera.js";
export { createScene, type SceneDescription, sceneFromTriangles } from "./create.js";
export type { Scene, SceneObject } from "./scene.js";
export type { Shape } from "./shape.js";
export type { Rotation, Transform } from "./transform.js";
export type { Vector } from "./vector.js";
