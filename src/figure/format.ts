/** How numbers and users' words are written in figures and tables. */
import { format } from "d3-format";

const plain = format(",.12~r");
const compact = format(".6~s");

/** The label of a run that has no callback. */
export const BUILT_IN = "built-in";

/** Text on one line, without the control characters that XML forbids and terminals obey. */
export function oneLine(text: string): string {
  return text.replace(/[\t\r\n]+/g, " ").replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
}

/** A whole number in full; any other to `digits` significant digits, but with all of its whole part. */
export function formatNumber(value: number, digits = 3): string {
  if (!Number.isFinite(value)) return String(value).replace("-", "−").replace("Infinity", "∞");
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-3)) return format(`.${digits - 1}~e`)(value);
  const isWhole = Number.isInteger(value) || size >= 10 ** digits;
  return isWhole ? format(",.0f")(value) : plain(Number(value.toPrecision(digits)));
}

export function formatSigned(value: number): string {
  return `${value > 0 ? "+" : ""}${formatNumber(value)}`;
}

/** A short label for an axis. Small values get an exponent, as "5m" on an axis of milliseconds would mislead. */
export function formatTick(value: number, largest: number = Math.abs(value)): string {
  return largest >= 1e4 && Math.abs(value) >= 1e3 ? compact(value) : formatNumber(value, 6);
}

/** A measurement in three digits, for a bar or a cell. */
export function formatMeasure(value: number): string {
  return Math.abs(value) < 1e4 ? formatNumber(value) : formatTick(Number(value.toPrecision(3)));
}

/** A share of a whole. One that is not quite none or all is never rounded to look so. */
export function formatShare(share: number): string {
  if (share > 0.99 && share < 1) return "over 99%";
  return `${formatNumber(100 * share, 2)}%`;
}

/** Any value of a table's cell or an ordinal axis. */
export function formatValue(value: unknown): string {
  return typeof value === "number" ? formatNumber(value, 4) : oneLine(String(value));
}
