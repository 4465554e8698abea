import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { format } from "node:util";
import type { Table } from "apache-arrow";
import { Figure } from "../figure/figure.js";
import { table } from "../figure/table.js";
import { RaycostError } from "../runtime/errors.js";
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

/** Whether a value is of little use as plain text. */
export function isRich(value: unknown): boolean {
  return isDisplayable(value) || isArrowTable(value);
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
 * Displays values in order: figures as pictures; Arrow tables, records and arrays of records as tables;
 * anything else as text. In a script, it prints tables, and saves figures in a temporary folder and
 * prints their paths.
 */
export function show(...values: unknown[]): void {
  const cell = currentCell();
  for (const value of values) {
    if (value instanceof Promise) throw new RaycostError("show was given a promise. Await it first.");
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
