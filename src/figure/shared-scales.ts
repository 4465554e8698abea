/** Decides which panels of a grid are drawn on one colour scale. */
import { group } from "d3-array";
import { RaycostError } from "../runtime/errors.js";
import { type ColorOptions, type ColorScale, createColorScale, type Field } from "./color-scale.js";

export interface PlacedField {
  readonly field: Field;
  readonly row: number;
}

export interface SharedScale {
  readonly scale: ColorScale;
  readonly members: readonly PlacedField[];
}

/** The grid's options win. Otherwise what one panel asks for holds for all, unless another contradicts it. */
function agreedOptions(fields: readonly Field[], overrides: ColorOptions): ColorOptions {
  const entries = (["scale", "scheme", "min", "max"] as const).map((name) => {
    const asked = [...new Set(fields.flatMap((field) => field.options?.[name] ?? []))];
    if (overrides[name] === undefined && asked.length > 1) {
      throw new RaycostError(
        `Panels of "${fields[0].label}" share one colour bar, but ask for ${name} ${asked.join(" and ")}. ` +
          `Give the grid a ${name}, or put them in different rows and set share: "row".`,
      );
    }
    return [name, overrides[name] ?? asked[0]];
  });
  return Object.fromEntries(entries);
}

/** One scale for each quantity, over the whole grid or within each row. */
export function shareScales(
  placed: readonly PlacedField[],
  options: ColorOptions,
  byRow: boolean,
): SharedScale[] {
  const groups = group(placed, ({ field, row }) => `${byRow ? row : "all"} ${field.label}`);
  return [...groups.values()].map((members) => {
    const fields = members.map(({ field }) => field);
    return { members, scale: createColorScale(fields, agreedOptions(fields, options)) };
  });
}
