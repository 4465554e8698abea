import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { cameraAxes } from "../../../src/scene/camera.js";
import { render } from "../../../src/trace/index.js";
import { buildTree } from "../../../src/tree/index.js";
import { expectClose, isClosed } from "../surface.js";
import { areaOf, load, ply, TRIANGLE, write } from "./files.js";

const SHAPE = `Shape "trianglemesh" "point P" [${TRIANGLE.join(" ")}] "integer indices" [0 1 2]\n`;
const pbrt = (text, options = {}) => load("scene.pbrt", text, options);

/** Each triangle's first corner: where the transform takes the origin. */
async function origins(text) {
  const scene = await pbrt(text.replaceAll("*", SHAPE));
  return Array.from({ length: scene.triangleCount }, (_, i) => scene.triangle(i).slice(0, 3).join(" "));
}

describe("transforms and attributes", () => {
  test.each([
    ["Translate 1 0 0 Scale 2 2 2 Translate 0 1 0 *", ["1 2 0"]],
    ["Rotate 90 0 0 5 Translate 1 0 0 *", ["0 1 0"]],
    ["Translate 9 9 9 Transform [1 0 0 0 0 1 0 0 0 0 1 0 1 2 3 1] *", ["1 2 3"]],
    ["Scale 2 2 2 ConcatTransform [1 0 0 0 0 1 0 0 0 0 1 0 1 2 3 1] * Identity *", ["2 4 6", "0 0 0"]],
    ["Transform [2 0 0 0 0 2 0 0 0 0 2 0 2 4 6 2] *", ["1 2 3"]],
    ["Translate 5 0 0 WorldBegin * WorldEnd", ["0 0 0"]],
    ["Translate 1 0 0 AttributeBegin Translate 1 0 0 * AttributeEnd *", ["2 0 0", "1 0 0"]],
    ["TransformBegin Translate 1 0 0 * TransformEnd * AttributeEnd", ["1 0 0", "0 0 0"]],
    ['Translate 1 0 0 CoordinateSystem "a" Identity CoordSysTransform "a" *', ["1 0 0"]],
    ['LookAt 1 2 3 1 2 4 0 1 0 Camera "perspective" WorldBegin CoordSysTransform "camera" *', ["1 2 3"]],
    [
      "ActiveTransform EndTime Translate 9 0 0 ActiveTransform StartTime Translate 0 1 0 ActiveTransform All Translate 0 0 1 *",
      ["0 1 1"],
    ],
  ])("%s", async (text, expected) => {
    expect(await origins(text)).toEqual(expected);
  });

  test("an instance's transform applies over that of its object's shapes, and the geometry is shared", async () => {
    const text = `ObjectBegin "leaf" Translate 1 0 0 * ObjectEnd ObjectBegin "unused" * ObjectEnd
      ObjectInstance "leaf" Scale 3 3 3 ObjectInstance "leaf"`;
    expect(await origins(text)).toEqual(["1 0 0", "3 0 0"]);
    const { placements, objects } = await pbrt(text.replaceAll("*", SHAPE));
    expect(placements[0].geometries).toBe(placements[1].geometries);
    expect(objects).toEqual([{ name: "leaf", triangleCount: 2 }]);
  });

  test("an object may be defined after its use", async () => {
    expect(await origins('ObjectInstance "a" ObjectBegin "a" Translate 1 0 0 * ObjectEnd')).toEqual([
      "1 0 0",
    ]);
  });

  test("paths are from the main file's folder, and only Include leaves its transform behind", async () => {
    write("parts/outer.pbrt", 'Translate 1 0 0 Include "parts\\été 2.pbrt.gz"');
    write("parts/été 2.pbrt.gz", gzipSync(SHAPE));
    expect(await origins('Include "parts/outer.pbrt" *')).toEqual(["1 0 0", "1 0 0"]);
    expect(await origins('Import "parts/outer.pbrt" *')).toEqual(["1 0 0", "0 0 0"]);
  });

  test("objects are named by material, or else by file or type", async () => {
    write("wheel.pbrt", SHAPE);
    const { objects } = await pbrt(
      `${SHAPE} Include "wheel.pbrt" Include "wheel.pbrt" NamedMaterial "oak" ${SHAPE}`,
    );
    expect(objects.map(({ name }) => name)).toEqual(["trianglemesh", "wheel", "wheel 2", "oak"]);
  });
});

