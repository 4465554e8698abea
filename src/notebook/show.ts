import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { format, types } from "node:util";
import type { Table } from "apache-arrow";
import { Figure } from "../figure/figure.js";
import { heatmap, isFrame } from "../figure/heatmap.js";
import { table } from "../figure/table.js";
import { RaycostError } from "../runtime/errors.js";
import { Scene } from "../scene/scene.js";
import type { Trace } from "../trace/result.js";
import { Tree } from "../tree/tree.js";
import { currentCell } from "./cell.js";

interface Displayable {
  bundle(): Record<string, string>;
}

export function isArrowTable(value: unknown): value is Table {
  // The mark that Arrow's own `Table.isTable` reads, so that Arrow need not be loaded.
  return Symbol.for("apache-arrow/Table") in Object(value);
}

function isDisplayable(value: unknown): value is Displayable {
  return typeof (value as Partial<Displayable> | undefined)?.bundle === "function";
}

function isTrace(value: unknown): value is Trace {
  const { tree, tests } = Object(value) as Partial<Trace>;
  return tree instanceof Tree && tests instanceof Uint32Array;
}

/** What stands for one of raycost's own objects, whose fields would fill pages. */
function summaryOf(value: unknown): object | undefined {
  if (isTrace(value)) return isFrame(value) ? heatmap(value) : table([value.stats()]);
  if (value instanceof Tree) {
    return table([{ builder: value.options.builder, ...value.stats(), buildMs: value.buildMs }]);
  }
  if (!(value instanceof Scene)) return undefined;
  const { name, triangleCount, objects, views } = value;
  return table([{ name, triangleCount, objects: objects.length, views: Object.keys(views).join(", ") }]);
}

/** Whether a value is of little use as plain text. */
export function isRich(value: unknown): boolean {
  const isOurs = isTrace(value) || value instanceof Tree || value instanceof Scene;
  return isOurs || types.isPromise(value) || isDisplayable(value) || isArrowTable(value);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return Object.getPrototypeOf(value) === Object.prototype && Object.keys(value).length > 0;
}

function bundleOf(value: unknown): Record<string, string> {
  if (isDisplayable(value)) return value.bundle();
  const isRows = Array.isArray(value) && value.length > 0 && value.every(isRecord);
  if (isRows || isArrowTable(value) || isRecord(value)) return table(value).bundle();
  return { "text/plain": format(value) };
}

let scriptFolder: string | undefined;
let scriptFigures = 0;

/** A script has nowhere to draw, so its figures become files. */
function print(value: unknown): void {
  if (value instanceof Figure) {
    scriptFolder ??= mkdtempSync(join(tmpdir(), "raycost-figures-"));
    const path = join(scriptFolder, `figure-${++scriptFigures}.png`);
    value.save(path);
    console.log(`Figure saved as ${path}`);
  } else {
    console.log(bundleOf(value)["text/plain"]);
  }
}

/**
 * Displays values in order: figures as pictures; frames as heatmaps; Arrow tables, records and arrays of
 * records as tables; scenes, trees and traces by their main figures; anything else as text. In a script, it
 * prints tables, and saves figures in a temporary folder and prints their paths.
 */
export function show(...values: unknown[]): void {
  const cell = currentCell();
  for (const given of values) {
    const value = summaryOf(given) ?? given;
    if (types.isPromise(value)) throw new RaycostError("show was given a promise: is an await missing?");
    if (Array.isArray(value) && value.some(isRich)) {
      show(...value);
    } else if (cell) {
      // A figure's picture has more pixels than its size on the page, to stay sharp.
      const metadata = value instanceof Figure ? { "image/png": { width: value.width } } : {};
      cell.publish("display_data", { data: bundleOf(value), metadata });
    } else {
      print(value);
    }
  }
}
