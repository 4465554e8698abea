import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { unescape } from "node:querystring";
import { type Document, type GLTF, type JSONDocument, Logger, PlatformIO } from "@gltf-transform/core";
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
} from "@gltf-transform/extensions";
import { requireModule } from "../../../runtime/package.js";
import { readBytes, refuseImpostor, sizeOf } from "../input.js";
import { quote } from "../scanner.js";
import { checkFile } from "./check.js";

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
  checkFile(file);
  spellOutSparseOffsets(json);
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

/** Where these are left out they are 0, but glTF-Transform would take the accessor's own offset. */
function spellOutSparseOffsets({ accessors = [] }: GLTF.IGLTF): void {
  for (const { sparse } of accessors) {
    for (const part of sparse ? [sparse.indices, sparse.values] : []) part.byteOffset ??= 0;
  }
}

async function readBuffers({ json, resources }: JSONDocument, folder: string): Promise<void> {
  for (const [index, { uri, byteLength }] of (json.buffers ?? []).entries()) {
    if (uri === undefined || resources[uri].length > 0) continue;
    if (/^([a-z][\w+.-]+:|[/\\]{2})/i.test(uri)) {
      throw new Error(
        `buffer ${index} is at ${quote(uri)}, and loading downloads nothing. Save it beside the file`,
      );
    }
    const path = resolve(folder, unescape(uri));
    const size = await sizeOf(path);
    resources[uri] = await readFile(path);
    // Raw numbers can begin with any bytes, so only a buffer that is too short is a suspect.
    if (size < byteLength) refuseImpostor(path, resources[uri]);
  }
}
