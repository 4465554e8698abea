/** Reads and writes `.ipynb` files. */
import { z } from "zod";
import { type Notebook, notebookSchema } from "../report/notebook-format.js";
import { messageOf, RaycostError } from "../runtime/errors.js";

export function parseNotebook(bytes: Uint8Array, path: string): Notebook {
  try {
    return notebookSchema.parse(JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes)));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new RaycostError(`${path} is not a Jupyter notebook of format 4: ${cause}`);
  }
}

/** Sorts keys and splits text into lines, as Jupyter does, so that its saves and ours differ little. */
function asJupyterSaves(this: object, key: string, value: unknown): unknown {
  const isText = key.startsWith("text/") || (key === "text" && "output_type" in this);
  if (isText && typeof value === "string") return value.split(/(?<=\n)/);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function formatNotebook(notebook: Notebook): string {
  return `${JSON.stringify(notebook, asJupyterSaves, 1)}\n`;
}
