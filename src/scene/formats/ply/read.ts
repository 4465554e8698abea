import { withInput } from "../input.js";
import type { FileMesh } from "../mesh-builder.js";
import { Scanner } from "../scanner.js";
import { BinaryBody } from "./binary.js";
import { readHeader } from "./header.js";
import { TextBody } from "./text.js";

/** Reads the faces and triangle strips of a PLY file, text or binary. */
export function readPly(path: string): Promise<{ shapes: FileMesh[] }> {
  return withInput(path, async (input) => {
    const scanner = new Scanner(path);
    const header = await readHeader(input, scanner);
    const body =
      header.format === "ascii" ? new TextBody(input, header, scanner) : new BinaryBody(input, header);
    for (const element of header.elements) {
      const found = await body.readElement(element);
      if (found < element.count) {
        const claim = `the header claims ${element.count} of "${element.name}"`;
        throw body.error(`the file is truncated: ${claim}, and it ends after ${found}`);
      }
    }
    if (await body.hasMore()) throw body.error("the file holds more than its header claims");
    return { shapes: await body.mesh.finish() };
  });
}
