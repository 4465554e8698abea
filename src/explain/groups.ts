/** Modellers number their copies, so one cause is often spread over many objects. This gathers them by name. */
import { greatest, groups, sort, sum } from "d3-array";
import type { Scene } from "../scene/scene.js";
import type { ObjectCharges } from "./blame.js";

export interface Group extends Omit<ObjectCharges, "object"> {
  name: string;
  /** How many objects it has, whether or not they were charged. */
  objects: number;
  /** Picks its objects, as `scene.without` takes it. */
  pattern: string | RegExp;
}

type Naming = Pick<Group, "name" | "pattern">;

/** Blender's "Rope.001", 3ds Max's "Rope001", "Rope_12" and the like. */
const NUMBERING = String.raw`[\d ._-]*$`;
const ENDING = new RegExp(String.raw`(?<![\d ._-])${NUMBERING}`);
/** Between words, as in "Rope_Stay" and "RopeStay". */
const WORD_END = /(?<=[\p{L}\d])(?=[^\p{L}\d]|$)|(?<=\p{Ll})(?=\p{Lu})/gu;
const LONGEST_PREFIX = 100;
/** A family with more of the triangles than this, such as "Mesh001" to "Mesh900", is just the scene. */
const MOST_OF_SCENE = 0.8;
/** A prefix must have this many times the waste of the worst family, and of its own share of the triangles. */
const FAR_MORE = 1.5;

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A name without its number, unless it is only a number. */
export function familyOf(name: string): string {
  return name.replace(ENDING, "") || name;
}

function familyNaming(object: string): Naming {
  const name = familyOf(object);
  return { name, pattern: new RegExp(`^${literal(name)}${NUMBERING}`) };
}

/** The groups that were charged anything, worst first. Objects with one key are a group, named after the first. */
function gather(
  scene: Scene,
  charged: readonly ObjectCharges[],
  keyOf: (object: string) => unknown,
  namingOf: (object: string, count: number) => Naming,
): Group[] {
  const charges = new Map(charged.map((row) => [row.object, row]));
  const gathered = groups(scene.objects, ({ name }) => keyOf(name)).flatMap(([, members]) => {
    const rows = members.flatMap(({ name }) => charges.get(name) ?? []);
    if (rows.length === 0) return [];
    const triangles = sum(members, (member) => member.triangleCount);
    return {
      ...namingOf(members[0].name, members.length),
      objects: members.length,
      triangles,
      ...wasteOf(rows),
    };
  });
  return sort(gathered, (group) => -group.share);
}

type Waste = Omit<ObjectCharges, "object" | "triangles">;

export function wasteOf(rows: readonly Waste[]): Waste {
  return {
    wastedTriangleTests: sum(rows, (row) => row.wastedTriangleTests),
    wastedNodeTests: sum(rows, (row) => row.wastedNodeTests),
    wastedPerRay: sum(rows, (row) => row.wastedPerRay),
    share: sum(rows, (row) => row.share),
  };
}

export function familiesOf(scene: Scene, charged: readonly ObjectCharges[]): Group[] {
  return gather(scene, charged, familyOf, familyNaming);
}

/** The first words of names whose share of the waste is furthest above their share of the triangles. */
function worstPrefix(scene: Scene, families: readonly Group[]): string | undefined {
  const sums = new Map<string, { waste: number; size: number }>();
  for (const { name, share, triangles } of families) {
    // Longest first, so that it wins a tie.
    for (const { index } of [...name.slice(0, LONGEST_PREFIX).matchAll(WORD_END)].reverse()) {
      const { waste = 0, size = 0 } = sums.get(name.slice(0, index)) ?? {};
      sums.set(name.slice(0, index), { waste: waste + share, size: size + triangles / scene.triangleCount });
    }
  }
  const telling = [...sums].filter(
    ([, { waste, size }]) => waste > FAR_MORE * Math.max(size, families[0].share),
  );
  return greatest(telling, ([, { waste, size }]) => waste - size)?.[0];
}

/** "Car" must not take in "Carpet". The pattern is shown, so it says that only where it needs to. */
function prefixNaming(prefix: string, { objects }: Scene): Naming & { pattern: RegExp } {
  const runsOn = new RegExp(`^${literal(prefix)}[a-z]`);
  const end = objects.some(({ name }) => runsOn.test(name)) ? "(?![a-z])" : "";
  return { name: `${prefix}*`, pattern: new RegExp(`^${literal(prefix)}${end}`) };
}

/** What a report lists, worst first: families, lone objects, and a shared prefix if that explains far more. */
export function suspectsOf(scene: Scene, charged: readonly ObjectCharges[]): Group[] {
  const families = familiesOf(scene, charged);
  const prefix = worstPrefix(scene, families);
  const general = families.find(({ triangles }) => triangles > MOST_OF_SCENE * scene.triangleCount)?.name;
  const shared = prefix === undefined ? undefined : prefixNaming(prefix, scene);
  const hasPrefix = (object: string): boolean => shared?.pattern.test(object) ?? false;
  const keyOf = (object: string): string | null =>
    hasPrefix(object) ? null : familyOf(object) === general ? object : familyOf(object);
  return gather(scene, charged, keyOf, (object, count) => {
    if (count === 1) return { name: object, pattern: object };
    return shared && hasPrefix(object) ? shared : familyNaming(object);
  });
}
