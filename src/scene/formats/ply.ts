import type { RaycostError } from "../../runtime/errors.js";
import { fileError, type Input, withInput } from "./input.js";
import { type FileMesh, MeshBuilder } from "./mesh-builder.js";
import { type Element, type Header, Role, readHeader, SCALAR_BYTES, Scalar } from "./ply-header.js";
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

/** The records after the header. They mean the same in text and in binary: only the values are spelt apart. */
abstract class Body {
  readonly mesh: MeshBuilder;
  private readonly vertexCount: number;
  private readonly point = new Float32Array(3);

  constructor(
    protected readonly input: Input,
    header: Header,
  ) {
    this.mesh = new MeshBuilder(input.path);
    this.vertexCount = header.elements.find(({ name }) => name === "vertex")?.count ?? 0;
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

class BinaryBody extends Body {
  private readonly littleEndian: boolean;
  private view: DataView = new DataView(new ArrayBuffer(0));
  private element = "";
  private found = 0;

  constructor(input: Input, header: Header) {
    super(input, header);
    this.littleEndian = header.format === "binary_little_endian";
  }

  async readElement(element: Element): Promise<number> {
    this.element = element.name;
    this.found = 0;
    do this.readWholeRecords(element);
    while (this.found < element.count && (await this.input.more()));
    return this.found;
  }

  private readWholeRecords(element: Element): void {
    const { bytes } = this.input;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (; this.found < element.count && this.holdsRecord(element); this.found++) this.readRecord(element);
  }

  /** Whether all of the next record is in the window. */
  private holdsRecord({ properties }: Element): boolean {
    const size = this.input.bytes.length;
    let at = this.input.position;
    for (const { type, lengthType } of properties) {
      if (lengthType === undefined) at += SCALAR_BYTES[type];
      else if (at + SCALAR_BYTES[lengthType] > size) return false;
      else
        at += SCALAR_BYTES[lengthType] + SCALAR_BYTES[type] * this.checkLength(this.valueAt(at, lengthType));
    }
    return at <= size;
  }

  /** A line break or padding may follow the last record. */
  async hasMore(): Promise<boolean> {
    await this.input.more();
    return this.input.bytes
      .subarray(this.input.position)
      .some((byte) => !"\0\t\n\r ".includes(String.fromCharCode(byte)));
  }

  error(cause: string): RaycostError {
    return fileError(this.input.path, `${this.element} ${this.found}`, cause);
  }

  protected coordinate(type: Scalar): number {
    return this.integer(type);
  }

  protected integer(type: Scalar): number {
    const value = this.valueAt(this.input.position, type);
    this.input.position += SCALAR_BYTES[type];
    return value;
  }

  protected skip(type: Scalar, count: number): void {
    this.input.position += SCALAR_BYTES[type] * count;
  }

  private valueAt(at: number, type: Scalar): number {
    const { view, littleEndian } = this;
    switch (type) {
      case Scalar.Int8:
        return view.getInt8(at);
      case Scalar.Uint8:
        return view.getUint8(at);
      case Scalar.Int16:
        return view.getInt16(at, littleEndian);
      case Scalar.Uint16:
        return view.getUint16(at, littleEndian);
      case Scalar.Int32:
        return view.getInt32(at, littleEndian);
      case Scalar.Uint32:
        return view.getUint32(at, littleEndian);
      case Scalar.Float32:
        return view.getFloat32(at, littleEndian);
      case Scalar.Float64:
        return view.getFloat64(at, littleEndian);
    }
  }
}
