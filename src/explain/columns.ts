/** Makes Arrow tables of typed arrays, without copying them. */
import type { Table, Vector } from "apache-arrow";

/** A column of text with few distinct values: `names[codes[row]]`, or null where the code is -1. */
export interface Labels {
  codes: Int32Array;
  names: readonly string[];
}

type Column = Int32Array | Uint32Array | Float32Array | Float64Array | Labels;

/** Numbers texts from 0, in the order that they first come. */
export function numberOf(known: Map<string, number>, text: string): number {
  if (!known.has(text)) known.set(text, known.size);
  return known.get(text) as number;
}

export function labels(values: readonly (string | null)[]): Labels {
  const known = new Map<string, number>();
  const codes = new Int32Array(values.map((value) => (value === null ? -1 : numberOf(known, value))));
  return { codes, names: [...known.keys()] };
}

/** The named fields of some records, as columns. A field is text in every record, or a number in every one. */
export function columnsOf<Row>(
  rows: readonly Row[],
  kinds: { [Name in keyof Row]?: "text" | "number" },
): Record<string, Column> {
  const columnOf = (name: keyof Row): Column =>
    kinds[name] === "text"
      ? labels(rows.map((row) => row[name] as string | null))
      : Float64Array.from(rows, (row) => row[name] as number);
  return Object.fromEntries(Object.keys(kinds).map((name) => [name, columnOf(name as keyof Row)]));
}

export async function arrowTable(columns: Record<string, Column>): Promise<Table> {
  const arrow = await import("apache-arrow");
  const toVector = (column: Column): Vector => {
    if (!("codes" in column)) return arrow.makeVector(column as Float64Array);
    const { codes, names } = column;
    const data = arrow.makeData({
      type: new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32()),
      data: codes.map((code) => Math.max(code, 0)),
      length: codes.length,
      dictionary: arrow.vectorFromArray(names, new arrow.Utf8()),
      ...(codes.includes(-1) && { nullBitmap: arrow.util.packBools(codes.map((code) => code + 1)) }),
    });
    return arrow.makeVector(data);
  };
  return new arrow.Table(
    Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, toVector(column)])),
  );
}
