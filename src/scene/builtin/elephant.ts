import { cosDegrees, sinDegrees } from "../angle.js";
import { around, Modeller } from "../modeller.js";
import type { Random } from "../random.js";
import { add, mix, times, type Vector } from "../vector.js";

const SIDES = 8;

/** An oval across the body: its centre's x and y, half its height and width, and the slope of the spine. */
type Oval = readonly [x: number, y: number, height: number, width: number, degrees: number];

/** A rectangle across a limb of the right side: its centre, and half of each of its two edges. */
type Section = readonly [centre: Vector, forward: Vector, downward: Vector];

/** A limb replaces the quad that follows oval number `oval`, and lies `band` quads down from the back. */
interface Limb {
  readonly oval: number;
  readonly band: number;
  readonly sections: (side: number) => Section[];
}

/** From the tip of the tail to the root of the trunk. The elephant faces along x and stands on y = 0. */
const BODY: readonly Oval[] = [
  [-1.98, 1.15, 0.06, 0.06, 88],
  [-1.88, 2.2, 0.06, 0.06, 60],
  [-1.68, 2.15, 0.55, 0.5, 5],
  [-1.45, 2.05, 0.9, 0.85, 0],
  [-0.7, 2.02, 0.98, 0.98, 0],
  [-0.2, 1.95, 1.05, 1.08, 0],
  [0.3, 2.1, 1.03, 0.98, 0],
  [1, 2.2, 0.92, 0.82, 0],
  [1.25, 2.42, 0.62, 0.55, 0],
  [1.55, 2.55, 0.8, 0.66, -5],
  [2.05, 2.45, 0.68, 0.56, -25],
  [2.33, 2.05, 0.36, 0.36, -55],
];

/** The closed control mesh of an elephant, in a pose of its own: a tube of ovals, with limbs pulled out of it. */
export function elephant(random: Random): { positions: Float32Array; indices: Uint32Array } {
  const stride = random.between(0.15, 0.35) * random.pick([-1, 1]);
  const limbs = [leg(3, -1.1, stride), leg(6, 0.66, -stride), ear(random.between(0, 0.3)), tusk()];

  const mesh = new Modeller();
  const loops = [...BODY, ...trunk(random.between(-3, 32))].map(([x, y, height, width, degrees]) => {
    const up = times([-sinDegrees(degrees), cosDegrees(degrees), 0], height);
    return Array.from({ length: SIDES }, (_, side) =>
      mesh.vertex(add([x, y, 0], around(up, [0, 0, width], (360 * side) / SIDES))),
    );
  });
  mesh.cap(loops[0].toReversed());
  mesh.cap(loops[loops.length - 1]);

  for (let oval = 0; oval + 1 < loops.length; oval++) {
    for (let side = 0; side < SIDES; side++) {
      const next = (side + 1) % SIDES;
      let quad = [loops[oval][side], loops[oval][next], loops[oval + 1][next], loops[oval + 1][side]];
      const [band, sign] = side < SIDES / 2 ? [side, 1] : [SIDES - 1 - side, -1];
      const limb = limbs.find((each) => each.oval === oval && each.band === band);
      for (const section of limb?.sections(sign) ?? []) {
        const pulled = cornersOf(section, sign).map((corner) => mesh.vertex(corner));
        mesh.bridge(quad, pulled);
        quad = pulled;
      }
      mesh.cap(quad);
    }
  }
  return mesh.shape();
}

/** In the order of a body quad's corners. A `sign` of -1 gives those of the left side. */
function cornersOf([centre, forward, downward]: Section, sign: number): Vector[] {
  return [-1, 1, 1, -1].map((down, corner) => {
    const [x, y, z] = add(centre, add(times(forward, corner < 2 ? -1 : 1), times(downward, down * sign)));
    return [x, y, sign * z];
  });
}

/** Each joint of the trunk turns up by `curl` degrees. */
function trunk(curl: number): Oval[] {
  let [x, y] = BODY[BODY.length - 1];
  return [0.26, 0.21, 0.17, 0.14, 0.13].map((radius, joint) => {
    const degrees = -76 + curl * joint;
    x += 0.34 * cosDegrees(degrees);
    y += 0.34 * sinDegrees(degrees);
    return [x, y, radius, radius, degrees + curl / 2];
  });
}

function leg(oval: number, x: number, stride: number): Limb {
  const section = (y: number, radius: number, side: number): Section => [
    mix([x + stride * side, y, 0.5], [x, y, 0.46], y / 1.1),
    [radius, 0, 0],
    [0, 0, -0.9 * radius],
  ];
  const profile = [1, 0.36, 0.6, 0.3, 0.35, 0.27, 0.08, 0.32, 0, 0.35];
  return {
    oval,
    band: 3,
    sections: (side) => [0, 2, 4, 6, 8].map((i) => section(profile[i], profile[i + 1], side)),
  };
}

function ear(sweep: number): Limb {
  // biome-ignore format: a section to a line
  const sections: Section[] = [
    [[1.42, 2.7, 0.68], [0.07, 0, 0.03], [0, -0.42, 0]],
    [[1.25 - sweep / 2, 2.55, 1.05], [0.05, 0, 0.03], [0, -0.85, -0.1]],
    [[0.95 - sweep, 2.6, 1.55], [0.04, 0, 0.03], [0, -0.62, -0.12]],
  ];
  return { oval: 8, band: 1, sections: () => sections };
}

function tusk(): Limb {
  // biome-ignore format: a section to a line
  const sections: Section[] = [
    [[2.2, 1.8, 0.42], [0.07, 0.07, -0.03], [-0.03, -0.03, -0.08]],
    [[2.6, 1.45, 0.52], [0.02, 0.07, 0], [0, 0, -0.07]],
    [[3.15, 1.58, 0.46], [0, 0.015, 0], [0, 0, -0.015]],
  ];
  return { oval: 10, band: 2, sections: () => sections };
}
