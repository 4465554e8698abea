import { fileError, withInput } from "./input.js";
import { type FileMesh, MeshBuilder } from "./mesh-builder.js";
import { quote, Scanner } from "./scanner.js";

/** Reads the faces of a Wavefront OBJ file, named by their object and group, or else their material. */
export function readObj(path: string, { skipUnsupported = false } = {}): Promise<{ shapes: FileMesh[] }> {
  return withInput(path, async (input) => {
    const reader = new ObjReader(path, skipUnsupported);
    await reader.scanner.eachLine(input, () => reader.readStatement());
    return { shapes: await reader.finish() };
  });
}

class ObjReader {
  readonly scanner: Scanner;
  private readonly mesh: MeshBuilder;
  private object = "";
  private group = "";
  private material = "";
  /** A face may come before its vertices, so the highest index is checked at the end. */
  private highestIndex = 0;
  private highestIndexLine = 0;

  constructor(
    path: string,
    private readonly skipUnsupported: boolean,
  ) {
    this.scanner = new Scanner(path);
    this.mesh = new MeshBuilder(path);
  }

  readStatement(): boolean {
    const { scanner } = this;
    if (scanner.take("v")) this.mesh.readVertex(scanner);
    else if (scanner.take("f") || scanner.take("fo")) this.readFace();
    else if (scanner.take("vn") || scanner.take("vt")) this.skipArguments();
    else this.readRareStatement(scanner.word());
    // A colour or a weight may follow a vertex, on a continued line too.
    if (scanner.hasWord()) this.skipArguments();
    return true;
  }

  private skipArguments(): void {
    while (this.scanner.hasWord()) this.scanner.skipWord();
  }

  private readFace(): void {
    const { scanner, mesh } = this;
    while (scanner.hasWord()) {
      const index = scanner.integer();
      if (index > this.highestIndex) {
        this.highestIndex = index;
        this.highestIndexLine = scanner.line;
      }
      const vertex = index > 0 ? index - 1 : mesh.vertexCount + index;
      if (index === 0) throw scanner.error("index 0 is out of range: OBJ counts vertices from 1");
      if (vertex < 0)
        throw scanner.error(`index ${index} is out of range: ${mesh.vertexCount} vertices precede it`);
      mesh.addCorner(vertex);
    }
    if (mesh.endFace() < 3)
      throw scanner.error("a face has fewer than three vertices. Is the file truncated?");
  }

  private readRareStatement(word: string): void {
    const { scanner } = this;
    const keyword = word.toLowerCase();
    if (keyword === "o" || keyword === "g" || keyword === "usemtl") this.rename(keyword, scanner.rest());
    else if (keyword === "surf" && !this.skipUnsupported) {
      throw scanner.error(
        'free-form surfaces ("surf") are not supported. Set skipUnsupported to leave them out',
      );
    } else if (!/^(?![vf]\d)[a-z]\w*$/.test(keyword)) {
      // Passing over a mangled vertex would shift every index after it.
      throw scanner.error(`${quote(word)} is not an OBJ statement`);
    }
  }

  private rename(keyword: "o" | "g" | "usemtl", name: string): void {
    if (keyword === "o") [this.object, this.group] = [name, ""];
    else if (keyword === "g") this.group = name;
    else this.material = name;
    const names = new Set([this.object, this.group].filter((each) => each !== ""));
    this.mesh.setName([...names].join("/") || this.material || undefined);
  }

  finish(): Promise<FileMesh[]> {
    const { scanner, mesh, highestIndex } = this;
    if (highestIndex > mesh.vertexCount) {
      const cause = `index ${highestIndex} is out of range: the file has ${mesh.vertexCount} vertices`;
      throw fileError(scanner.path, `line ${this.highestIndexLine}`, cause);
    }
    return mesh.finish();
  }
}
