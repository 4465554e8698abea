import { dirname, resolve } from "node:path";
import { unescape } from "node:querystring";
import {
  Accessor,
  type Document,
  GLB_BUFFER,
  type GLTF,
  type JSONDocument,
  Logger,
  PlatformIO,
} from "@gltf-transform/core";
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
} from "@gltf-transform/extensions";
import { requireModule } from "../../../runtime/package.js";
import { readBytes } from "../input.js";
import { MAX_FILE_ELEMENTS } from "../mesh-builder.js";
import { quote } from "../scanner.js";

const EXTENSIONS = [
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
];

/** Extensions that change how a surface looks, and not where it is. */
const APPEARANCE = /_(materials?|textures?|lights?|techniques|image)_/;

const GLB_LENGTH_OFFSET = 8;
let dracoDecoder: Promise<unknown> | undefined;

/** Parses the one file that it is given. It reaches for no image, no buffer and no network. */
class SealedIO extends PlatformIO {
  constructor(private readonly bytes: Buffer) {
    super();
    this.setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(EXTENSIONS);
  }

  protected readURI(uri: string, type: "view"): Promise<Uint8Array<ArrayBuffer>>;
  protected readURI(uri: string, type: "text"): Promise<string>;
  protected async readURI(uri: string): Promise<Uint8Array | string> {
    return uri === "self" ? this.bytes : new Uint8Array();
  }

  protected resolve(): string {
    return "other";
  }

  protected dirname(): string {
    return "";
  }
}

/** Reads the geometry and cameras of a glTF or GLB file. Errors state the cause, and leave the path to the caller. */
export async function readDocument(path: string): Promise<Document> {
  const bytes = await readBytes(path);
  if (bytes.toString("latin1", 0, 4) === "glTF") checkGlbHeader(bytes);
  const io = new SealedIO(bytes);
  const file = await io.readAsJSON("self");
  const { json } = file;
  if (json.asset?.version !== "2.0") throw new Error("this is not glTF 2.0");

  dropAppearance(json);
  await readBuffers(file, dirname(path));
  checkRanges(file);
  if (json.extensionsUsed?.includes(KHRDracoMeshCompression.EXTENSION_NAME)) {
    dracoDecoder ??= requireModule("draco3dgltf").createDecoderModule();
    io.registerDependencies({ "draco3d.decoder": await dracoDecoder });
  }
  if (json.extensionsUsed?.includes(EXTMeshoptCompression.EXTENSION_NAME)) {
    const { MeshoptDecoder } = await import("meshoptimizer");
    await MeshoptDecoder.ready;
    io.registerDependencies({ "meshopt.decoder": MeshoptDecoder });
  }
  return io.readJSON(file);
}

function checkGlbHeader(bytes: Buffer): void {
  if (bytes.length < GLB_LENGTH_OFFSET + 4 || bytes.length < bytes.readUint32LE(GLB_LENGTH_OFFSET)) {
    throw new Error(`the file is truncated: it ends at byte ${bytes.length}`);
  }
  if (bytes.readUint32LE(4) !== 2) throw new Error("this is not glTF 2.0");
}

function dropAppearance(json: GLTF.IGLTF): void {
  json.images = json.textures = json.materials = json.animations = undefined;
  json.extensionsRequired = json.extensionsRequired?.filter((name) => !APPEARANCE.test(name));
  for (const primitive of (json.meshes ?? []).flatMap((mesh) => mesh.primitives)) delete primitive.material;
}

async function readBuffers({ json, resources }: JSONDocument, folder: string): Promise<void> {
  for (const [index, { uri }] of (json.buffers ?? []).entries()) {
    if (uri === undefined || resources[uri].length > 0) continue;
    if (/^([a-z][\w+.-]+:|[/\\]{2})/i.test(uri)) {
      throw new Error(
        `buffer ${index} is at ${quote(uri)}, and loading downloads nothing. Save it beside the file`,
      );
    }
    resources[uri] = (await readBytes(resolve(folder, unescape(uri)))) as Uint8Array<ArrayBuffer>;
  }
}

/** glTF-Transform trusts offsets, counts and references, and would read whatever lies past a range's end. */
function checkRanges({ json, resources }: JSONDocument): void {
  const { buffers = [], bufferViews = [], accessors = [], meshes = [], nodes = [] } = json;
  bufferViews.forEach((view, index) => {
    // A compressed view has its own range, in another buffer.
    const range = (view.extensions?.[EXTMeshoptCompression.EXTENSION_NAME] as GLTF.IBufferView) ?? view;
    const size = resources[buffers[range.buffer]?.uri ?? GLB_BUFFER]?.length ?? 0;
    const end = (range.byteOffset ?? 0) + range.byteLength;
    if (end > size)
      throw new Error(`buffer ${range.buffer} is truncated: view ${index} needs ${end} bytes of its ${size}`);
  });
  accessors.forEach(({ count, bufferView, byteOffset = 0, type, componentType }, index) => {
    const claim = `accessor ${index} claims ${count} elements`;
    if (count > 3 * MAX_FILE_ELEMENTS) throw new Error(`${claim}, and the limit is ${3 * MAX_FILE_ELEMENTS}`);
    if (bufferView === undefined) return;
    checkReference(`accessor ${index}`, "buffer view", bufferView, bufferViews);
    const size = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
    const { byteStride = size, byteLength } = bufferViews[bufferView];
    if (byteOffset + (count - 1) * byteStride + size > byteLength) {
      throw new Error(`${claim}, more than buffer view ${bufferView} holds`);
    }
  });
  meshes.forEach(({ primitives }, index) => {
    for (const { indices, attributes } of primitives) {
      for (const each of [indices, attributes.POSITION])
        checkReference(`mesh ${index}`, "accessor", each, accessors);
    }
  });
  const parents = new Map<number, number>();
  nodes.forEach(({ mesh, children = [] }, index) => {
    checkReference(`node ${index}`, "mesh", mesh, meshes);
    for (const child of children) {
      checkReference(`node ${index}`, "node", child, nodes);
      if (parents.has(child)) throw new Error(`node ${child} has two parents`);
      parents.set(child, index);
    }
  });
  for (const root of (json.scenes ?? []).flatMap((scene) => scene.nodes ?? [])) {
    checkReference("a scene", "node", root, nodes);
    if (parents.has(root))
      throw new Error(`node ${root} is both a scene's root and a child of node ${parents.get(root)}`);
  }
}

function checkReference(
  owner: string,
  what: string,
  index: number | undefined,
  list: readonly unknown[],
): void {
  if (index !== undefined && !list[index])
    throw new Error(`${owner} refers to ${what} ${index}, which is out of range`);
}
