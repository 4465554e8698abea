import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { InterruptError } from "../../src/runtime/errors.js";
import { interruptible } from "../../src/runtime/interrupt.js";
import { progressEvents } from "../../src/runtime/progress.js";
import { builtinScenes } from "../../src/scene/builtin/index.js";
import { completeCamera } from "../../src/scene/camera.js";
import { catalogue, hasScene, listScenes } from "../../src/scene/catalogue.js";
import { loadScene, sceneParameterNames } from "../../src/scene/load.js";
import { folder, load, TRIANGLE, TRIANGLE_OBJ, write } from "./formats/files.js";

beforeEach(() => {
  vi.stubEnv("RAYCOST_SCENES", join(folder, "scenes"));
  vi.stubEnv("RAYCOST_CACHE", join(folder, "cache"));
});
afterEach(() => {
  vi.unstubAllEnvs();
  progressEvents.removeAllListeners();
});

test("takes spaces, accents and upper-case extensions, and names the scene after its file", async () => {
  const scene = await load("mes scènes/Théière 2.OBJ.GZ", gzipSync(TRIANGLE_OBJ));
  expect([...scene.triangles()]).toEqual(TRIANGLE);
  expect([scene.name, scene.objectOf(0)]).toEqual(["Théière 2", "Théière 2"]);
});

test.each(["obj", "ply", "stl", "gltf", "glb", "pbrt", "obj.gz"])(
  "sees through a false .%s",
  async (extension) => {
    const name = `a.${extension}`;
    await expect(load(name, "version https://git-lfs.github.com/spec/v1\noid sha256:0\n")).rejects.toThrow(
      /Git LFS pointer/,
    );
    await expect(load(name, "\n<!DOCTYPE html><title>404</title>")).rejects.toThrow(/HTML/);
    await expect(load(name, "")).rejects.toThrow(/empty|no triangles/);
  },
);

test("names what is wrong with a request", async () => {
  await expect(loadScene("cortyard")).rejects.toThrow('Did you mean "courtyard"');
  await expect(loadScene(join(folder, "gone.obj"))).rejects.toThrow("gone.obj: there is no such file");
  await expect(loadScene(folder)).rejects.toThrow("not a file");
  await expect(load("a.fbx", "x")).rejects.toThrow(/\.obj, \.ply/);
  await expect(load("a.obj.gz", gzipSync(TRIANGLE_OBJ).subarray(0, -6))).rejects.toThrow(/truncated/);
  await expect(load("a.obj", TRIANGLE_OBJ, { triangles: 5 })).rejects.toThrow(/Unknown .* "triangles"/);
  await expect(loadScene("courtyard", { sead: 1 })).rejects.toThrow('Did you mean "seed"');
});

test("reports progress, and stops when interrupted", async () => {
  const contents = TRIANGLE_OBJ + "# padding\n".repeat(400_000);
  const path = write("long.obj", contents);
  const seen = [];
  progressEvents.on("progress", ({ done }) => seen.push(done));
  await loadScene(path);
  expect(new Set(seen).size).toBeGreaterThan(3);
  expect(seen.at(-1)).toBe(contents.length);

  const controller = new AbortController();
  progressEvents.on("progress", ({ done }) => done > 0 && controller.abort());
  await expect(interruptible(() => loadScene(path), controller.signal)).rejects.toThrow(InterruptError);
  expect(seen.at(-1)).toBeLessThan(contents.length);
});

test("the catalogue lists the built-in scenes, with their views", async () => {
  const { builtin } = catalogue();
  expect(Object.keys(builtin).sort()).toEqual(Object.keys(builtinScenes).sort());
  for (const [name, { views, credit }] of Object.entries(builtin)) {
    if (!hasScene(name)) continue;
    const scene = await loadScene(
      name,
      sceneParameterNames(name).includes("triangles") ? { triangles: 20_000 } : {},
    );
    expect([scene.name, Object.keys(scene.views), Boolean(scene.credit)]).toEqual([
      name,
      views,
      Boolean(credit),
    ]);
  }
  expect(sceneParameterNames("a.obj")).toEqual(["skipUnsupported"]);
});

test("a missing published scene says how to get it", async () => {
  expect(hasScene("san-miguel")).toBe(false);
  await expect(loadScene("san-miguel")).rejects.toThrow(/raycost fetch san-miguel.*RAYCOST_SCENES/);
  expect(() => hasScene("sponsa")).toThrow('Did you mean "sponza"');
});

test("RAYCOST_SCENES comes before the cache, and views follow the scale of a copy", async () => {
  const box = (size) => `v 0 0 0\nv ${size} 0 0\nv 0 ${size} ${size}\nf 1 2 3\n`;
  write("cache/sponza/sponza.obj", box(1));
  const small = await loadScene("sponza");
  write("scenes/sponza/sponza.obj", box(8));
  const large = await loadScene("sponza");
  expect(large.camera("atrium").eye).toEqual(small.camera("atrium").eye.map((value) => 8 * value));
  expect([large.name, large.credit]).toEqual(["sponza", expect.stringContaining("Frank Meinl")]);
});

test("a partial copy says that it is one", async () => {
  const shape = 'WorldBegin Shape "trianglemesh" "point P" [0 0 0 1 0 0 0 1 1] "integer indices" [0 1 2]';
  write("scenes/pbrt/plants/plants-dusk-partial.pbrt", `Camera "perspective" ${shape}`);
  const scene = await loadScene("plants");
  expect(scene.credit).toContain("partial");
  expect(Object.keys(scene.views)).toHaveLength(2);
  expect(listScenes().find(({ name }) => name === "plants").note).toContain("partial");
});

test("a partial copy under the usual name is known by its size", () => {
  const noteOf = (contents) => {
    write("scenes/bathroom/bathroom.ply", contents);
    return listScenes().find(({ name }) => name === "bathroom").note;
  };
  expect(noteOf(Buffer.alloc(catalogue().published.bathroom.partial.bytes))).toContain("3 of its 855");
  expect(noteOf("ply")).toBeUndefined();
});

test("every published scene has a credit, terms and sound views", () => {
  for (const { credit, terms, views } of Object.values(catalogue().published)) {
    expect([credit, terms]).toEqual([expect.any(String), expect.any(String)]);
    for (const view of Object.values(views)) expect(completeCamera(view)).toEqual(view);
  }
});
