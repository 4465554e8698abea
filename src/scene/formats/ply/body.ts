import type { RaycostError } from "../../../runtime/errors.js";
import type { Input } from "../input.js";
import { MeshBuilder } from "../mesh-builder.js";
import { type Element, type Header, Role, type Scalar } from "./header.js";

/** No vertex or face takes fewer, so the size of a file bounds what its header can truly claim. */
const MIN_RECORD_BYTES = 3;

/** The records after the header. They mean the same in text and in binary: only the values are spelt apart. */
export abstract class Body {
  readonly mesh: MeshBuilder;
  protected readonly vertexCount: number;
  private readonly point = new Float32Array(3);

  constructor(
    protected readonly input: Input,
    header: Header,
  ) {
    const countOf = (wanted: string): number =>
      header.elements.find(({ name }) => name === wanted)?.count ?? 0;
    this.vertexCount = countOf("vertex");
    this.mesh = new MeshBuilder(input.path);
    const most = Math.floor(input.size / MIN_RECORD_BYTES);
    this.mesh.reserve(Math.min(this.vertexCount, most), Math.min(countOf("face"), most));
  }

  /** Reads an element's records, and returns how many it found. */
  abstract readElement(element: Element): Promise<number>;
  abstract hasMore(): Promise<boolean>;
  abstract error(cause: string): RaycostError;
  protected abstract coordinate(type: Scalar): number;
  protected abstract integer(type: Scalar): number;
  protected abstract skip(type: Scalar, count: number): void;

  protected readRecord({ name, properties }: Element): void {
    const { point } = this;
    for (const { role, type, lengthType } of properties) {
      const length = lengthType === undefined ? 1 : this.checkLength(this.integer(lengthType));
      if (role === Role.Unused) this.skip(type, length);
      else if (role === Role.Face) this.readFace(type, length);
      else if (role === Role.Strips) this.readStrips(type, length);
      else point[role] = this.coordinate(type);
    }
    if (name === "vertex") this.mesh.addVertex(point[0], point[1], point[2]);
  }

  private readFace(type: Scalar, length: number): void {
    for (let i = 0; i < length; i++) this.mesh.addCorner(this.checkIndex(this.integer(type)));
    this.mesh.endFace();
  }

  /** An index of -1 ends a strip. Every other triangle is turned, to keep the winding. */
  private readStrips(type: Scalar, length: number): void {
    for (let i = 0, inStrip = 0, a = 0, b = 0; i < length; i++) {
      const c = this.integer(type);
      inStrip = c === -1 ? 0 : inStrip + 1;
      if (inStrip > 0) this.checkIndex(c);
      if (inStrip >= 3 && inStrip % 2 === 1) this.mesh.addTriangle(a, b, c);
      else if (inStrip >= 3) this.mesh.addTriangle(b, a, c);
      a = b;
      b = c;
    }
  }

  private checkIndex(index: number): number {
    if (Number.isInteger(index) && index >= 0 && index < this.vertexCount) return index;
    throw this.error(`index ${index} is out of range: the file has ${this.vertexCount} vertices`);
  }

  protected checkLength(length: number): number {
    if (Number.isInteger(length) && length >= 0) return length;
    throw this.error(`a list cannot have ${length} values`);
  }
}
