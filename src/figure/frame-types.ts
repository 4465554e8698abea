export const counterNames = [
  "boxTests",
  "planeTests",
  "triangleTests",
  "triangleHits",
  "nodeVisits",
  "leafVisits",
  "expansions",
  "tests",
] as const;
export type Counter = (typeof counterNames)[number];

/** What the figures read of a frame. */
export interface Frame extends Record<Counter, Uint32Array> {
  camera: import("../scene/camera.js").Camera;
  query: string;
  width: number;
  height: number;
  t: Float32Array;
  triangle: Int32Array;
  rays(): Float32Array;
  tree: {
    scene: {
      triangle(index: number): Float32Array;
      objectOf(index: number): string;
      objects: readonly { name: string }[];
    };
  };
}
