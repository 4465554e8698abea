import type { SceneDescription } from "../create.js";
import { around, Modeller } from "../modeller.js";
import type { Random } from "../random.js";
import { add, mix, times, type Vector } from "../vector.js";
import { BAYS, HALF, hacienda, STOREY, wings } from "./hacienda.js";
import { type Clump, growTree, scatterLeaves, tuft } from "./plants.js";

/** From this size on the building has all its detail, and further triangles are leaves. */
const FULL_DETAIL = 100_000;

// biome-ignore format: a row of positions
const TREES: readonly Vector[] = [[-4.8, 0, -4.2], [4.6, 0, -5], [-5.2, 0, 4]];
// biome-ignore format: a row of positions
const TABLES: readonly Vector[] = [[3.9, 0, 3], [0.4, 0, 4.8], [5.6, 0, -0.6], [-0.4, 0, -5.6], [-5.6, 0, 0]];

/**
 * A patio with trees, in a two-storey arcade. Floorboards and cords cross it diagonally, so their boxes
 * overlap each other and the foliage: the case that spatial splits are for.
 */
export function courtyard(triangles: number, random: Random): SceneDescription {
  const detail = Math.min(1, Math.max(0, (triangles - 10_000) / (FULL_DETAIL - 10_000)));
  const sides = Math.round(3 + 7 * detail);

  const trunks = new Modeller("trunks");
  const crowns = TREES.flatMap((foot) =>
    growTree(trunks, random, { foot, height: random.between(6.5, 7.5), forks: detail < 0.2 ? 2 : 3, sides }),
  );
  const pots = new Modeller("pots");
  const shrubs = placePots(pots, random, sides, Math.round(12 * detail));
  const { paving, walls, arcade, railings, roof } = hacienda(detail);
  const basin = fountain(3 * sides);
  const tables = furniture(random, sides);
  const cords = bunting(random, Math.round(3 + 9 * detail), sides);
  const [leaves, vines, bushes] = ["tree leaves", "ivy", "shrubs"].map((name) => new Modeller(name));
  // biome-ignore format: a list of names
  const meshes = [basin, walls, leaves, roof, vines, bushes, arcade, cords, paving, tables, trunks, railings, pots];

  const foliage = triangles - meshes.reduce((sum, mesh) => sum + mesh.triangleCount, 0);
  scatterLeaves(leaves, random, crowns, 0.6 * foliage);
  scatterLeaves(vines, random, ivy(random), 0.28 * foliage);
  scatterLeaves(bushes, random, shrubs, 0.12 * foliage);

  return {
    shapes: meshes.map((mesh) => mesh.shape()),
    views: {
      patio: { eye: [6.2, 1.9, 7.2], target: [-1.5, 2.9, -3], fov: 60 },
      rooftop: { eye: [7.5, 13, 11], target: [-0.8, 2.4, -1], fov: 55 },
      arcade: { eye: [10.6, 1.7, 8.2], target: [6.5, 2.1, -4], fov: 60 },
    },
  };
}

function fountain(sides: number): Modeller {
  const mesh = new Modeller("fountain");
  // biome-ignore format: the basin, the water, the stem and two bowls
  const profile = [
    [1.8, 0], [1.85, 0.55], [1.6, 0.55], [1.6, 0.4], [0.3, 0.4], [0.16, 1.1], [0.9, 1.45], [0.14, 1.4],
    [0.1, 1.9], [0.48, 2.1], [0.08, 2.08], [0.01, 2.5],
  ];
  mesh.lathe([0, 0, 0], profile, sides);
  return mesh;
}

/** Round tables, each with three chairs. */
function furniture(random: Random, sides: number): Modeller {
  const mesh = new Modeller("furniture");
  for (const foot of TABLES) {
    // biome-ignore format: a profile reads best on one line
    mesh.lathe(foot, [[0.3, 0], [0.04, 0.08], [0.04, 0.72], [0.6, 0.72], [0.6, 0.76], [0.001, 0.76]], 2 * sides);
    const turn = random.between(0, 120);
    for (const angle of [turn, turn + 120, turn + 240]) {
      const [back, across] = [angle, angle + 90].map((degrees) => around([1, 0, 0], [0, 0, 1], degrees));
      const at = (distance: number, aside: number, y: number): Vector =>
        add(add(foot, [0, y, 0]), add(times(back, distance), times(across, aside)));
      mesh.beam(at(0.7, 0, 0.45), at(1.12, 0, 0.45), 0.44, 0.04);
      for (const y of [0.68, 0.9]) mesh.beam(at(1.12, -0.22, y), at(1.12, 0.22, y), 0.03, 0.1);
      for (const aside of [-0.2, 0.2]) {
        mesh.rod(at(0.7, aside, 0), at(0.74, aside, 0.45), 0.025, 3);
        mesh.rod(at(1.14, aside, 0), at(1.12, aside, 0.95), 0.025, 3);
      }
    }
  }
  return mesh;
}

/** Taut cords with pennants, from the eaves of one wing to the balcony of the next. */
function bunting(random: Random, cordsPerWing: number, sides: number): Modeller {
  const mesh = new Modeller("bunting");
  wings.forEach((wing, index) => {
    for (let cord = 0; cord < cordsPerWing; cord++) {
      const from = wing(HALF * random.between(-0.9, 0.9), 2 * STOREY - 0.5, -0.3);
      const to = wings[(index + 1 + (cord % 2)) % wings.length](HALF * random.between(-0.9, 0.9), STOREY + 1);
      mesh.rod(from, to, 0.008, sides);
      if (cord > 1) continue;
      for (let flag = 1; flag < 24; flag++) {
        const hung = (step: number): Vector => mix(from, to, (flag + step) / 25);
        mesh.polygon(hung(0), hung(0.5), add(hung(0.25), [0, -0.34, 0]));
      }
    }
  });
  return mesh;
}

/** A pot before each column, with a few long blades. Returns the shrubs that grow in them. */
function placePots(mesh: Modeller, random: Random, sides: number, blades: number): Clump[] {
  return wings.flatMap((wing) =>
    Array.from({ length: BAYS - 1 }, (_, column) => {
      const foot = wing(HALF * ((2 * (column + 1)) / BAYS - 1), 0, -0.85);
      // biome-ignore format: a profile reads best on one line
      mesh.lathe(foot, [[0.2, 0], [0.34, 0.42], [0.3, 0.55], [0.001, 0.5]], sides + 1);
      tuft(mesh, random, { foot: add(foot, [0, 0.5, 0]), spread: 0.1, height: 1.3, blades });
      return { centre: add(foot, [0, 0.9, 0]), radius: random.between(0.4, 0.6) };
    }),
  );
}

/** Strands that hang from the balconies. */
function ivy(random: Random): Clump[] {
  return wings.flatMap((wing) =>
    Array.from({ length: 14 }).flatMap(() => {
      const along = HALF * random.between(-0.95, 0.95);
      return Array.from({ length: random.integer(2, 8) }, (_, step) => ({
        centre: wing(along + random.between(-0.12, 0.12), STOREY + 0.9 - 0.32 * step, -0.35),
        radius: 0.42 - 0.035 * step,
      }));
    }),
  );
}
