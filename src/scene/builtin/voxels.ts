import { Modeller } from "../modeller.js";
import type { Shape } from "../shape.js";
import type { Vector } from "../vector.js";

/** The faces of a cube toward -x, +x, -y, +y, -z and +z, each anticlockwise from outside. */
// biome-ignore format: a face to a line
const FACES: readonly (readonly Vector[])[] = [
  [[0, 0, 0], [0, 0, 1], [0, 1, 1], [0, 1, 0]],
  [[1, 0, 0], [1, 1, 0], [1, 1, 1], [1, 0, 1]],
  [[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1]],
  [[0, 1, 0], [0, 1, 1], [1, 1, 1], [1, 1, 0]],
  [[0, 0, 0], [0, 1, 0], [1, 1, 0], [1, 0, 0]],
  [[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]],
];
const UNDERSIDE = 2;

/** A grid of unit cubes, each empty or of one material. */
export class Voxels<Material extends string> {
  /** 0 for empty, or one more than the material's index. A border of empty cells surrounds the grid. */
  private readonly cells: Uint8Array;
  private readonly strides: Vector;
  /** For each column, a height above which it is empty. */
  private readonly tops: Uint16Array;

  constructor(
    readonly size: Vector,
    private readonly materials: readonly Material[],
  ) {
    this.strides = [size[1] + 2, 1, (size[0] + 2) * (size[1] + 2)];
    this.cells = new Uint8Array(this.strides[2] * (size[2] + 2));
    this.tops = new Uint16Array(size[0] * size[2]);
  }

  /** Sets a block of cells, or without a material empties it. What is outside the grid is cut off. */
  fill(corner: Vector, extent: Vector, material?: Material): void {
    const value = material ? this.materials.indexOf(material) + 1 : 0;
    const from = (axis: number): number => Math.max(corner[axis], 0);
    const to = (axis: number): number => Math.min(corner[axis] + extent[axis], this.size[axis]);
    const [bottom, top] = [from(1), to(1)];
    for (let z = from(2); z < to(2); z++) {
      for (let x = from(0); x < to(0); x++) {
        for (let y = bottom; y < top; y++) this.cells[this.indexOf(x, y, z)] = value;
        const column = z * this.size[0] + x;
        this.tops[column] = Math.max(this.tops[column], top);
      }
    }
  }

  /** The open faces of each material. */
  countFaces(): number[] {
    const counts = this.materials.map(() => 0);
    this.eachOpenFace((material) => counts[material]++);
    return counts;
  }

  /** One mesh for each material, with two triangles for each open face. */
  shapes(): Shape[] {
    const meshes = this.materials.map((material) => new Modeller(material));
    this.countFaces().forEach((faces, material) => meshes[material].reserve(4 * faces, 2 * faces));
    this.eachOpenFace((material, x, y, z, face) => {
      const mesh = meshes[material];
      let last = 0;
      for (const corner of FACES[face]) last = mesh.vertex([x + corner[0], y + corner[1], z + corner[2]]);
      mesh.quad(last - 3, last - 2, last - 1, last);
    });
    return meshes.map((mesh) => mesh.shape());
  }

  /** Visits the faces between a full cell and an empty one, but not the underside of the grid. */
  private eachOpenFace(
    visit: (material: number, x: number, y: number, z: number, face: number) => void,
  ): void {
    const { cells, size, tops } = this;
    const steps = this.strides.flatMap((stride) => [-stride, stride]);
    for (let z = 0; z < size[2]; z++) {
      for (let x = 0; x < size[0]; x++) {
        const top = tops[z * size[0] + x];
        for (let y = 0, at = this.indexOf(x, 0, z); y < top; y++, at++) {
          if (cells[at] === 0) continue;
          for (let face = 0; face < FACES.length; face++) {
            const isOpen = cells[at + steps[face]] === 0 && (y > 0 || face !== UNDERSIDE);
            if (isOpen) visit(cells[at] - 1, x, y, z, face);
          }
        }
      }
    }
  }

  private indexOf(x: number, y: number, z: number): number {
    return (x + 1) * this.strides[0] + y + 1 + (z + 1) * this.strides[2];
  }
}
