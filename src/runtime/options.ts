import { inspect } from "node:util";
import { closest } from "fastest-levenshtein";
import { z } from "zod";
import { RaycostError } from "./errors.js";
import { grouped } from "./messages.js";

/** More than any function has options, and far fewer than a scene may have objects. */
const MAX_LISTED = 60;

/** The error for a name that is not among the valid ones. It suggests the nearest. */
export function unknownName(what: string, name: string, valid: readonly string[]): RaycostError {
  const more = valid.length > MAX_LISTED ? ` and ${grouped(valid.length - MAX_LISTED)} more` : "";
  const listed = valid.slice(0, MAX_LISTED).join(", ") + more;
  const hint = valid.length > 0 ? ` Did you mean "${closest(name, valid)}"? Valid: ${listed}.` : "";
  return new RaycostError(`Unknown ${what} "${name}".${hint}`);
}

/** Validates options and fills in defaults. Errors name the `owner`, the option and its value. */
export function parseOptions<Schema extends z.ZodType>(
  schema: Schema,
  given: unknown,
  owner: string,
): z.output<Schema> {
  const result = schema.safeParse(given, { reportInput: true });
  if (result.success) return result.data;

  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  if (issue.code === "unrecognized_keys" && issue.path.length === 0 && schema instanceof z.ZodObject) {
    throw unknownName(`${owner} option`, issue.keys[0], Object.keys(schema.shape));
  }
  const place = issue.path.length > 0 ? `option "${issue.path.join(".")}"` : "options";
  if (
    issue.code === "invalid_value" &&
    typeof issue.input === "string" &&
    typeof issue.values[0] === "string"
  ) {
    throw unknownName(`value for ${owner} ${place}:`, issue.input, issue.values.map(String));
  }
  const value = inspect(issue.input, { depth: 1, maxArrayLength: 8, breakLength: Infinity });
  throw new RaycostError(`Bad ${owner} ${place}: ${value}. ${issue.message}.`);
}
