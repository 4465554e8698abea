import type { SceneDescription } from "../create.js";
import { Modeller, panel } from "../modeller.js";
import type { Random } from "../random.js";
import type { Shape } from "../shape.js";
import { flower, growTree, scatterLeaves, tuft } from "./plants.js";
import { add, times, type Vector } from "../vector.js";
import { ease, makeHills } from "./terrain.js";

interface Species {
  readonly name: string;
  /** Its part of the scene's triangles. */
  readonly share: number;
  /** How near the middle of the meadow it grows, as a part of the way to the edge. */
  readonly clearing: number;
  /** Grows one plant at the origin. A plant that can be small keeps within `budget` triangles. */
  grow(mesh: Modeller, random: Random, budget: number): void;
}

const VARIETIES = 3;
const TRIANGLES_PER_AREA = 1000;
const TERRAIN_SHARE = 0.05;
const MAX_TERRAIN_SIDE = 1025;

const SPECIES: readonly Species[] = [
  {
    name: "grass",
    share: 0.6,
    clearing: 0,
    grow: (mesh, random) =>
      tuft(mesh, random, { foot: [0, -0.03, 0], spread: 0.3, height: 0.36, blades: 40 }),
  },
  {
    name: "flowers",
    share: 0.12,
    clearing: 0,
    grow(mesh, random) {
      for (let i = 0; i < 6; i++) {
        flower(mesh, random, times(random.heading(), random.between(0, 0.3)), random.between(0.45, 0.75));
      }
    },
  },
  {
    name: "shrubs",
    share: 0.06,
    clearing: 0.4,
    grow(mesh, random, budget) {
      const clump = (): Vector => add([0, 0.4, 0], times(random.inBall(), 0.4));
      const clumps = Array.from({ length: 5 }, () => ({ centre: clump(), radius: 0.42 }));
      scatterLeaves(mesh, random, clumps, Math.min(1600, budget));
    },
  },
  {
    name: "trees",
    share: 0.17,
    clearing: 0.55,
    grow(mesh, random, budget) {
      const forks = budget < 2000 ? 1 : 3;
      const clumps = growTree(mesh, random, { foot: [0, -0.2, 0], height: 4.2, forks, sides: 5 });
      scatterLeaves(mesh, random, clumps, Math.min(7000, budget) - mesh.triangleCount);
    },
  },
];

/** Hills around a pond. A larger meadow is wider, and as densely planted. */
export function meadow(triangles: number, random: Random): SceneDescription {
  const half = Math.max(4, Math.sqrt(triangles / TRIANGLES_PER_AREA) / 2);
  const hills = makeHills(random);
  const heightAt = (x: number, z: number): number => {
    const land = 1.1 + hills(x / 7, z / 7) + 0.1 * half * ease(0, 1, -(x + z) / (2 * half));
    return ease(-0.4, land, Math.sqrt(x * x + 1.6 * z * z) / (0.6 * half) - 0.3);
  };
  const above = (x: number, z: number, height: number): Vector => [x, heightAt(x, z) + height, z];

  return {
    shapes: [
      panel("pond", [-0.7 * half, 0, -0.7 * half], [0, 0, 1.4 * half], [1.4 * half, 0, 0]),
      terrain(heightAt, half, TERRAIN_SHARE * triangles),
      ...SPECIES.flatMap((species) => sow(species, species.share * triangles, { half, heightAt }, random)),
    ],
    views: {
      overview: { eye: [0.85 * half, 0.6 * half + 2.5, 1.25 * half], target: [0, 1.2, 0], fov: 50 },
      ground: { eye: above(0.3 * half, 0.6 * half, 1.3), target: [-0.2 * half, 1.5, -0.5 * half], fov: 55 },
    },
  };
}

function terrain(heightAt: (x: number, z: number) => number, half: number, triangles: number): Shape {
  const side = Math.min(MAX_TERRAIN_SIDE, Math.round(Math.sqrt(triangles / 2)) + 1);
  const along = (step: number): number => half * ((2 * step) / (side - 1) - 1);
  const heights = Float32Array.from({ length: side * side }, (_, vertex) =>
    heightAt(along(vertex % side), -along(Math.floor(vertex / side))),
  );
  const transform = { scale: [2 * half, 2 * half, 1], rotate: { x: -90 }, translate: [-half, 0, half] };
  return { kind: "heightfield", name: "terrain", heights, columns: side, rows: side, transform };
}

/** Instances of a few varieties of one species, on dry land, that come to about `budget` triangles. */
function sow(
  { name, clearing, grow }: Species,
  budget: number,
  { half, heightAt }: { half: number; heightAt: (x: number, z: number) => number },
  random: Random,
): Shape[] {
  const varieties = Array.from({ length: VARIETIES }, () => {
    const mesh = new Modeller();
    grow(mesh, random, budget / 2);
    return { shapes: [mesh.shape()], triangles: mesh.triangleCount };
  });
  const plants: Shape[] = [];
  for (let left = budget; left > varieties[0].triangles / 2; ) {
    const [x, z] = [half * random.between(-0.97, 0.97), half * random.between(-0.97, 0.97)];
    const y = heightAt(x, z);
    // Tall plants keep to the far side, so that both views see the pond.
    const isTooNear = clearing > 0 && Math.max(-x, -z) < clearing * half;
    if (y < 0.03 || isTooNear) continue;

    const { shapes, triangles } = random.pick(varieties);
    const transform = {
      scale: random.between(0.7, 1.3),
      rotate: { y: random.between(0, 360) },
      translate: [x, y, z],
    };
    plants.push({ kind: "instance", name, shapes, transform });
    left -= triangles;
  }
  return plants;
}
