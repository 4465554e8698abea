import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { zipSync } from "three/addons/libs/fflate.module.js";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { InterruptError } from "../../src/runtime/errors.js";
import { progressEvents } from "../../src/runtime/progress.js";
import { hasScene } from "../../src/scene/catalogue.js";
import { fetchScene, install } from "../../src/scene/fetch.js";
import { loadScene } from "../../src/scene/load.js";
import { folder, TRIANGLE, TRIANGLE_OBJ } from "./formats/files.js";

let answer;
let events;
let cache;
let address;
const log = (line) => events.push(line);
const archive = (files, level = 6) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])), {
      level,
    }),
  );
const server = createServer((request, response) => {
  log(`GET ${request.url}`);
  answer(response, request);
});

beforeAll(async () => {
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  address = `http://127.0.0.1:${server.address().port}/`;
});
afterAll(() => {
  server.close().closeAllConnections();
  vi.unstubAllEnvs();
});
beforeEach(() => {
  events = [];
  cache = mkdtempSync(join(folder, "cache-"));
  vi.stubEnv("RAYCOST_CACHE", cache);
  vi.stubEnv("RAYCOST_SCENES", "");
  vi.stubEnv("RAYCOST_MIRROR", address);
});

test("shows the terms first, unpacks only the scene, and downloads once", async () => {
  answer = (response) => response.end(archive({ "textures/a.png": "x", "model/sponza.obj": TRIANGLE_OBJ }));
  await expect(loadScene("sponza")).rejects.toThrow("raycost fetch sponza");
  expect(events).toEqual([]);

  expect(await fetchScene("sponza", { log })).toBe(join(cache, "sponza", "sponza.obj"));
  expect(events.join("\n")).toMatch(/Credit: Frank Meinl.*Terms: .*GET \/sponza\/sponza.zip$/s);
  expect(readdirSync(cache, { recursive: true })).toEqual(["sponza", join("sponza", "sponza.obj")]);
  expect([...(await loadScene("sponza")).triangles()]).toEqual(TRIANGLE);

  await fetchScene("sponza", { log });
  expect(events.filter((line) => line.startsWith("GET"))).toHaveLength(1);
});

test("installs a scene of several files whose checksums match", async () => {
  answer = (response, request) => response.end(request.url);
  const sha256 = createHash("sha256").update("/parts/b.pbrt").digest("hex");
  await install(
    { source: address, folder: "x", file: "a.pbrt", downloads: { "a.pbrt": null, "parts/b.pbrt": sha256 } },
    cache,
  );
  expect(readFileSync(join(cache, "x/parts/b.pbrt"), "utf8")).toBe("/parts/b.pbrt");
  expect(readFileSync(join(cache, "x/a.pbrt"), "utf8")).toBe("/a.pbrt");
});

const corrupt = Buffer.from(
  archive({ "sponza.obj": TRIANGLE_OBJ }, 0).toString("latin1").replace("v 1", "v 2"),
  "latin1",
);

test.each([
  ["a wrong checksum", "bunny", /checksum/, (response) => response.end(TRIANGLE_OBJ)],
  ["a refusal", "bunny", /answered 406/, (response) => response.writeHead(406).end()],
  ["an error page", "plants", /HTML/, (response) => response.end("<html>Sign in</html>")],
  ["a later file that fails", "plants", /checksum/, (response) => response.end("WorldBegin")],
  [
    "a cut connection",
    "sponza",
    /Cannot fetch/,
    (response) => response.writeHead(200, { "Content-Length": 99 }).write("PK", () => response.destroy()),
  ],
  [
    "something that is no archive",
    "sponza",
    /Cannot fetch/,
    (response) => response.end("<html>Sign in</html>"),
  ],
  ["a corrupt archive", "sponza", /CRC/, (response) => response.end(corrupt)],
  [
    "an archive without the scene",
    "sponza",
    /holds no sponza.obj/,
    (response) => response.end(archive({ a: "x" })),
  ],
])("%s leaves nothing behind", async (_, name, message, respond) => {
  answer = respond;
  await expect(fetchScene(name, { log })).rejects.toThrow(message);
  expect(readdirSync(cache)).toEqual([]);
});

test("a download in progress is no scene, and an interrupt removes it", async () => {
  answer = (response) => response.writeHead(200, { "Content-Length": 1000 }).write(TRIANGLE_OBJ);
  const controller = new AbortController();
  let midway;
  progressEvents.on("progress", ({ done, total }) => {
    if (done === 0) return;
    midway ??= { done, total, present: hasScene("bunny") };
    controller.abort();
  });
  await expect(fetchScene("bunny", { log, signal: controller.signal })).rejects.toThrow(InterruptError);
  progressEvents.removeAllListeners();
  expect(midway).toEqual({ done: TRIANGLE_OBJ.length, total: 1000, present: false });
  expect(readdirSync(cache)).toEqual([]);
});

test("only published scenes are fetched", async () => {
  await expect(fetchScene("buny")).rejects.toThrow('Did you mean "bunny"');
  await expect(fetchScene("courtyard")).rejects.toThrow("built in");
  await expect(fetchScene("kitchen", { log() {} })).rejects.toThrow(/no address.*RAYCOST_SCENES/);
  expect(events).toEqual([]);
});

test("what a killed download left is no scene, and goes once it is old", async () => {
  for (const name of [".partial-old", ".partial-new"]) {
    mkdirSync(join(cache, name));
    writeFileSync(join(cache, name, "sponza.obj"), TRIANGLE_OBJ);
  }
  utimesSync(join(cache, ".partial-old"), 0, 0);
  expect(hasScene("sponza")).toBe(false);
  answer = (response) => response.end(archive({ "sponza.obj": TRIANGLE_OBJ }));
  await fetchScene("sponza", { log });
  expect(readdirSync(cache)).toEqual([".partial-new", "sponza"]);
});
