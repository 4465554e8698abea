import type { RaycostError } from "../../../runtime/errors.js";
import type { Input } from "../input.js";
import type { Scanner } from "../scanner.js";
import { Body } from "./body.js";
import { type Element, type Header, Scalar } from "./header.js";

/** Records as text, one to a line. */
export class TextBody extends Body {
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
