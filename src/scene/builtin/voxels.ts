import { MeshBuilder } from "../mesh-builder.js";
import type { Shape } from "../shape.js";
import type { Vector } from "../vector.js";

/** A grid of unit cubes, each empty or of one material. */
export class Voxels<Material extends string> {
  /** 0 for empty, or one more than the material's index. A border of empty cells surrounds the grid. */
  private readonly cells: Uint8Array;
  private readonly strides: Vector;

  constructor(
    readonly size: Vector,
    private readonly materials: readonly Material[],
  ) {
    this.strides = [1, (size[0] + 2) * (size[2] + 2), size[0] + 2];
    this.cells = new Uint8Array(this.strides[1] * (size[1] + 2));
  }

  /** Sets a block of cells, or without a material empties it. What is outside the grid is cut off. */
  fill(corner: Vector, extent: Vector, material?: Material): void {
    const value = material ? this.materials.indexOf(material) + 1 : 0;
    const from = (axis: number): number => Math.max(corner[axis], 0);
    const to = (axis: number): number => Math.min(corner[axis] + extent[axis], this.size[axis]);
    for (let y = from(1); y < to(1); y++) {
      for (let z = from(2); z < to(2); z++) {
        for (let x = from(0); x < to(0); x++) this.cells[this.indexOf(x, y, z)] = value;
      }
    }
  }

  countTriangles(): number {
    let triangles = 0;
    this.eachOpenFace(() => {
      triangles += 2;
    });
    return triangles;
  }

  /** One mesh for each material, with two triangles for each open face. */
  shapes(): Shape[] {
    const meshes = this.materials.map((material) => new MeshBuilder(material));
    this.eachOpenFace((material, cell, axis, sign) => {
      const mesh = meshes[material];
      const corner = (first: number, second: number): number => {
        const point: [number, number, number] = [cell[0], cell[1], cell[2]];
        point[axis] += sign > 0 ? 1 : 0;
        point[(axis + 1) % 3] += sign > 0 ? first : second;
        point[(axis + 2) % 3] += sign > 0 ? second : first;
        return mesh.vertex(point);
      };
      mesh.quad(corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1));
    });
    return meshes.map((mesh) => mesh.shape());
  }

  /** Visits the faces between a full cell and an empty one, but not the underside of the grid. */
  private eachOpenFace(visit: (material: number, cell: Vector, axis: number, sign: number) => void): void {
    const { cells, size, strides } = this;
    for (let y = 0; y < size[1]; y++) {
      for (let z = 0; z < size[2]; z++) {
        for (let x = 0, at = this.indexOf(0, y, z); x < size[0]; x++, at++) {
          if (cells[at] === 0) continue;
          for (let axis = 0; axis < 3; axis++) {
            const isUnderside = axis === 1 && y === 0;
            if (cells[at - strides[axis]] === 0 && !isUnderside) visit(cells[at] - 1, [x, y, z], axis, -1);
            if (cells[at + strides[axis]] === 0) visit(cells[at] - 1, [x, y, z], axis, 1);
          }
        }
      }
    }
  }

  private indexOf(x: number, y: number, z: number): number {
    return x + 1 + (y + 1) * this.strides[1] + (z + 1) * this.strides[2];
  }
}
