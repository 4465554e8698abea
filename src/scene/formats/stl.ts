import type { MeshShape } from "../shape.js";
import { fileError, type Input, withInput } from "./input.js";
import { MAX_FILE_ELEMENTS, MeshBuilder } from "./mesh-builder.js";
import { quote, Scanner } from "./scanner.js";

const COUNT_OFFSET = 80;
const HEADER_BYTES = 84;
/** A normal, three vertices and two bytes of attributes. */
const FACET_BYTES = 50;
const VECTOR_BYTES = 12;
const TAB = 0x09;

/** Reads an STL file, text or binary. Each solid of a text file is a named object. */
export function readStl(path: string): Promise<{ shapes: MeshShape[] }> {
  return withInput(path, async (input) => {
    // Binary files may begin with "solid" too, but their count of triangles has a byte that no text has.
    const binary = input.bytes.subarray(0, HEADER_BYTES + FACET_BYTES).some((byte) => byte < TAB);
    const mesh = new MeshBuilder(path);
    await (binary ? readBinary : readSolids)(input, mesh);
    return { shapes: binary ? [mesh.finishUnindexed()] : await mesh.finish() };
  });
}

async function readBinary(input: Input, mesh: MeshBuilder): Promise<void> {
  const { path } = input;
  if (input.unread < HEADER_BYTES) throw fileError(path, `byte ${input.unread}`, "the header is truncated");
  const count = input.bytes.readUint32LE(COUNT_OFFSET);
  const claim = `the header claims ${count} triangles`;
  if (count > MAX_FILE_ELEMENTS) {
    throw fileError(path, `byte ${COUNT_OFFSET}`, `${claim}, and the limit is ${MAX_FILE_ELEMENTS}`);
  }

  // The size of a gzipped file says too little, but the builder then grows.
  mesh.reserve(3 * Math.min(count, Math.floor(input.size / FACET_BYTES)), 0);
  input.position = HEADER_BYTES;
  let found = 0;
  do found += readFacets(input, mesh);
  while (found <= count && (await input.more()));
  if (found !== count) {
    const fault = found < count ? "is truncated" : "holds more";
    throw fileError(path, `triangle ${Math.min(found, count)}`, `${claim}, but the file ${fault}`);
  }
}

/** Reads the facets that are wholly in the window, and returns how many they are. */
function readFacets(input: Input, mesh: MeshBuilder): number {
  const view = input.view();
  const count = Math.floor(input.unread / FACET_BYTES);
  const start = input.position;
  input.position += count * FACET_BYTES;
  for (let i = 0, facet = start; i < count; i++, facet += FACET_BYTES) {
    for (let at = facet + VECTOR_BYTES; at < facet + 4 * VECTOR_BYTES; at += VECTOR_BYTES) {
      mesh.addVertex(view.getFloat32(at, true), view.getFloat32(at + 4, true), view.getFloat32(at + 8, true));
    }
  }
  return count;
}

async function readSolids(input: Input, mesh: MeshBuilder): Promise<void> {
  const scanner = new Scanner(input.path);
  let inSolid = false;
  let inFacet = false;
  const enterFacet = (entering: boolean): void => {
    if (inFacet === entering) throw scanner.error('"facet" and "endfacet" do not pair up');
    inFacet = entering;
  };
  await scanner.eachLine(input, () => {
    while (scanner.hasWord()) {
      if (scanner.take("vertex")) {
        if (!inFacet) throw scanner.error("a vertex lies outside any facet");
        mesh.addCorner(mesh.vertexCount);
        mesh.readVertex(scanner);
      } else if (scanner.take("facet")) {
        enterFacet(true);
      } else if (scanner.take("normal")) {
        for (let axis = 0; axis < 3 && scanner.hasWord(); axis++) scanner.skipWord();
      } else if (scanner.take("endfacet")) {
        enterFacet(false);
        if (mesh.endFace() < 3) throw scanner.error("a facet has fewer than three vertices");
      } else if (scanner.take("solid")) {
        inSolid = true;
        mesh.setName(scanner.rest() || undefined);
      } else if (scanner.take("endsolid")) {
        inSolid = false;
        scanner.rest();
      } else if (scanner.take("color")) {
        scanner.rest();
      } else if (!scanner.take("outer") && !scanner.take("loop") && !scanner.take("endloop")) {
        throw scanner.error(`${quote(scanner.word())} is not an STL keyword. Is the file truncated?`);
      }
    }
    return true;
  });
  if (inSolid || inFacet) throw scanner.error('the file is truncated: it ends before "endsolid"');
}
