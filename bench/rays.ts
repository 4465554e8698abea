import { buildTree, type Frame, render } from "raycost";
import { MathUtils, Triangle, Vector3 } from "three";
import type { Subject } from "./scenes.js";

export const rayKinds = ["primary", "diffuse"] as const;
export type RayKind = (typeof rayKinds)[number];

export interface Rays {
  readonly kind: RayKind;
  readonly rays: Float32Array;
  readonly query: "closest" | "any";
  readonly width: number;
}

export async function raysFor(
  { scene, triangles, camera }: Subject,
  kind: RayKind,
  size: number,
): Promise<Rays> {
  const tree = await buildTree(scene);
  const frame = await render(tree, { width: size, height: size, camera });
  tree.dispose();
  return {
    kind,
    rays: kind === "primary" ? frame.rays() : bounce(frame, triangles),
    query: "closest",
    width: size,
  };
}

/** One cosine-weighted ray from each hit. */
function bounce(frame: Frame, triangles: Float32Array): Float32Array {
  const incoming = frame.rays();
  const rays: number[] = [];
  MathUtils.seededRandom(1);
  frame.triangle.forEach((hit, i) => {
    if (hit < 0) return;
    const [a, b, c] = [0, 3, 6].map((offset) => new Vector3().fromArray(triangles, 9 * hit + offset));
    const direction = new Vector3().fromArray(incoming, 8 * i + 4);
    const normal = Triangle.getNormal(a, b, c, new Vector3());
    if (normal.dot(direction) > 0) normal.negate();
    const origin = new Vector3().fromArray(incoming, 8 * i).addScaledVector(direction, frame.t[i]);
    origin.addScaledVector(normal, 1e-5 * (origin.length() + frame.t[i] * direction.length()));
    const [polar, azimuth] = [
      Math.acos(2 * MathUtils.seededRandom() - 1),
      2 * Math.PI * MathUtils.seededRandom(),
    ];
    rays.push(
      ...origin,
      0,
      ...direction.setFromSphericalCoords(1, polar, azimuth).add(normal).normalize(),
      Infinity,
    );
  });
  return new Float32Array(rays);
}
