import { createServer } from "node:http";
import { createRequire } from "node:module";
import { Document, NodeIO } from "@gltf-transform/core";
import {
  ALL_EXTENSIONS,
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
} from "@gltf-transform/extensions";
import { MeshoptEncoder } from "meshoptimizer";
import { expect, test } from "vitest";
import { expectDamageIsReported } from "./damage.js";
import { areaOf, areaVectors, load, TRIANGLE, write } from "./files.js";

const io = new NodeIO().registerExtensions(ALL_EXTENSIONS);

/** A document with one node that shows one primitive. */
function sample(positions = new Float32Array(TRIANGLE)) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor("", buffer).setType(type).setArray(array);
  const primitive = document.createPrimitive().setAttribute("POSITION", accessor("VEC3", positions));
  const mesh = document.createMesh("leaf").addPrimitive(primitive);
  const node = document.createNode().setMesh(mesh);
  const root = document.createScene().addChild(node);
  const open = async () => load("a.glb", await io.writeBinary(document));
  return {
    document,
    accessor,
    primitive,
    mesh,
    node,
    root,
    open,
    triangles: async () => [...(await open()).triangles()],
  };
}

/** Loads the sample as JSON beside its buffer, after `edit` has changed the JSON. */
async function edited(edit) {
  const { json, resources } = await io.writeJSON(sample().document);
  write("my données.bin", Object.values(resources)[0]);
  json.buffers[0].uri = encodeURI("my données.bin");
  edit(json);
  return load("a.gltf", `\ufeff${JSON.stringify(json)}`);
}

test("composes transforms, keeps names and shares a mesh that is used twice", async () => {
  const { document, mesh, node, root, open } = sample();
  node.setTranslation([10, 0, 0]).setScale([2, 2, 2]);
  node.addChild(document.createNode("child").setMesh(mesh).setTranslation([0, 0, 1]).setScale([-1, 1, 1]));
  document.createScene().addChild(document.createNode("elsewhere").setMesh(mesh));
  document.getRoot().setDefaultScene(root);
  const scene = await open();
  expect([...scene.triangles()]).toEqual([10, 0, 0, 12, 0, 0, 10, 2, 0, 10, 0, 2, 8, 0, 2, 10, 2, 2]);
  expect(scene.objects.map(({ name }) => name)).toEqual(["leaf", "child"]);
  expect(scene.placements[0].geometries).toBe(scene.placements[1].geometries);
});

test("places GPU instances inside their node", async () => {
  const { document, accessor, node, triangles } = sample();
  const batch = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
  batch.setAttribute("TRANSLATION", accessor("VEC3", Float32Array.of(0, 0, 1, 0, 0, 2)));
  node.setScale([1, 1, 3]).setExtension("EXT_mesh_gpu_instancing", batch);
  expect(await triangles()).toEqual([0, 0, 3, 1, 0, 3, 0, 1, 3, 0, 0, 6, 1, 0, 6, 0, 1, 6]);
});

test("a camera becomes a view", async () => {
  const { document, root, open } = sample();
  const camera = document
    .createCamera()
    .setType("perspective")
    .setYFov(Math.PI / 3);
  root.addChild(
    document.createNode("behind").setCamera(camera).setTranslation([1, 2, -5]).setRotation([0, 1, 0, 0]),
  );
  expect((await open()).views).toEqual({
    behind: { eye: [1, 2, -5], target: [1, 2, -4], up: [0, 1, 0], fov: expect.closeTo(60) },
  });
});

test.each([
  ["strip", 5, [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0]],
  ["fan", 6, [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]],
])("a %s covers its square with one winding", async (_, mode, positions) => {
  const { primitive, triangles } = sample(new Float32Array(positions));
  primitive.setMode(mode);
  expect(areaVectors(await triangles()).map((normal) => normal[2])).toEqual([0.5, 0.5]);
});

test("reads quantized accessors", async () => {
  const { document, primitive, triangles } = sample(Int16Array.from(TRIANGLE, (value) => value * 32767));
  document.createExtension(KHRMeshQuantization).setRequired(true);
  primitive.getAttribute("POSITION").setNormalized(true);
  expect(await triangles()).toEqual(TRIANGLE);
});

test("reads a sparse accessor whose base lies at an offset", async () => {
  const data = [Float32Array.of(9, ...TRIANGLE), Uint32Array.of(2), Float32Array.of(0, 5, 0)];
  const scene = await edited((json) => {
    write("sparse.bin", Buffer.concat(data.map(({ buffer }) => Buffer.from(buffer))));
    json.buffers = [{ uri: "sparse.bin", byteLength: 56 }];
    json.bufferViews = [
      [0, 40],
      [40, 4],
      [44, 12],
    ].map(([byteOffset, byteLength]) => ({ buffer: 0, byteOffset, byteLength }));
    json.accessors[0].byteOffset = 4;
    json.accessors[0].sparse = {
      count: 1,
      indices: { bufferView: 1, componentType: 5125 },
      values: { bufferView: 2 },
    };
  });
  expect([...scene.triangles()]).toEqual(TRIANGLE.with(7, 5));
});

test("a buffer is numbers, even if it begins as text or an archive would", async () => {
  for (const start of ["fffe4100", "504b0304"]) {
    const bytes = Buffer.from(new Float32Array(TRIANGLE).buffer);
    bytes.write(start, "hex");
    write("odd.bin", bytes);
    const scene = await edited((json) => Object.assign(json.buffers[0], { uri: "odd.bin" }));
    expect([...scene.triangles()]).toEqual(TRIANGLE.with(0, bytes.readFloatLE()));
  }
});

