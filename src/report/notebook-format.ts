/** Jupyter's notebook format, version 4. Fields that we do not use are kept as they are. */
import { z } from "zod";

/** Jupyter stores text either whole or as a list of lines. */
const text = z.union([z.string(), z.array(z.string())]);
const fields = z.record(z.string(), z.unknown());

const output = z.discriminatedUnion("output_type", [
  z.looseObject({ output_type: z.literal("stream"), name: z.string(), text }),
  z.looseObject({ output_type: z.enum(["display_data", "execute_result"]), data: fields, metadata: fields }),
  z.looseObject({
    output_type: z.literal("error"),
    ename: z.string(),
    evalue: z.string(),
    traceback: z.array(z.string()),
  }),
]);

const cell = z.looseObject({
  cell_type: z.enum(["code", "markdown", "raw"]),
  source: text,
  metadata: z.looseObject({ tags: z.array(z.string()).optional() }).default({}),
  attachments: z.record(z.string(), fields).optional(),
  execution_count: z.number().nullish(),
  outputs: z.array(output).optional(),
});

export const notebookSchema = z.looseObject({
  nbformat: z.literal(4),
  metadata: z.looseObject({ kernelspec: z.looseObject({ language: z.string().optional() }).optional() }),
  cells: z.array(cell),
});

export type Notebook = z.infer<typeof notebookSchema>;
export type NotebookCell = z.infer<typeof cell>;
export type Output = z.infer<typeof output>;

export function joinLines(stored: unknown): string {
  return Array.isArray(stored) ? stored.join("") : String(stored);
}
