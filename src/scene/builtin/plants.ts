import { around, type Modeller } from "../modeller.js";
import type { Random } from "../random.js";
import { add, cross, length, mix, normalize, subtract, times, type Vector } from "../vector.js";

/** A ball that leaves grow in. */
export interface Clump {
  readonly centre: Vector;
  readonly radius: number;
}

const TRIANGLES_PER_LEAF = 2;
const LEAF_POSES = 2 ** 11;
const LEAF_DIRECTIONS = 2 ** 16;

/** Grows a trunk that forks `forks` times into `wood`, and returns the clumps at the ends of its twigs. */
export function growTree(
  wood: Modeller,
  random: Random,
  { foot, height, forks, sides }: { foot: Vector; height: number; forks: number; sides: number },
): Clump[] {
  const clumps: Clump[] = [];
  const grow = (from: Vector, direction: Vector, reach: number, radius: number, forksLeft: number): void => {
    const to = add(from, times(direction, reach));
    wood.rod(from, to, radius, sides, 0.65 * radius);
    if (forksLeft === 0) {
      clumps.push({ centre: to, radius: reach * random.between(0.65, 1) });
      return;
    }
    const turn = random.between(0, 360);
    for (let fork = 0; fork < 3; fork++) {
      const aside = around([1, 0, 0], [0, 0, 1], turn + 120 * fork);
      const bent = normalize(add(add(direction, times(aside, 0.75)), times(random.inBall(), 0.4)));
      grow(to, bent, reach * random.between(0.6, 0.8), 0.6 * radius, forksLeft - 1);
    }
  };
  grow(foot, normalize(add([0, 8, 0], random.inBall())), 0.38 * height, 0.03 * height, forks);
  return clumps;
}

/** Shares `triangles` of leaves among the clumps by area. More leaves are smaller, so the foliage stays as dense. */
export function scatterLeaves(
  mesh: Modeller,
  random: Random,
  clumps: readonly Clump[],
  triangles: number,
): void {
  const count = Math.floor(triangles / TRIANGLES_PER_LEAF);
  const total = clumps.reduce((sum, { radius }) => sum + radius * radius, 0);
  const size = Math.sqrt((24 * total) / count);
  const poses = Array.from({ length: Math.min(count, LEAF_POSES) }, () => leafPose(random));
  const directions = Array.from({ length: Math.min(count, LEAF_DIRECTIONS) }, () => random.direction());
  mesh.reserve(4 * count, TRIANGLES_PER_LEAF * count);
  let share = 0;
  let made = 0;
  for (const { centre, radius } of clumps) {
    share += (radius * radius) / total;
    for (const due = Math.round(share * count); made < due; made++) {
      // Millions of leaves pass through here, so each only picks from tables and is moved into place.
      const direction = random.pick(directions);
      const reach = radius * random.between(0.45, 1);
      const x = centre[0] + reach * direction[0];
      const y = centre[1] + reach * direction[1] * 0.75;
      const z = centre[2] + reach * direction[2];
      const pose = random.pick(poses);
      const scale = Math.min(size, radius);
      let last = 0;
      for (const corner of pose) {
        last = mesh.vertex([x + scale * corner[0], y + scale * corner[1], z + scale * corner[2]]);
      }
      mesh.quad(last - 3, last - 2, last - 1, last);
    }
  }
}

/** The corners of a pointed leaf about a unit long, folded along its rib, that lies more level than upright. */
function leafPose(random: Random): Vector[] {
  const size = random.between(0.7, 1.3);
  const normal = normalize(add(random.inBall(), [0, 0.5, 0]));
  const rib = times(normalize(cross(normal, random.inBall())), size / 2);
  const across = times(cross(normal, rib), 0.55);
  const fold = times(normal, 0.08 * size);
  return [times(rib, -1), add(fold, across), rib, subtract(fold, across)];
}

/** A blade of three triangles that rises from `foot` and bends over to `tip`. */
function blade(mesh: Modeller, foot: Vector, tip: Vector, width: number): void {
  const rise = subtract(tip, foot);
  const across = times(normalize([rise[2], 0, -rise[0]]), width / 2);
  const knee = add(mix(foot, tip, 0.35), [0, 0.3 * length(rise), 0]);
  const [left, right] = [subtract(knee, across), add(knee, across)].map((point) => mesh.vertex(point));
  mesh.quad(mesh.vertex(subtract(foot, across)), mesh.vertex(add(foot, across)), right, left);
  mesh.triangle(left, right, mesh.vertex(tip));
}

/** Blades that fan out from a patch of ground. */
export function tuft(
  mesh: Modeller,
  random: Random,
  { foot, spread, height, blades }: { foot: Vector; spread: number; height: number; blades: number },
): void {
  for (let i = 0; i < blades; i++) {
    const heading = random.heading();
    const root = add(foot, times(heading, spread * Math.sqrt(random.between(0, 1))));
    const reach = add(times(heading, random.between(0.15, 0.7)), [0, random.between(0.5, 1), 0]);
    blade(mesh, root, add(root, times(reach, height)), 0.06 * height);
  }
}

/** A stem with a leaf and a head of six petals. */
export function flower(mesh: Modeller, random: Random, foot: Vector, height: number): void {
  const facing = normalize(add([0, 1, 0], times(random.heading(), random.between(0.2, 0.9))));
  const head = add(foot, times(add([0, 3, 0], facing), height / 4));
  mesh.rod(foot, head, 0.012 * height, 3);
  blade(mesh, foot, add(foot, times(add(random.heading(), [0, 1.3, 0]), 0.3 * height)), 0.06 * height);
  const first = times(normalize(cross(facing, [0, 1, 0])), 0.13 * height);
  const rim = (degrees: number, reach: number): Vector =>
    add(head, times(add(around(first, cross(facing, first), degrees), times(facing, 0.03 * height)), reach));
  for (let angle = 0; angle < 360; angle += 60) {
    mesh.polygon(head, rim(angle - 22, 0.7), rim(angle, 1), rim(angle + 22, 0.7));
  }
}
