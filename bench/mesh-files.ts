/** One generated mesh in each format, written by other people's exporters where there is one. */
import { Document, NodeIO } from "@gltf-transform/core";
import { type BufferGeometry, Mesh, TorusKnotGeometry } from "three";
import { OBJExporter } from "three/addons/exporters/OBJExporter.js";
import { PLYExporter } from "three/addons/exporters/PLYExporter.js";
import { STLExporter } from "three/addons/exporters/STLExporter.js";

/** An indexed mesh of about that many triangles, with positions alone. */
export function knot(triangles: number): Mesh {
  const around = Math.ceil(Math.sqrt(triangles / 20));
  const geometry = new TorusKnotGeometry(1, 0.3, Math.ceil(triangles / 2 / around), around);
  return new Mesh(geometry.deleteAttribute("normal").deleteAttribute("uv"));
}

export function countTriangles(geometry: BufferGeometry): number {
  return (geometry.index ?? geometry.attributes.position).count / 3;
}

/** Exporters print doubles in full. Files in the wild have about six decimals. */
function shorten(text: string): string {
  return text.replace(/-?\d\.\d{7,}(e-\d+)?/g, (number) => Number(number).toFixed(6));
}

export function toObj(mesh: Mesh): Uint8Array {
  return Buffer.from(shorten(new OBJExporter().parse(mesh)));
}

export function toPly(mesh: Mesh, binary: boolean): Uint8Array {
  // The exporter returns the file, and needs a browser only to call a callback.
  const file = new PLYExporter().parse(mesh, undefined as never, { binary, littleEndian: true });
  return typeof file === "string" ? Buffer.from(shorten(file)) : new Uint8Array(file as ArrayBuffer);
}

export function toStl(mesh: Mesh): Uint8Array {
  return new Uint8Array(new STLExporter().parse(mesh, { binary: true }).buffer);
}

export function toGlb({ geometry }: Mesh): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const positions = document
    .createAccessor("", buffer)
    .setType("VEC3")
    .setArray(new Float32Array(geometry.attributes.position.array));
  const indices = document.createAccessor("", buffer).setArray(new Uint32Array(geometry.index?.array ?? []));
  const primitive = document.createPrimitive().setAttribute("POSITION", positions).setIndices(indices);
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  document.getRoot().setDefaultScene(document.createScene().addChild(node));
  return new NodeIO().writeBinary(document);
}

export function toPbrt({ geometry }: Mesh): Uint8Array {
  const points = shorten(geometry.attributes.position.array.join(" "));
  const indices = geometry.index?.array.join(" ");
  return Buffer.from(
    `WorldBegin\nShape "trianglemesh" "point3 P" [ ${points} ] "integer indices" [ ${indices} ]\n`,
  );
}
