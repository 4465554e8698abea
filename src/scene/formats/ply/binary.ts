import type { RaycostError } from "../../../runtime/errors.js";
import { fileError, type Input } from "../input.js";
import { Body } from "./body.js";
import { type Element, type Header, type Property, Role, SCALAR_BYTES, Scalar } from "./header.js";

/** Binary records, in either byte order. Common layouts have loops of their own, for speed. */
export class BinaryBody extends Body {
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
    this.view = this.input.view();
    const layout = commonLayout(element);
    while (this.found < element.count) {
      if (layout) this.readCommonRecords(layout, element.count - this.found);
      if (this.found === element.count || !this.holdsRecord(element)) return;
      this.readRecord(element);
      this.found++;
    }
  }

  private readCommonRecords({ kind, stride, offset }: Layout, wanted: number): void {
    const { input } = this;
    const most = Math.min(wanted, Math.floor(input.unread / stride));
    const start = input.position + offset;
    const count =
      kind === "vertex"
        ? this.readFloatVertices(start, stride, most)
        : this.readTriangles(start, stride, most);
    input.position += count * stride;
    this.found += count;
  }

  private readFloatVertices(start: number, stride: number, count: number): number {
    const { view, littleEndian, mesh } = this;
    for (let i = 0, at = start; i < count; i++, at += stride) {
      const x = view.getFloat32(at, littleEndian);
      mesh.addVertex(x, view.getFloat32(at + 4, littleEndian), view.getFloat32(at + 8, littleEndian));
    }
    return count;
  }

  /** Stops at the first face that is not a sound triangle, and leaves it to `readRecord`. */
  private readTriangles(start: number, stride: number, most: number): number {
    const { view, littleEndian, mesh, vertexCount } = this;
    let count = 0;
    for (let at = start; count < most && view.getUint8(at) === 3; count++, at += stride) {
      const a = view.getUint32(at + 1, littleEndian);
      const b = view.getUint32(at + 5, littleEndian);
      const c = view.getUint32(at + 9, littleEndian);
      if (a >= vertexCount || b >= vertexCount || c >= vertexCount) break;
      mesh.addTriangle(a, b, c);
    }
    return count;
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

/** Records of one size, with their coordinates or their list of three corners at `offset`. */
interface Layout {
  readonly kind: "vertex" | "face";
  readonly stride: number;
  readonly offset: number;
}

/** Nearly every file has x, y and z as adjacent floats, and triangles as a byte and three 32-bit indices. */
function commonLayout({ properties }: Element): Layout | undefined {
  const first = properties.findIndex(({ role }) => role !== Role.Unused);
  if (first < 0 || properties.some(({ lengthType }, i) => i !== first && lengthType !== undefined))
    return undefined;

  const bytesOf = (some: readonly Property[]): number =>
    some.reduce((sum, { type }) => sum + SCALAR_BYTES[type], 0);
  const offset = bytesOf(properties.slice(0, first));
  const isAxis = (axis: Role): boolean =>
    properties[first + axis]?.role === axis && properties[first + axis].type === Scalar.Float32;
  if ([Role.X, Role.Y, Role.Z].every(isAxis)) return { kind: "vertex", stride: bytesOf(properties), offset };

  const { role, type, lengthType } = properties[first];
  if (role !== Role.Face || lengthType !== Scalar.Uint8 || (type !== Scalar.Int32 && type !== Scalar.Uint32))
    return undefined;
  return {
    kind: "face",
    stride: offset + 1 + 3 * SCALAR_BYTES[type] + bytesOf(properties.slice(first + 1)),
    offset,
  };
}
