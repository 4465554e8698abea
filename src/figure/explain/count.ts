import { formatNumber } from "../format.js";

/** "1 test", or "1,200 tests". */
export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}
