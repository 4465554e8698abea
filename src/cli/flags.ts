/** Makes flags from the library's option schemas, so that a new option needs no work here. */
import { extname } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { rayKinds } from "../trace/ray-sets.js";
import { builders } from "../tree/builders.js";

type Description = z.core.JSONSchema.JSONSchema;

/** Reads the values that were given for some of a command's flags, named as the library's options are. */
export type FlagReader = () => Record<string, unknown>;

/** A number, several numbers with commas between them, or else the text. The library checks the result. */
function parseValue(text: string): unknown {
  const numbers = text.split(",").map((part) => (part.trim() === "" ? NaN : Number(part)));
  if (numbers.some(Number.isNaN)) return text;
  return numbers.length === 1 ? numbers[0] : numbers;
}

/** The options that can be typed on a command line, which leaves out callbacks. */
function describeOptions(schema: z.ZodObject): [name: string, description: Description][] {
  const { properties = {} } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  const options = Object.entries(properties) as [string, Description][];
  return options.filter(([, { type, anyOf }]) => type ?? anyOf);
}

function makeFlag(name: string, { type, enum: choices }: Description, help: string): Option {
  const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  if (type === "boolean") return new Option(flag, help);
  const option = new Option(`${flag} <value>`, choices ? `${help} [${choices.join(", ")}]`.trim() : help);
  return type === "string" ? option : option.argParser(parseValue);
}

/** Adds flags under a heading of their own. */
export function addFlags(command: Command, heading: string, flags: readonly Option[]): FlagReader {
  for (const flag of flags) command.addOption(flag.helpGroup(heading));
  return () => {
    const values = flags.map((flag) => [flag.attributeName(), command.getOptionValue(flag.attributeName())]);
    return Object.fromEntries(values.filter(([, value]) => value !== undefined));
  };
}

export function schemaFlags(schema: z.ZodObject): Option[] {
  return describeOptions(schema).map(([name, option]) => {
    const usual = option.default === undefined ? "" : `(default: ${option.default})`;
    return makeFlag(name, option, `${option.description ?? ""} ${usual}`.trim());
  });
}

/** `--builder`, and each option that any builder takes, with its default for each builder that does. */
export function builderFlags(): Option[] {
  const options = new Map<string, { option: Description; takersByDefault: Map<unknown, string[]> }>();
  for (const [builder, { options: schema }] of Object.entries(builders)) {
    for (const [name, option] of describeOptions(schema)) {
      const entry = options.get(name) ?? { option, takersByDefault: new Map() };
      entry.takersByDefault.set(option.default, [
        ...(entry.takersByDefault.get(option.default) ?? []),
        builder,
      ]);
      options.set(name, entry);
    }
  }
  // A label names a callback, and a command line has none.
  options.delete("label");
  const flags = [...options].map(([name, { option, takersByDefault }]) => {
    const defaults = [...takersByDefault].map(([value, takers]) => `${value} for ${takers.join(", ")}`);
    return makeFlag(name, option, `${option.description ?? ""} (default: ${defaults.join("; ")})`);
  });
  return [new Option("-b, --builder <name>", `one of ${Object.keys(builders).join(", ")}`), ...flags];
}

export function numberFlag(flags: string, help: string): Option {
  return new Option(flags, help).argParser(parseValue);
}

/** Takes three numbers, or an axis such as `z` or `-y`. */
export function directionFlag(flags: string, help: string): Option {
  return new Option(flags, help).argParser((text) => {
    const [, sign, axis] = /^([+-]?)([xyz])$/.exec(text.toLowerCase()) ?? [];
    return axis ? [..."xyz"].map((each) => (each === axis ? Number(`${sign}1`) : 0)) : parseValue(text);
  });
}

export function threadsFlag(): Option {
  return numberFlag("--threads <count>", "how many threads to use (default: one for each core)");
}

export function raysFlag(): Option {
  return new Option("--rays <kind>", `one of ${rayKinds.join(", ")} (default: primary)`);
}

/** Reads a path that must have one of these extensions, so that a wrong one is refused before any work. */
export function pathEndingIn(...extensions: string[]): (path: string) => string {
  return (path) => {
    if (extensions.includes(extname(path).toLowerCase())) return path;
    throw new InvalidArgumentError(`It must end in ${extensions.join(" or ")}.`);
  };
}
