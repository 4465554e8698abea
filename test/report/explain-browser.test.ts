/** Needs Chromium, on the PATH or named by RAYCOST_CHROMIUM. Without one it is skipped, except where CI is set. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { explain } from "../../src/report/index.js";
import { createScene } from "../../src/scene/index.js";
import { render } from "../../src/trace/index.js";
import { buildTree } from "../../src/tree/index.js";
import { mesh, mixed, rowsOf } from "../explain/scenes.js";
import { temporaryFolders } from "../notebook/helpers.js";
import { soup } from "../tree/shapes.js";

const executablePath =
  process.env.RAYCOST_CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find(existsSync);

const folder = temporaryFolders()();
const hostile = '</div><script>alert(1)</script><img src=x onerror="alert(2)">';
const scene = mixed.merge(
  createScene({ name: hostile, credit: hostile, shapes: [mesh(hostile, soup(200, 9, 1))] }),
);
const size = { width: 40, height: 30 };

function expectedTip(name, frame, x, y) {
  const pixel = 40 * y + x;
  const hit = frame.triangle[pixel];
  const counters = ["tests", "boxTests", "triangleTests", "triangleHits", "nodeVisits"];
  if (frame.tree.family === "kd") counters.push("planeTests");
  return {
    [name]: `pixel (${x}, ${y})`,
    object: hit < 0 ? "nothing was hit" : frame.tree.scene.objectOf(hit),
    triangle: hit < 0 ? "–" : String(hit),
    ...Object.fromEntries(
      counters.map((counter) => [counter, frame[counter][pixel].toLocaleString("en-US")]),
    ),
  };
}

test.skipIf(!executablePath && !process.env.CI)(
  "hovering shows a pixel's counters and object, offline",
  async () => {
    expect(executablePath, "Chromium was not found").toBeDefined();
    const report = await explain(scene, size);
    const path = join(folder, "report.html");
    report.save(path);

    const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ offline: true });
    const surprises = [];
    page.on("dialog", (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
    page.on("pageerror", (error) => surprises.push(error.message));
    page.on("console", (message) => surprises.push(message.text()));
    page.on(
      "request",
      (request) => /^(data:|blob:)|report\.html$/.test(request.url()) || surprises.push(request.url()),
    );
    await page.goto(pathToFileURL(path).href);

    const tip = page.getByRole("tooltip");
    const readTip = async () =>
      Object.fromEntries(
        await tip
          .locator("tr")
          .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))),
      );
    const trials = [
      ["As given", scene, {}],
      ["kd-exact", scene, { builder: "kd-exact" }],
      [`Without ${hostile}`, mixed, {}],
    ];
    // In the narrow window, the pictures are scaled down.
    for (const width of [1200, 500]) {
      await page.setViewportSize({ width, height: 800 });
      for (const [name, shown, options] of trials) {
        const frame = await render(await buildTree(shown, options), size);
        const index = rowsOf(report.changes).findIndex(({ change }) => change === name);
        const panel = page.locator(`[data-frame="${index}"]`).first();
        const box = await panel.boundingBox();
        for (const [x, y] of [
          [0, 0],
          [22, 13],
          [39, 29],
        ]) {
          await panel.hover({
            position: { x: ((x + 0.5) * box.width) / 40, y: ((y + 0.5) * box.height) / 30 },
          });
          await expect.poll(readTip, { timeout: 10_000 }).toMatchObject(expectedTip(name, frame, x, y));
          expect(await tip.isVisible()).toBe(true);
        }
      }
    }
    await page.locator("h1").hover();
    await tip.waitFor({ state: "hidden" });
    expect(await page.locator(".summary").textContent()).toContain(`The worst object is "${hostile}"`);
    expect(surprises).toEqual([]);
  },
);
