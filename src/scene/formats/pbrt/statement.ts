import { RaycostError } from "../../../runtime/errors.js";
import { quote } from "../scanner.js";

export type Value = number | string | Float64Array | string[];

/** A directive and the values that follow it. Its errors give the cause, and the reader adds the place. */
export class Statement {
  readonly values: Value[] = [];

  constructor(
    readonly directive: string,
    readonly path: string,
    readonly line: number,
  ) {}

  /** All of its values, which must be `count` finite numbers, in brackets or not. */
  numbers(count: number): ArrayLike<number> & Iterable<number> {
    const [first] = this.values;
    const numbers = this.values.length === 1 && first instanceof Float64Array ? first : this.values;
    let isValid = numbers.length === count;
    for (let i = 0; isValid && i < count; i++) isValid = Number.isFinite(numbers[i]);
    if (isValid) return numbers as Float64Array | number[];
    throw new RaycostError(
      `${this.directive} takes ${count === 0 ? "no values" : `${count} finite numbers`}`,
    );
  }

  /** The string that it starts with: a name, a type or a path. */
  name(): string {
    const [first] = this.values;
    const name = Array.isArray(first) ? first[0] : first;
    if (typeof name !== "string") throw new RaycostError(`${this.directive} needs a name in double quotes`);
    return name;
  }

  /** The pairs such as `"float fov" [45]` that follow its name, over any `defaults`. */
  parameters(defaults?: Parameters): Parameters {
    const values = new Map(defaults?.values);
    for (let i = 1; i < this.values.length; i += 2) {
      const [declaration, value] = this.values.slice(i, i + 2);
      if (typeof declaration !== "string") {
        throw new RaycostError(
          'a parameter such as "float radius" is expected. Several values need brackets',
        );
      }
      if (value === undefined)
        throw new RaycostError(`${quote(declaration)} has no value. Is the file truncated?`);
      values.set(declaration.trim().split(/\s+/).at(-1) ?? "", value);
    }
    return new Parameters(values);
  }
}

/** Named values. Types are not compared, since each version of pbrt spells them differently. */
export class Parameters {
  constructor(readonly values: ReadonlyMap<string, Value> = new Map()) {}

  has(name: string): boolean {
    return this.values.has(name);
  }

  /** Without a `fallback`, the parameter is required. */
  list(name: string, fallback?: readonly number[]): ArrayLike<number> {
    const value = this.values.get(name);
    if (value instanceof Float64Array) return value;
    if (typeof value === "number") return [value];
    if (value === undefined && fallback) return fallback;
    throw new RaycostError(
      `the parameter "${name}" ${value === undefined ? "is missing" : "must be numbers"}`,
    );
  }

  /** A list of exactly `count` finite numbers. */
  tuple(name: string, count: number, fallback?: readonly number[]): number[] {
    const list = this.list(name, fallback);
    const numbers = list.length === count ? Array.from(list) : [NaN];
    if (numbers.every(Number.isFinite)) return numbers;
    throw new RaycostError(`the parameter "${name}" must be ${count} finite number${count > 1 ? "s" : ""}`);
  }

  number(name: string, fallback?: number): number {
    return this.tuple(name, 1, fallback === undefined ? undefined : [fallback])[0];
  }

  string(name: string): string {
    const value = this.values.get(name);
    const text = Array.isArray(value) ? value[0] : value;
    if (typeof text === "string") return text;
    throw new RaycostError(
      `the parameter "${name}" ${value === undefined ? "is missing" : "must be a string"}`,
    );
  }
}
