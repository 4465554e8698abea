import { z } from "zod";
import { MAX_FLAT_TRIANGLES } from "../../runtime/geometry.js";
import { parseOptions } from "../../runtime/options.js";
import { assembleScene, type SceneDescription } from "../create.js";
import { Random } from "../random.js";
import type { Scene } from "../scene.js";
import { cornellBox, cornellDragon, DRAGON_TRIANGLES } from "./cornell.js";
import { courtyard } from "./courtyard.js";
import { herd } from "./herd.js";
import { meadow } from "./meadow.js";
import { voxelCity } from "./voxel-city.js";

export interface BuiltinScene {
  readonly parameters: z.ZodObject;
  /** Validates the parameters, fills in their defaults and generates the scene. */
  build(parameters?: unknown): Promise<Scene>;
}

interface Recipe {
  readonly name: string;
  readonly triangles: { readonly least: number; readonly usual: number; readonly most?: number };
  generate(triangles: number, random: Random): SceneDescription | Promise<SceneDescription>;
}

const recipes: readonly Recipe[] = [
  {
    name: "cornell-box",
    triangles: { least: 100, usual: 100_000 },
    generate: cornellBox,
  },
  {
    name: "cornell-dragon",
    triangles: { least: 1000, usual: DRAGON_TRIANGLES, most: 1_000_000 },
    generate: cornellDragon,
  },
  {
    name: "voxel-city",
    triangles: { least: 1000, usual: 200_000, most: 15_000_000 },
    generate: voxelCity,
  },
  {
    name: "courtyard",
    triangles: { least: 10_000, usual: 200_000 },
    generate: courtyard,
  },
  {
    name: "herd",
    triangles: { least: 1000, usual: 134_000, most: 10_000_000 },
    generate: herd,
  },
  {
    name: "meadow",
    triangles: { least: 5000, usual: 400_000, most: 100_000_000 },
    generate: meadow,
  },
];

function toBuiltin({ name, triangles: size, generate }: Recipe): BuiltinScene {
  const parameters = z.strictObject({
    triangles: z
      .number()
      .min(size.least)
      .max(size.most ?? MAX_FLAT_TRIANGLES)
      .default(size.usual)
      .describe("About how many triangles the scene has"),
    seed: z.int32().default(1).describe("Chooses among scenes of the same kind and size"),
  });
  const build = async (given: unknown = {}): Promise<Scene> => {
    const { triangles, seed } = parseOptions(parameters, given, name);
    return assembleScene({ name, ...(await generate(Math.round(triangles), new Random(seed))) });
  };
  return { parameters, build };
}

/** The scenes that are generated from a size and a seed, by name. */
export const builtinScenes: Readonly<Record<string, BuiltinScene>> = Object.fromEntries(
  recipes.map((recipe) => [recipe.name, toBuiltin(recipe)]),
);