test("primitives that share their vertices share memory", async () => {
  const { mesh, node, primitive, open } = sample();
  mesh.addPrimitive(primitive.clone());
  node.setTranslation([1, 0, 0]);
  const [first, second] = (await open()).placements.map(({ geometries }) => geometries[0].positions);
  expect(first).toBe(second);
});

test("takes the default pose of morph targets and skins", async () => {
  const { document, accessor, primitive, mesh, node, root, triangles } = sample();
  primitive.addTarget(
    document.createPrimitiveTarget().setAttribute("POSITION", accessor("VEC3", new Float32Array(TRIANGLE))),
  );
  mesh.setWeights([0.5]);
  const joint = document.createNode().setTranslation([0, 0, 4]);
  root.addChild(joint);
  primitive.setAttribute("JOINTS_0", accessor("VEC4", new Uint8Array(12)));
  primitive.setAttribute("WEIGHTS_0", accessor("VEC4", new Float32Array(12).fill(0.25)));
  node.setSkin(document.createSkin().addJoint(joint)).setTranslation([9, 9, 9]);
  expect(await triangles()).toEqual([0, 0, 4, 1.5, 0, 4, 0, 1.5, 4]);
});

test.each([KHRDracoMeshCompression, EXTMeshoptCompression])("decodes $EXTENSION_NAME", async (extension) => {
  await MeshoptEncoder.ready;
  const draco = await createRequire(import.meta.url)("draco3dgltf").createEncoderModule();
  io.registerDependencies({ "draco3d.encoder": draco, "meshopt.encoder": MeshoptEncoder });
  const { document, accessor, primitive, triangles } = sample();
  primitive.setIndices(accessor("SCALAR", Uint16Array.of(0, 1, 2)));
  document.createExtension(extension).setRequired(true);
  expect(areaOf(await triangles())).toBeCloseTo(0.5, 3);
});

test("needs no texture, and asks no server for anything", async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(String(requests++)));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const uri = `http://127.0.0.1:${server.address().port}/a`;
  try {
    const scene = await edited((json) => {
      json.images = [{ uri: "missing.png" }, { uri }];
      json.extensionsUsed = json.extensionsRequired = ["KHR_texture_basisu"];
    });
    expect([...scene.triangles()]).toEqual(TRIANGLE);
    await expect(edited((json) => Object.assign(json.buffers[0], { uri }))).rejects.toThrow(
      /downloads nothing/,
    );
    expect(requests).toBe(0);
  } finally {
    server.close();
  }
});

test.each([
  [/gone\.bin: there is no such file/, (json) => Object.assign(json.buffers[0], { uri: "gone.bin" })],
  [/buffer 0 is truncated/, (json) => Object.assign(json.bufferViews[0], { byteLength: 48 })],
  [/accessor 0 claims 6 elements/, (json) => Object.assign(json.accessors[0], { count: 6 })],
  [
    /claims 3000000000 elements/,
    (json) => Object.assign(json.accessors[0], { count: 3e9, bufferView: undefined }),
  ],
  [
    /accessor 7, which is out of range/,
    (json) => Object.assign(json.meshes[0].primitives[0], { indices: 7 }),
  ],
  [/root and a child/, (json) => Object.assign(json.nodes[0], { children: [0] })],
  [/node 1 form a cycle/, (json) => json.nodes.push({ children: [2] }, { children: [1] })],
  [
    /lfs\.bin, line 1: this is a Git LFS pointer/,
    (json) => {
      write("lfs.bin", "version https://git-lfs.github.com");
      json.buffers[0].uri = "lfs.bin";
    },
  ],
  [/not VEC3/, (json) => Object.assign(json.accessors[0], { type: "VEC2" })],
  [/ACME_voxels/, (json) => Object.assign(json, { extensionsRequired: ["ACME_voxels"] })],
  [/not glTF 2\.0/, (json) => Object.assign(json.asset, { version: "1.0" })],
  [/no triangles/, (json) => Object.assign(json.meshes[0].primitives[0], { mode: 1 })],
])("refuses a file with %s", async (message, edit) => {
  await expect(edited(edit)).rejects.toThrow(new RegExp(`a\\.gltf: .*${message.source}`));
});

test("refuses truncated files and indices out of range", async () => {
  const { document, accessor, primitive, open } = sample();
  await expect(load("a.glb", (await io.writeBinary(document)).subarray(0, -8))).rejects.toThrow(/truncated/);
  await expect(load("a.gltf", '{"asset": {')).rejects.toThrow(/a\.gltf: .*truncated/);
  primitive.setIndices(accessor("SCALAR", Uint16Array.of(0, 1, 3)));
  await expect(open()).rejects.toThrow(/a\.glb: .*triangle 0 has index 3/);
});

test("a damaged file loads, or gets an error that names it", async () => {
  const { document, accessor, primitive, mesh, node } = sample();
  primitive.setIndices(accessor("SCALAR", Uint16Array.of(0, 1, 2)));
  node.addChild(document.createNode().setMesh(mesh).setScale([2, 2, 2]));
  const { json, resources } = await io.writeJSON(document);
  json.buffers[0].uri = `data:;base64,${Buffer.from(Object.values(resources)[0]).toString("base64")}`;
  await expectDamageIsReported("fuzz.gltf", JSON.stringify(json), "-.e0129", 200);
  await expectDamageIsReported("fuzz.glb", await io.writeBinary(document), "-.e0129\0", 200);
});
