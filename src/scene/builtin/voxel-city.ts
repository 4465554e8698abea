import { sum } from "d3-array";
import type { SceneDescription } from "../create.js";
import { Random } from "../random.js";
import { add, type Vector } from "../vector.js";
import { ease, makeHills } from "./terrain.js";
import { Voxels } from "./voxels.js";

const MATERIALS = ["towers", "pavements", "hills", "houses", "streets", "trees", "pyramids"] as const;
type City = Voxels<(typeof MATERIALS)[number]>;

/** A lot is a square plot and the street on two of its sides. */
const LOT = 15;
const PLOT = 11;
const MAX_HEIGHT = 56;
const TRIANGLES_PER_COLUMN = 9;
const MAX_TRIAL_SIDE = 400;

/** A city among terraced hills, made of unit cubes. A larger one is wider. */
export function voxelCity(triangles: number, random: Random): SceneDescription {
  const seed = random.integer(0, 2 ** 24);

  // The count follows from what is built, so a first city shows how wide the second must be.
  const guess = Math.min(MAX_TRIAL_SIDE, Math.round(Math.sqrt(triangles / TRIANGLES_PER_COLUMN)));
  const side = Math.round(
    guess * Math.sqrt(triangles / (2 * sum(buildCity(guess, new Random(seed)).countFaces()))),
  );
  const avenue = Math.floor(side / 2) + Math.ceil(LOT / 2);
  const tall = heightOf(side);
  return {
    shapes: buildCity(side, new Random(seed)).shapes(),
    views: {
      aerial: {
        eye: [1.02 * side, 0.36 * side + tall / 2, 1.18 * side],
        target: [0.52 * side, tall / 8, 0.54 * side],
        fov: 45,
      },
      street: {
        eye: [avenue, 0.35 * tall, 0.97 * side],
        target: [avenue - 0.1 * side, 0.25 * tall, side / 2],
        fov: 60,
      },
    },
  };
}

function heightOf(side: number): number {
  return Math.min(MAX_HEIGHT, Math.ceil(0.4 * side) + 4);
}

function buildCity(side: number, random: Random): City {
  const city: City = new Voxels([side, heightOf(side), side], MATERIALS);
  const hills = makeHills(random);
  /** 0 in the middle of the grid, and 1 in the middle of its edges. */
  const remoteness = (x: number, z: number): number =>
    Math.sqrt((2 * x - side) * (2 * x - side) + (2 * z - side) * (2 * z - side)) / side;

  for (let z = 0; z < side; z++) {
    for (let x = 0; x < side; x++) {
      const rise = ease(0, 1, (remoteness(x, z) - 0.88) / 0.4) * (1 - (x + z) / (2.6 * side));
      const height = 1 + Math.round(rise * 0.3 * city.size[1] * (1 + hills(x / 22, z / 22)));
      city.fill([x, 0, z], [1, height, 1], height > 1 ? "hills" : "streets");
      if (height > 1 && random.chance(0.008)) plantTree(city, [x, height, z], random);
    }
  }

  // The middle of one plot is the middle of the grid.
  const start = ((Math.floor(side / 2) - Math.floor(PLOT / 2)) % LOT) - LOT;
  for (let z = start; z < side; z += LOT) {
    for (let x = start; x < side; x += LOT) {
      const remote = remoteness(x + PLOT / 2, z + PLOT / 2);
      if (remote < 0.86) buildPlot(city, [x, 1, z], remote, random);
    }
  }
  return city;
}

/** Towers stand downtown, and houses further out. */
function buildPlot(city: City, corner: Vector, remoteness: number, random: Random): void {
  city.fill(corner, [PLOT, 1, PLOT], "pavements");
  const ground = add(corner, [0, 1, 0]);
  const use = remoteness < 0.1 ? 1 : random.between(0, 1);
  if (use < 0.12) {
    for (let step = 0; 2 * step < PLOT; step++) {
      city.fill(add(ground, [step, step, step]), [PLOT - 2 * step, 1, PLOT - 2 * step], "pyramids");
    }
  } else if (use < 0.24) {
    for (const [x, z] of [
      [2, 2],
      [8, 3],
      [3, 8],
      [8, 8],
    ])
      plantTree(city, add(ground, [x, 0, z]), random);
  } else if (remoteness > random.between(0.5, 0.8)) {
    buildHouse(city, add(ground, [1, 0, 1]), random);
  } else {
    const height = (city.size[1] - 4) * (1 - remoteness) * random.between(0.55, 1);
    buildTower(city, add(ground, [1, 0, 1]), Math.ceil(height / 3), random);
  }
}

/** Storeys three cubes high, with a recess for each window. The tower steps in as it rises. */
function buildTower(city: City, corner: Vector, storeys: number, random: Random): void {
  const windowHeight = random.integer(1, 2);
  let inset = 0;
  for (let storey = 0; storey < storeys; storey++) {
    if (inset < 2 && storey > storeys / 2 && random.chance(0.3)) inset++;
    buildStorey(city, add(corner, [inset, 3 * storey, inset]), 9 - 2 * inset, windowHeight, "towers");
  }
  city.fill(add(corner, [3, 3 * storeys, 3]), [3, 1, 3], "towers");
  if (random.chance(0.4)) city.fill(add(corner, [4, 3 * storeys, 4]), [1, 5, 1], "towers");
}

function buildHouse(city: City, corner: Vector, random: Random): void {
  const storeys = random.integer(1, 2);
  for (let storey = 0; storey < storeys; storey++)
    buildStorey(city, add(corner, [0, 3 * storey, 0]), 9, 1, "houses");
  const [x, z] = random.chance(0.5) ? [1, 0] : [0, 1];
  for (let step = 0; step < 5; step++) {
    city.fill(
      add(corner, [x * step, 3 * storeys + step, z * step]),
      [9 - 2 * x * step, 1, 9 - 2 * z * step],
      "houses",
    );
  }
}

function buildStorey(
  city: City,
  corner: Vector,
  width: number,
  windowHeight: number,
  material: "towers" | "houses",
): void {
  city.fill(corner, [width, 3, width], material);
  for (let along = 1; along < width; along += 2) {
    for (const face of [0, width - 1]) {
      city.fill(add(corner, [along, 2 - windowHeight, face]), [1, windowHeight, 1]);
      city.fill(add(corner, [face, 2 - windowHeight, along]), [1, windowHeight, 1]);
    }
  }
}

function plantTree(city: City, foot: Vector, random: Random): void {
  const trunk = random.integer(2, 4);
  city.fill(foot, [1, trunk + 4, 1], "trees");
  city.fill(add(foot, [-2, trunk, -1]), [5, 2, 3], "trees");
  city.fill(add(foot, [-1, trunk, -2]), [3, 2, 5], "trees");
  city.fill(add(foot, [-1, trunk + 2, -1]), [3, 1, 3], "trees");
}
