import { BufferAttribute, BufferGeometry, DoubleSide, Ray } from "three";
import { MeshBVH, SAH } from "three-mesh-bvh";
import type { Subject } from "../scenes.js";
import { timed } from "../timing.js";
import type { Contender, Tracer } from "./tracer.js";

export const threeMeshBvh: Contender = { name: "three-mesh-bvh SAH", library: "three", open };

function open({ triangles }: Subject): Tracer {
  let bvh: MeshBVH;
  /** The build sorts the geometry's index, so a hit's face leads back to our numbering through it. */
  let index: Uint32Array;

  function cast(rays: Float32Array, t: Float32Array, faces: Int32Array): void {
    const ray = new Ray();
    for (let i = 0; i < t.length; i++) {
      ray.origin.fromArray(rays, 8 * i);
      // three.js measures along unit directions.
      const length = ray.direction.fromArray(rays, 8 * i + 4).length();
      ray.direction.divideScalar(length);
      const hit = bvh.raycastFirst(ray, DoubleSide, rays[8 * i + 3] * length, rays[8 * i + 7] * length);
      t[i] = hit ? hit.distance / length : Infinity;
      faces[i] = hit?.faceIndex ?? -1;
    }
  }

  return {
    async build() {
      index = new Uint32Array(triangles.length / 3).map((_, vertex) => vertex);
      const geometry = new BufferGeometry()
        .setAttribute("position", new BufferAttribute(triangles, 3))
        .setIndex(new BufferAttribute(index, 1));
      const { ms, value } = await timed(() => new MeshBVH(geometry, { strategy: SAH, verbose: false }));
      bvh = value;
      return ms;
    },
    async trace({ rays }) {
      const t = new Float32Array(rays.length / 8);
      const faces = new Int32Array(t.length);
      const { ms } = await timed(() => cast(rays, t, faces));
      return { ms, t, triangle: faces.map((face) => (face < 0 ? -1 : index[3 * face] / 3)) };
    },
    close() {},
  };
}
