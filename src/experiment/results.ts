import type { Table, Vector } from "apache-arrow";
import { sort } from "d3-array";
import { type Cell, type Cells, medianTimeColumns, type SweepTable, textColumns } from "./columns.js";
import { inColumnOrder } from "./roles.js";
import { FORMAT_KEY, FORMAT_VERSION, PROVENANCE_KEY, type Provenance, provenanceOf } from "./provenance.js";

/** Code that reads a table can count on these columns, even if every run failed. */
const alwaysPresent = ["testsPerRay", ...medianTimeColumns, "error"];

/** A sweep's table as plain values. */
export interface Results {
  provenance: Provenance;
  rows: Cells[];
}

export function cellsOf(table: Table): Cells[] {
  const columns = table.schema.fields.map(({ name }, at): [string, Cell[]] => [
    name,
    [...(table.getChildAt(at) ?? [])],
  ]);
  return Array.from({ length: table.numRows }, (_, row) =>
    Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]])),
  );
}

export function resultsOf(table: Table): Results {
  return { provenance: provenanceOf(table), rows: cellsOf(table) };
}

/** Puts rows in the sweep's order, and lists in the provenance the scenes and machines that they name. */
export function collect(provenance: Provenance, rows: Cells[], sources: readonly Results[]): Results {
  const ordered = sort(rows, (row) => row.order as number);
  const known = [provenance, ...sources.map((source) => source.provenance)].flatMap(
    ({ machines }) => machines,
  );
  const used = new Set(rows.map((row) => row.machine));
  const machines = [...new Map(known.map((machine) => [machine.id, machine])).values()];
  const scenes = new Map(
    ordered
      .filter((row) => row.sceneHash)
      .map(({ scene, sceneHash }) => [
        `${sceneHash} ${scene}`,
        { scene: `${scene}`, sceneHash: `${sceneHash}` },
      ]),
  );
  return {
    provenance: {
      ...provenance,
      scenes: [...scenes.values()],
      machines: machines.filter(({ id }) => used.has(id)),
    },
    rows: ordered,
  };
}

export async function toTable({ provenance, rows }: Results): Promise<SweepTable> {
  const arrow = await import("apache-arrow");
  const columnOf = (name: string): Vector => {
    const cells = rows.map((row) => row[name] ?? null);
    const kind = textColumns.has(name) ? "string" : typeof cells.find((cell) => cell !== null);
    if (kind === "string") return arrow.vectorFromArray(cells as string[], new arrow.Utf8());
    if (kind === "boolean") return arrow.vectorFromArray(cells as boolean[], new arrow.Bool());
    // Plot's reducers throw on Int64, and a Float64 holds every count exactly.
    return arrow.vectorFromArray(cells as number[], new arrow.Float64());
  };
  const names = inColumnOrder(new Set([...rows.flatMap((row) => Object.keys(row)), ...alwaysPresent]));
  const table = new arrow.Table(Object.fromEntries(names.map((name) => [name, columnOf(name)])));
  table.schema.metadata
    .set(FORMAT_KEY, String(FORMAT_VERSION))
    .set(PROVENANCE_KEY, JSON.stringify(provenance));
  return table as unknown as SweepTable;
}
