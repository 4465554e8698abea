/** Compares two libraries' hits. Where they differ, the ray is judged again in double precision. */
import { Vector3 } from "three";

export interface Hits {
  readonly t: Float32Array;
  /** -1 for a miss. */
  readonly triangle: Int32Array;
}

export interface Comparison {
  /** Rays with different answers that rounding explains: at an edge, a tie or an end of the ray. */
  borderline: number;
  /** Rays that one side got wrong. */
  wrong: { ray: number; side: "ours" | "theirs" }[];
}

/** How far float32 arithmetic may move a point, as a fraction of the largest coordinate involved. */
const ROUNDING = 2 ** -19;

/** Distances along one ray that differ by less than this fraction are the same. */
const SAME_DISTANCE = 1e-5;

interface Crossing {
  readonly outcome: "hit" | "miss" | "borderline";
  /** The values of t that rounding could give. */
  readonly earliest: number;
  readonly latest: number;
}

function cross(ray: Float32Array, triangle: Float32Array): Crossing {
  const origin = new Vector3().fromArray(ray);
  const direction = new Vector3().fromArray(ray, 4);
  const [tMin, tMax] = [ray[3], ray[7]];
  const corners = [0, 3, 6].map((offset) => new Vector3().fromArray(triangle, offset).sub(origin));
  const edges = corners.map((corner, i) => corners[(i + 1) % 3].clone().sub(corner));
  const margin = ROUNDING * Math.max(...[...origin, ...triangle].map(Math.abs));

  // The ray's signed distance from each edge. It passes inside if all have one sign.
  const sides = edges.map((edge, i) => direction.clone().cross(edge).normalize().dot(corners[i]));
  const [least, most] = [Math.min(...sides), Math.max(...sides)];

  // The plane's position is less certain for a grazing ray, and for a sliver.
  const normal = edges[0].clone().cross(edges[1]);
  const thinness = Math.max(...edges.map((edge) => edge.lengthSq())) / normal.length();
  normal.normalize();
  const t = normal.dot(corners[0]) / normal.dot(direction);
  const slack = margin * (1 / Math.abs(normal.dot(direction)) + thinness / direction.length());
  const [earliest, latest] = [t - slack, t + slack];

  const outside = (least < -margin && most > margin) || latest < tMin || earliest > tMax;
  const inside = (least > margin || most < -margin) && earliest > tMin && latest < tMax;
  return { outcome: outside ? "miss" : inside ? "hit" : "borderline", earliest, latest };
}

export function compareHits(
  triangles: Float32Array,
  { rays, query }: { rays: Float32Array; query: "closest" | "any" },
  ours: Hits,
  theirs: Hits,
): Comparison {
  function crossing(hits: Hits, ray: number): Crossing | undefined {
    const first = 9 * hits.triangle[ray];
    return first < 0
      ? undefined
      : cross(rays.subarray(8 * ray, 8 * ray + 8), triangles.subarray(first, first + 9));
  }

  /** An answer is wrong if its hit is not there, or if the other side found a clear hit that it passed. */
  function isWrong(hits: Hits, other: Hits, ray: number): boolean {
    const [claimed, rival] = [crossing(hits, ray), crossing(other, ray)];
    const t = hits.t[ray];
    if (
      claimed &&
      (claimed.outcome === "miss" || !Number.isFinite(t) || t < claimed.earliest || t > claimed.latest)
    )
      return true;
    return rival?.outcome === "hit" && (!claimed || rival.latest < claimed.earliest);
  }

  function agree(ray: number): boolean {
    const [ourHit, theirHit] = [ours.triangle[ray] >= 0, theirs.triangle[ray] >= 0];
    if (!ourHit || !theirHit || query === "any") return ourHit === theirHit;
    const gap = Math.abs(ours.t[ray] - theirs.t[ray]);
    return ours.triangle[ray] === theirs.triangle[ray] && gap <= SAME_DISTANCE * theirs.t[ray];
  }

  const comparison: Comparison = { borderline: 0, wrong: [] };
  for (let ray = 0; ray < rays.length / 8; ray++) {
    if (agree(ray)) continue;
    if (isWrong(ours, theirs, ray)) comparison.wrong.push({ ray, side: "ours" });
    else if (isWrong(theirs, ours, ray)) comparison.wrong.push({ ray, side: "theirs" });
    else comparison.borderline++;
  }
  return comparison;
}
