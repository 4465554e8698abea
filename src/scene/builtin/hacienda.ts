import { cosDegrees, sinDegrees } from "../angle.js";
import { Modeller } from "../modeller.js";
import { add, cross, mix, times, type Vector } from "../vector.js";

/** The patio spans this far from its middle, in x and in z. An arcade two storeys high surrounds it. */
export const HALF = 9;
export const STOREY = 3.8;
export const BAYS = 6;
const BAY = (2 * HALF) / BAYS;
const DEPTH = 3;
const PIER = 2.1;
const PARTS = ["paving", "walls", "arcade", "railings", "roof"] as const;

/** A point on one wing: `along` its front from the middle, at a `height`, and `behind` its columns. */
export type Wing = (along: number, height: number, behind?: number) => Vector;

export const wings: readonly Wing[] = (
  [
    [0, 0, -1],
    [-1, 0, 0],
    [0, 0, 1],
    [1, 0, 0],
  ] as const
).map(
  (outward) =>
    (along, height, behind = 0) =>
      add(add(times(cross(outward, [0, 1, 0]), along), times(outward, HALF + behind)), [0, height, 0]),
);

/** The building. `detail`, from 0 to 1, sets how round its columns are and how close its rails and tiles. */
export function hacienda(detail: number): Record<(typeof PARTS)[number], Modeller> {
  const [paving, walls, arcade, railings, roof] = PARTS.map((name) => new Modeller(name));
  pave(paving, Math.round(16 + 70 * detail));
  for (const wing of wings) {
    buildWalls(walls, wing);
    buildRailing(railings, wing, Math.round(12 + 78 * detail));
    buildRoof(roof, wing, Math.round(8 + 52 * detail));
    for (let bay = 0; bay < BAYS; bay++) {
      for (const floor of [0, STOREY]) {
        const start = -HALF + bay * BAY;
        buildColumn(arcade, wing(start, floor), Math.round(4 + 12 * detail));
        buildArch(
          arcade,
          (along, y, behind) => wing(start + along, floor + y, behind),
          Math.round(4 + 10 * detail),
        );
      }
    }
  }
  return { paving, walls, arcade, railings, roof };
}

/** Boards laid from corner to corner, each as long as the floor allows, on one huge slab. */
function pave(mesh: Modeller, boards: number): void {
  const edge = HALF + DEPTH;
  mesh.polygon([-edge, -0.04, -edge], [-edge, -0.04, edge], [edge, -0.04, edge], [edge, -0.04, -edge]);
  for (let board = 0; board < boards; board++) {
    const offset = 2 * edge * ((2 * board + 1) / boards - 1);
    const [low, high] = [Math.max(-edge, offset - edge), Math.min(edge, offset + edge)];
    mesh.beam([low, -0.02, offset - low], [high, -0.02, offset - high], (2.55 * edge) / boards, 0.04);
  }
}

function buildWalls(mesh: Modeller, wing: Wing): void {
  const edge = HALF + DEPTH;
  const top = 2 * STOREY + 1.6;
  mesh.polygon(
    wing(-edge, -0.04, DEPTH),
    wing(edge, -0.04, DEPTH),
    wing(edge, top, DEPTH),
    wing(-edge, top, DEPTH),
  );
  mesh.beam(
    wing(-edge, STOREY - 0.1, DEPTH / 2 - 0.15),
    wing(HALF - 0.3, STOREY - 0.1, DEPTH / 2 - 0.15),
    DEPTH + 0.3,
    0.2,
  );
  for (let bay = 0; bay < BAYS; bay++) {
    const middle = -HALF + (bay + 0.5) * BAY;
    for (const floor of [0, STOREY]) {
      mesh.beam(wing(middle, floor + 1.2, DEPTH - 0.12), wing(middle, floor + 1.2, DEPTH), 1.2, 2.4);
    }
  }
}

function buildColumn(mesh: Modeller, foot: Vector, sides: number): void {
  // biome-ignore format: a profile reads best on one line
  mesh.lathe(foot, [[0.32, 0], [0.32, 0.15], [0.2, 0.25], [0.16, PIER - 0.25], [0.34, PIER]], sides);
}

/** The wall over one bay, with a round opening. Each of its two faces is a fan of thin triangles. */
function buildArch(mesh: Modeller, bay: Wing, steps: number): void {
  const radius = BAY / 2 - 0.2;
  const curve = (u: number, behind: number): Vector =>
    bay(BAY / 2 - radius * cosDegrees(180 * u), PIER + radius * sinDegrees(180 * u), behind);
  mesh.surface(steps, 1, (u, v) => curve(u, 0.4 * v - 0.2));
  for (const behind of [-0.2, 0.2]) {
    const [left, right] = [bay(0, STOREY - 0.2, behind), bay(BAY, STOREY - 0.2, behind)];
    const points = Array.from({ length: steps + 1 }, (_, step) => curve(step / steps, behind));
    const crown = steps >> 1;
    mesh.polygon(left, bay(0, PIER, behind), ...points.slice(0, crown + 1), right);
    mesh.polygon(right, ...points.slice(crown), bay(BAY, PIER, behind));
  }
}

function buildRailing(mesh: Modeller, wing: Wing, bars: number): void {
  for (const y of [0.15, 1]) mesh.beam(wing(-HALF, STOREY + y), wing(HALF, STOREY + y), 0.07, 0.05);
  for (let bar = 0; bar < bars; bar++) {
    const along = HALF * ((2 * bar + 1) / bars - 1);
    mesh.rod(wing(along, STOREY), wing(along, STOREY + 1), 0.02, 3);
  }
}

/** One sloping sheet, under rows of tiles that each run from the eaves to the ridge. */
function buildRoof(mesh: Modeller, wing: Wing, rows: number): void {
  const eaves = (u: number): Vector => wing((HALF - 0.7) * (2 * u - 1), 2 * STOREY - 0.4, -0.7);
  const ridge = (u: number): Vector => wing((HALF + DEPTH) * (2 * u - 1), 2 * STOREY + 1.6, DEPTH);
  mesh.surface(1, 1, (u, v) => mix(eaves(u), ridge(u), v));
  for (let row = 0; row < rows; row++) mesh.rod(eaves(row / rows), ridge(row / rows), 0.09, 5);
}
