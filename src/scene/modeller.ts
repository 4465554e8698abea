import { cosDegrees, sinDegrees } from "./angle.js";
import type { MeshShape } from "./shape.js";
import { add, cross, normalize, subtract, times, type Vector } from "./vector.js";

/** Models one mesh out of polygons, beams, rods and surfaces of revolution. */
export class Modeller {
  private positions: Float32Array = new Float32Array(96);
  private indices: Uint32Array = new Uint32Array(96);
  private vertexCount = 0;
  triangleCount = 0;

  constructor(readonly name?: string) {}

  /** Makes room for exactly this many more, so that a large mesh is never copied. */
  reserve(vertices: number, triangles: number): void {
    this.positions = resized(this.positions, 3 * (this.vertexCount + vertices));
    this.indices = resized(this.indices, 3 * (this.triangleCount + triangles));
  }

  /** Adds a vertex and returns its index. */
  vertex(point: Vector): number {
    const at = 3 * this.vertexCount;
    if (at === this.positions.length) this.positions = resized(this.positions, 2 * at + 3);
    this.positions[at] = point[0];
    this.positions[at + 1] = point[1];
    this.positions[at + 2] = point[2];
    return this.vertexCount++;
  }

  triangle(a: number, b: number, c: number): void {
    const at = 3 * this.triangleCount++;
    if (at === this.indices.length) this.indices = resized(this.indices, 2 * at + 3);
    this.indices[at] = a;
    this.indices[at + 1] = b;
    this.indices[at + 2] = c;
  }

  quad(a: number, b: number, c: number, d: number): void {
    this.triangle(a, b, c);
    this.triangle(a, c, d);
  }

  /** A convex polygon with vertices of its own. */
  polygon(...corners: Vector[]): void {
    const first = this.vertexCount;
    for (const corner of corners) this.vertex(corner);
    for (let i = 2; i < corners.length; i++) this.triangle(first, first + i - 1, first + i);
  }

  /** A grid of cells over u and v from 0 to 1. */
  surface(columns: number, rows: number, pointAt: (u: number, v: number) => Vector): void {
    const first = this.vertexCount;
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) this.vertex(pointAt(column / columns, row / rows));
    }
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const corner = first + row * (columns + 1) + column;
        this.quad(corner, corner + 1, corner + columns + 2, corner + columns + 1);
      }
    }
  }

  /** Joins two loops of equally many vertices with quads. */
  bridge(from: readonly number[], to: readonly number[]): void {
    for (let i = 0; i < from.length; i++) {
      const next = (i + 1) % from.length;
      this.quad(from[i], from[next], to[next], to[i]);
    }
  }

  /** Closes a loop of vertices with a fan. */
  cap(loop: readonly number[]): void {
    for (let i = 2; i < loop.length; i++) this.triangle(loop[0], loop[i - 1], loop[i]);
  }

  /** A closed bar of rectangular section. Its height is as nearly upright as it can be. */
  beam(from: Vector, to: Vector, width: number, height: number = width): void {
    const [across, up] = perpendiculars(subtract(to, from));
    const [start, end] = [from, to].map((centre) =>
      [-1, 1, 1, -1].map((side, corner) => {
        const offset = add(
          times(across, (side * width) / 2),
          times(up, corner < 2 ? -height / 2 : height / 2),
        );
        return this.vertex(add(centre, offset));
      }),
    );
    this.bridge(start, end);
    this.cap(start.toReversed());
    this.cap(end);
  }

  /** Spins a profile of [radius, distance] pairs about the `axis` through `base`. The ends stay open. */
  lathe(
    base: Vector,
    profile: readonly (readonly number[])[],
    sides: number,
    axis: Vector = [0, 1, 0],
  ): void {
    const [first, second] = perpendiculars(axis);
    const loops = profile.map(([radius, distance]) => {
      const centre = add(base, times(axis, distance));
      return Array.from({ length: sides }, (_, side) =>
        this.vertex(add(centre, times(around(first, second, (360 * side) / sides), radius))),
      );
    });
    for (let i = 1; i < loops.length; i++) this.bridge(loops[i - 1], loops[i]);
  }

  /** A round rod that tapers from one radius to another. */
  rod(from: Vector, to: Vector, radius: number, sides: number, endRadius: number = radius): void {
    // biome-ignore format: a profile reads best on one line
    this.lathe(from, [[radius, 0], [endRadius, 1]], sides, subtract(to, from));
  }

  shape(): MeshShape & { positions: Float32Array; indices: Uint32Array } {
    this.reserve(0, 0);
    return { kind: "mesh", name: this.name, positions: this.positions, indices: this.indices };
  }
}

/** The parallelogram that two edges span from a corner. */
export function panel(name: string, corner: Vector, first: Vector, second: Vector): MeshShape {
  const mesh = new Modeller(name);
  mesh.polygon(corner, add(corner, first), add(add(corner, first), second), add(corner, second));
  return mesh.shape();
}

/** Two unit vectors at right angles to `direction` and to each other. The first is level. */
function perpendiculars(direction: Vector): [Vector, Vector] {
  const isUpright = direction[0] === 0 && direction[2] === 0;
  const first = normalize(cross(isUpright ? [0, 0, 1] : [0, 1, 0], direction));
  return [first, normalize(cross(direction, first))];
}

/** The point at an angle on the ellipse with these two radii. */
export function around(first: Vector, second: Vector, degrees: number): Vector {
  return add(times(first, cosDegrees(degrees)), times(second, sinDegrees(degrees)));
}

function resized<T extends Float32Array | Uint32Array>(array: T, length: number): T {
  if (array.length === length) return array;
  const copy = new (array.constructor as new (length: number) => T)(length);
  copy.set(array.subarray(0, length));
  return copy;
}
