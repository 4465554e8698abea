import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Cell } from "../../src/notebook/cell.js";
import { Outputs } from "../../src/notebook/outputs.js";
import { describeProgress, showProgress } from "../../src/notebook/progress.js";
import { withProgress } from "../../src/runtime/progress.js";

showProgress();

let written;
beforeEach(() => {
  vi.useFakeTimers();
  written = [];
  vi.spyOn(process.stderr, "write").mockImplementation((text) => written.push(text));
  Object.assign(process.stderr, { isTTY: true, columns: 60 });
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function work(stepMs, label = "Sweeping") {
  return withProgress({ label, unit: "runs", total: 4 }, async (report) => {
    for (let done = 1; done <= 4; done++) {
      vi.advanceTimersByTime(stepMs);
      report(done);
    }
  });
}

test.each([
  [{ unit: "runs", done: 1, total: 4 }, "Work  █████░░░░░░░░░░░░░░░  1 of 4 runs  2 s"],
  [{ unit: "bytes", done: 1_500_000, total: 0 }, "Work  1.5 MB  2 s"],
  [{ unit: "nodes", done: 0, total: 0 }, "Work  2 s"],
])("describes %j", (progress, line) => {
  expect(describeProgress({ label: "Work", ...progress }, 2500)).toBe(line);
});

test("quick work shows nothing", async () => {
  await work(100);
  expect(written).toEqual([]);
});

test("slow work redraws one line of a terminal, then erases it", async () => {
  await work(1000, "A label so long that the line would wrap");
  expect(written.length).toBeGreaterThan(3);
  expect(written.join("")).not.toContain("\n");
  expect(written.every((text) => text.replace("\x1b[K", "").trim().length < 60)).toBe(true);
  expect(written.at(-1)).toBe("\r\x1b[K\r");
  expect(vi.getTimerCount()).toBe(0);
});

test("a log file gets no bar", async () => {
  process.stderr.isTTY = false;
  await work(1000);
  expect(written).toEqual([]);
});

test("a cell shows a bar while it runs, and keeps only its own outputs", async () => {
  const saved = new Outputs();
  const seen = [];
  const cell = new Cell((type, content) => {
    saved.receive(type, content);
    seen.push(saved.list.map((output) => output.text ?? output.data["text/plain"]));
  });
  cell.start();
  cell.publish("stream", { name: "stdout", text: "before" });
  await work(1000);
  cell.publish("display_data", { data: { "text/plain": "after" }, metadata: {} });
  cell.finish();
  await work(1000);

  expect(seen).toContainEqual(["before", expect.stringContaining("2 of 4 runs")]);
  expect(seen.at(-1)).toEqual(["before", "after"]);
  expect(written).toEqual([]);
});
