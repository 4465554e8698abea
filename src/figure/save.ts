import { extname } from "node:path";
import { RaycostError } from "../runtime/errors.js";
import { writeWhole } from "../runtime/files.js";

/** Writes the format that the path's extension names, and makes its folder. */
export function saveByExtension(path: string, formats: Record<string, () => string | Uint8Array>): void {
  const make = formats[extname(String(path)).toLowerCase()];
  if (!make) {
    throw new RaycostError(
      `Cannot save "${path}": the name must end in ${Object.keys(formats).join(" or ")}.`,
    );
  }
  writeWhole(path, make());
}
