/** Progress bars for slow work, in a cell or on a terminal. */
import { type Progress, progressEvents } from "../runtime/progress.js";
import { currentCell } from "./cell.js";

/** Work that ends sooner than this shows nothing. */
const SLOW_MS = 500;
const REDRAW_MS = 100;
const BAR_WIDTH = 20;

function describeAmount({ done, total, unit }: Progress): string {
  const [scale, name] = unit === "bytes" ? [1e6, "MB"] : [1, unit];
  const counts = (total > 0 ? [done, total] : [done]).map((count) =>
    (count / scale).toLocaleString("en", { maximumFractionDigits: 1 }),
  );
  return done > 0 || total > 0 ? `${counts.join(" of ")} ${name}` : "";
}

export function describeProgress(progress: Progress, elapsedMs: number): string {
  const { label, done, total } = progress;
  const bar = total > 0 ? "█".repeat(Math.min(done / total, 1) * BAR_WIDTH).padEnd(BAR_WIDTH, "░") : "";
  return [label, bar, describeAmount(progress), `${Math.floor(elapsedMs / 1000)} s`]
    .filter(Boolean)
    .join("  ");
}

/** Replaces the lines that were drawn last. A log file or a pipe gets none. */
function draw(lines: string[]): void {
  const cell = currentCell();
  const { stderr } = process;
  if (cell) {
    cell.status(lines.join("\n"));
  } else if (stderr.isTTY) {
    // A line that wrapped could not be erased.
    stderr.write(`\r${lines.join(" | ").slice(0, (stderr.columns || 80) - 1)}\x1b[K\r`);
  }
}

/** Starts to draw a bar for each piece of slow work. */
export function showProgress(): void {
  const startTimes = new Map<Progress, number>();
  let timer: NodeJS.Timeout | undefined;
  let drawn = "";
  let drawnAt = 0;

  const redraw = (): void => {
    drawnAt = performance.now();
    const lines = [...startTimes]
      .filter(([, start]) => drawnAt - start >= SLOW_MS)
      .map(([progress, start]) => describeProgress(progress, drawnAt - start));
    if (lines.join() !== drawn) draw(lines);
    drawn = lines.join();
  };

  progressEvents.on("progress", (progress) => {
    if (progress.finished) startTimes.delete(progress);
    else if (!startTimes.has(progress)) startTimes.set(progress, performance.now());

    // The timer covers work that seldom reports, and the events cover work that keeps this thread busy.
    if (startTimes.size > 0) {
      timer ??= setInterval(redraw, REDRAW_MS).unref();
    } else {
      clearInterval(timer);
      timer = undefined;
    }
    if (progress.finished || performance.now() - drawnAt >= REDRAW_MS) redraw();
  });
}
