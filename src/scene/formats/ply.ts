import type { RaycostError } from "../../runtime/errors.js";
import { type Input, withInput } from "./input.js";
import type { FileMesh } from "./mesh-builder.js";
import { BinaryBody } from "./ply-binary.js";
import { Body } from "./ply-body.js";
import { type Element, type Header, readHeader, Scalar } from "./ply-header.js";
import { Scanner } from "./scanner.js";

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

/** Records as text, one to a line. */
class TextBody extends Body {
  constructor(
    input: Input,
    header: Header,
    private readonly scanner: Scanner,
  ) {
    super(input, header);
  }

  async readElement(element: Element): Promise<number> {
    let found = 0;
    await this.scanner.eachLine(this.input, () => {
      this.readRecord(element);
      // Were the header to claim too many vertices, a face would pass for one but for this.
      if (element.name === "vertex" && this.scanner.hasWord()) {
        throw this.error("the line has more values than the header gives a vertex");
      }
      return ++found < element.count;
    });
    return found;
  }

  async hasMore(): Promise<boolean> {
    let found = false;
    await this.scanner.eachLine(this.input, () => {
      found = true;
      return false;
    });
    if (found) this.scanner.line--;
    return found;
  }

  error(cause: string): RaycostError {
    return this.scanner.error(cause);
  }

  protected coordinate(): number {
    return this.mesh.readCoordinate(this.scanner);
  }

  protected integer(type: Scalar): number {
    return type < Scalar.Float32 ? this.scanner.integer() : this.scanner.float();
  }

  protected skip(_type: Scalar, count: number): void {
    for (let i = 0; i < count; i++) {
      if (!this.scanner.hasWord()) throw this.error("a value is missing. Is the file truncated?");
      this.scanner.skipWord();
    }
  }
}
