import { inspect } from "node:util";
import { distance } from "fastest-levenshtein";
import { z } from "zod";
import { RaycostError } from "./errors.js";
import { grouped } from "./messages.js";

/** More than any function has options, and far fewer than a scene may have objects. */
const MAX_LISTED = 60;

/** The valid name that was probably meant, if any is near. Case does not count. */
function nearestName(name: string, valid: readonly string[]): string | undefined {
  const typed = name.toLowerCase();
  const letters = (word: string): string => [...word].sort().join("");
  // Best is a slip of the fingers, then a part of the name, then a name that is more than half the same.
  const candidates = valid.flatMap((each) => {
    const meant = each.toLowerCase();
    const [short, long] = typed.length < meant.length ? [typed, meant] : [meant, typed];
    const edits = distance(typed, meant);
    const isSlip = edits <= long.length / 4 || (edits === 2 && letters(typed) === letters(meant));
    const isPart = short.length > 2 ? long.includes(short) : short.length === 2 && long.startsWith(short);
    const rank = [isSlip, isPart, edits === 1 || edits < long.length / 2].indexOf(true);
    return rank < 0 ? [] : [{ each, rank, edits }];
  });
  return candidates.sort((a, b) => a.rank - b.rank || a.edits - b.edits)[0]?.each;
}

/** The error for a name that is not among the valid ones. It suggests one that is near. */
export function unknownName(what: string, name: string, valid: readonly string[]): RaycostError {
  const nearest = nearestName(String(name), valid);
  const hint = nearest === undefined ? "" : ` Did you mean "${nearest}"?`;
  const listed = valid.length > MAX_LISTED ? valid.slice(0, MAX_LISTED / 3) : valid;
  const more = listed.length < valid.length ? `, and ${grouped(valid.length - listed.length)} more` : "";
  const list = valid.length > 0 ? ` Valid: ${listed.join(", ")}${more}.` : "";
  return new RaycostError(`Unknown ${what} "${name}".${hint}${list}`);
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
