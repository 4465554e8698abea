import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";
import { messageOf, RaycostError } from "../runtime/errors.js";

/** Writes the format that the path's extension names, and makes its folder. */
export function saveByExtension(path: string, formats: Record<string, () => string | Uint8Array>): void {
  const make = formats[extname(String(path)).toLowerCase()];
  if (!make) {
    throw new RaycostError(
      `Cannot save "${path}": the name must end in ${Object.keys(formats).join(" or ")}.`,
    );
  }
  const content = make();
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  } catch (error) {
    throw new RaycostError(`Cannot save "${path}": ${messageOf(error)}`, { cause: error });
  }
}