describe("shapes", () => {
  test("plymesh", async () => {
    const square = [0, 1, 2, 3].map((i) => [i & 1, i >> 1, 0]);
    const vertices = ["vertex", ["float x", "float y", "float z"], square];
    write(
      "square.ply",
      ply("binary_little_endian", [vertices, ["face", ["list uchar int vertex_indices"], [[[0, 1, 3, 2]]]]]),
    );
    const scene = await pbrt('Scale 2 3 1 Shape "plymesh" "string filename" "square.ply"');
    expect(areaOf(scene.triangles())).toBe(6);
  });

  test.each([
    ["", 3],
    ['"integer nlevels" 2', 2],
    ['"integer levels" [1]', 1],
  ])("loopsubdiv %s stays a surface of %i levels", async (parameter, levels) => {
    const { placements } = await pbrt(SHAPE.replace("trianglemesh", "loopsubdiv") + parameter);
    expect(placements[0].geometries).toMatchObject([{ kind: "subdivision", levels }]);
  });

  test("a heightfield has nu vertices along x", async () => {
    const scene = await pbrt('Shape "heightfield" "integer nu" 3 "integer nv" 2 "float Pz" [1 2 3 4 5 6]');
    expect([scene.triangleCount, ...scene.triangle(0)]).toEqual([4, 0, 0, 1, 0.5, 0, 2, 0.5, 1, 5]);
  });

  const { PI, SQRT2, sqrt, asinh } = Math;
  test.each([
    ['"sphere" "float radius" 2', 16 * PI],
    ['"sphere" "float zmin" 0.5 "float phimax" 90', PI / 4],
    ['"cylinder" "float zmin" 0 "float zmax" 3', 6 * PI],
    ['"disk" "float radius" 2 "float innerradius" 1', 3 * PI],
    ['"cone" "float radius" 3 "float height" 4', 15 * PI],
    ['"paraboloid"', (PI / 6) * (5 * sqrt(5) - 1)],
    ['"hyperboloid" "point p1" [1 -1 -1] "point p2" [1 1 1]', 2 * PI * (sqrt(3) + asinh(SQRT2) / SQRT2)],
    ['"bilinearmesh" "point3 P" [0 0 0 2 0 0 0 3 0 2 3 0]', 6],
    ['"trianglemesh" "point3 P" [0 0 0 2 0 0 0 3 0]', 3],
  ])("Shape %s has its area, to 1%", async (shape, area) => {
    expectClose([areaOf((await pbrt(`Shape ${shape}`)).triangles()) / area], [1], 0.01);
  });

  test("a sphere is watertight, and takes defaults from Attribute", async () => {
    const scene = await pbrt('Attribute "shape" "float radius" 2 Shape "sphere"');
    expect(isClosed(scene.triangles())).toBe(true);
    expect(scene.bounds().max).toEqual([2, 2, 2]);
  });

  test.each(["curve", "nurbs"])("a %s is an error that names it, unless it is skipped", async (type) => {
    const text = `${SHAPE}Shape "${type}"`;
    await expect(pbrt(text)).rejects.toThrow(new RegExp(`line 2: .*"${type}".*skipUnsupported`));
    expect((await pbrt(text, { skipUnsupported: true })).triangleCount).toBe(1);
  });
});

describe("cameras", () => {
  const cameraOf = async (text) => (await pbrt(`${text} WorldBegin ${SHAPE}`)).camera();

  test("pbrt is left-handed: looking along z with y up, x is to the right, unless the file mirrors it", async () => {
    const look = 'LookAt 1 2 3  1 2 9  0 1 0 Camera "perspective"';
    const camera = await cameraOf(look);
    const { forward, right, up } = cameraAxes(camera);
    expectClose([...camera.eye, ...forward, ...right, ...up], [1, 2, 3, 0, 0, 1, 1, 0, 0, 0, 1, 0]);
    expectClose(cameraAxes(await cameraOf(`Scale -1 1 1 ${look}`)).right, [-1, 0, 0]);
  });

  test("a frame has that hand too", async () => {
    const frameOf = async (mirror) => {
      const scene = await pbrt(`${mirror} Camera "perspective" WorldBegin Translate 0 0 0.5 ${SHAPE}`);
      return [...(await render(await buildTree(scene), { width: 2, height: 2 })).triangle];
    };
    expect(await frameOf("")).toEqual([-1, 0, -1, -1]);
    expect(await frameOf("Scale -1 1 1")).toEqual([0, -1, -1, -1]);
  });

  test("fov spans the shorter side of the film", async () => {
    const film = (x, y) =>
      `Camera "perspective" Film "image" "integer xresolution" ${x} "integer yresolution" ${y}`;
    expect((await cameraOf(film(200, 100))).fov).toBe(90);
    expect((await cameraOf(film(100, 200))).fov).toBeCloseTo((2 * Math.atan(2) * 180) / Math.PI);
  });

  test("another kind of camera becomes a pinhole, and its name says so", async () => {
    expect(Object.keys((await pbrt(`Camera "orthographic" ${SHAPE}`)).views)).toEqual([
      "pinhole for orthographic",
    ]);
  });
});
