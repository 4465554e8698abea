/** The report is Markdown on standard output. Progress goes to standard error. */
import { markdownTable } from "markdown-table";
import type { Timing } from "./timing.js";

export function paragraph(text: string): void {
  console.log(`${text}\n`);
}

export function progress(text: string): void {
  console.error(`... ${text}`);
}

/** Reports work that went wrong. The rest goes on, and the benchmark exits with an error. */
export function fail(what: string, error: unknown): void {
  paragraph(`**Failed:** ${what}: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}

const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** Three significant digits, or a dash for what was not measured. */
export function digits(value: number | undefined): string {
  return value === undefined || Number.isNaN(value) ? "-" : threeDigits.format(value);
}

/** Such as "41.2 (+3%)": the best time, or a figure made from it, and the spread of the laps. */
export function withSpread(timing: Timing | undefined, figure = timing?.ms): string {
  return timing ? `${digits(figure)} (+${Math.round(100 * timing.spread)}%)` : "-";
}

export function printTable(title: string, header: string[], rows: string[][]): void {
  if (rows.length === 0) return;
  paragraph(`### ${title}`);
  paragraph(markdownTable([header, ...rows].map((row) => row.map((cell) => cell.replaceAll("|", "\\|")))));
}
