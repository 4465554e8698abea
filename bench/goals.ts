import { mean } from "d3-array";
import { digits, printTable } from "./output.js";

export type Goal = { readonly atLeast: number } | { readonly atMost: number };

/** One figure, and the goal for it. */
export interface Check {
  readonly name: string;
  readonly figure: number | undefined;
  readonly goal: Goal;
}

export function geometricMean(values: number[]): number {
  return values.some(Number.isNaN) ? NaN : Math.exp(mean(values, Math.log) ?? NaN);
}

export function describeGoal(goal: Goal): string {
  return "atLeast" in goal ? `at least ${goal.atLeast}` : `at most ${goal.atMost}`;
}

export function verdict(figure: number | undefined, goal: Goal): string {
  if (figure === undefined || Number.isNaN(figure)) return "not measured";
  const met = "atLeast" in goal ? figure >= goal.atLeast : figure <= goal.atMost;
  return met ? "met" : "**missed**";
}

export function printChecks(title: string, checks: Check[]): void {
  const rows = checks.map(({ name, figure, goal }) => [
    name,
    digits(figure),
    describeGoal(goal),
    verdict(figure, goal),
  ]);
  printTable(title, ["Target", "Measured", "Goal", "Result"], rows);
}
