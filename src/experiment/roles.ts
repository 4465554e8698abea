import { sort } from "d3-array";
import { builtinScenes } from "../scene/builtin/index.js";
import { builders } from "../tree/builders.js";
import { type Cell, raySettingColumns, recordColumns, timeColumns } from "./columns.js";

/** The options that hold a user's function. */
export const callbackOptions: readonly string[] = ["cost", "split"];

/** Every option of every builder, but for `label`, which a sweep pairs with the callbacks. */
export function builderOptionNames(): string[] {
  const names = Object.values(builders).flatMap(({ options }) => Object.keys(options.shape));
  return [...new Set(names)].filter((name) => name !== "label" && name !== "builder");
}

/** Every parameter of every built-in scene, and the one that files take. */
export function sceneParameterColumns(): string[] {
  const names = Object.values(builtinScenes).flatMap(({ parameters }) => Object.keys(parameters.shape));
  return [...new Set([...names, "skipUnsupported"])];
}

/** The columns that say what a run was asked to do, in the order of a table. */
export function settingColumns(): string[] {
  const options = builderOptionNames().filter((name) => !callbackOptions.includes(name));
  const tree = ["builder", "label", ...options, "lazy"];
  const rotation = ["rotation", "rotationX", "rotationY", "rotationZ"];
  return ["scene", ...sceneParameterColumns(), ...rotation, ...tree, ...raySettingColumns];
}

/** The scene and the rays set the task. The other settings are choices, and only those compete. */
export function setsTheTask(column: string): boolean {
  const columns = settingColumns();
  return (
    columns.indexOf(column) < columns.indexOf("builder") || raySettingColumns.some((name) => name === column)
  );
}

/** The exact results among the columns: tree statistics, counters and metrics. */
export function counterColumns(columns: Iterable<string>): string[] {
  const others = new Set<string>([...settingColumns(), ...timeColumns, ...recordColumns]);
  return [...columns].filter((name) => !others.has(name));
}

/** Settings, then exact results, then times, then records. */
export function inColumnOrder(columns: ReadonlySet<string>): string[] {
  const order = [...settingColumns(), ...counterColumns(columns), ...timeColumns, ...recordColumns];
  return sort(columns, (name) => order.indexOf(name));
}

/** A numeric option may also be a word, as `lazyDepth: "all"` is. Its column stays numeric, with a null there. */
export function settingCell(name: string, value: unknown): Cell {
  const isWord = typeof value === "string" && builderOptionNames().includes(name) && takesNumbers(name);
  return isWord || value === undefined ? null : (value as Cell);
}

function takesNumbers(option: string): boolean {
  return Object.values(builders).some(({ options }) => options.shape[option]?.safeParse(1).success);
}
