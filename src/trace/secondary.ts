/** Rays that start where other rays land. */
import { breathe } from "../runtime/interrupt.js";
import type { Crew } from "../runtime/workspace.js";
import {
  add,
  cross,
  dot,
  length,
  normalize,
  subtract,
  times,
  type Vector,
  vertexAt,
} from "../scene/vector.js";
import type { Tree } from "../tree/tree.js";
import { traceSource } from "./batches.js";
import type { Trace } from "./result.js";
import { RAYS_A_BREATH, writeRay } from "./sampling.js";
import { arraySource } from "./trace.js";

/** Rays of eight floats, and the pixel of each. */
export interface PixelRays {
  readonly rays: Float32Array;
  readonly pixels: Uint32Array;
}

/** Chooses the ray that leaves a surface. `normal` is on the side that the last ray came from. */
export type Aim = (origin: Vector, normal: Vector) => { direction: Vector; tMax: number };

/** Finds where rays land, in a tree of its own. */
export class Scout {
  readonly diagonal: number;

  constructor(
    private readonly tree: Tree,
    private readonly crew: Crew,
  ) {
    const { min, max } = tree.scene.bounds();
    this.diagonal = length(subtract(max, min));
  }

  /** How many lengths of `direction` are free. */
  async clearance(origin: Vector, direction: Vector): Promise<number> {
    return (await this.trace(Float32Array.of(...origin, 0, ...direction, Infinity))).t[0];
  }

  /** One new ray from each hit. */
  async continue(incoming: PixelRays, aim: Aim): Promise<PixelRays> {
    const { triangle } = await this.trace(incoming.rays);
    const pixels = incoming.pixels.filter((_, ray) => triangle[ray] >= 0);
    const rays = new Float32Array(8 * pixels.length);
    const vectorAt = (at: number): Vector => [
      incoming.rays[at],
      incoming.rays[at + 1],
      incoming.rays[at + 2],
    ];
    for (let ray = 0, made = 0; ray < triangle.length; ray++) {
      if (ray % RAYS_A_BREATH === 0) await breathe(this.crew.signal);
      if (triangle[ray] < 0) continue;
      const corners = this.tree.scene.triangle(triangle[ray]);
      const { origin, normal } = leaveSurface(corners, vectorAt(8 * ray), vectorAt(8 * ray + 4));
      const { direction, tMax } = aim(origin, normal);
      writeRay(rays, made++, origin, direction, tMax);
    }
    return { rays, pixels };
  }

  private trace(rays: Float32Array): Promise<Trace> {
    return traceSource(this.tree, arraySource(rays), { query: "closest", earlyExit: true, ...this.crew });
  }
}

/**
 * A point just off the triangle that a ray hit. Rounding it to floats moves it by under 2^-23 of its
 * distance from zero, so twice that keeps it clear, at any scale. It also steps back along the ray,
 * which keeps it on the near side of a wall that meets the triangle there.
 */
function leaveSurface(
  corners: Float32Array,
  from: Vector,
  along: Vector,
): { origin: Vector; normal: Vector } {
  const a = vertexAt(corners, 0);
  const front = normalize(cross(subtract(vertexAt(corners, 1), a), subtract(vertexAt(corners, 2), a)));
  const normal = dot(front, along) < 0 ? front : times(front, -1);
  const hit = add(from, times(along, dot(normal, subtract(a, from)) / dot(normal, along)));
  // The second term covers the rounding of doubles, for a hit at or near zero.
  const gap = 2 ** -22 * length(hit) + 2 ** -38 * (length(a) + length(from));
  return { origin: add(hit, times(subtract(normal, normalize(along)), gap)), normal };
}

export function joinRays(parts: readonly PixelRays[]): PixelRays {
  const count = parts.reduce((sum, { pixels }) => sum + pixels.length, 0);
  const joined = { rays: new Float32Array(8 * count), pixels: new Uint32Array(count) };
  let first = 0;
  for (const { rays, pixels } of parts) {
    joined.rays.set(rays, 8 * first);
    joined.pixels.set(pixels, first);
    first += pixels.length;
  }
  return joined;
}
