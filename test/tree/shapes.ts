/** Seeded geometry, as nine floats a triangle. */
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

export type Point = number[];
export type Random = () => number;

export function seeded(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  return () => uniformFloat64(generator);
}

export const point = (coordinate: (axis: number) => number): Point => [0, 1, 2].map(coordinate);

/** A point of the cube from -size to size. */
export const scatter = (random: Random, size = 1): Point => point(() => size * (2 * random() - 1));

export function triangles(count: number, make: (index: number) => Point[]): Float32Array {
  const floats = new Float32Array(9 * count);
  for (let index = 0; index < count; index++) floats.set(make(index).flat(), 9 * index);
  return floats;
}

export function cornersOf(floats: Float32Array, triangle: number): Point[] {
  return [0, 3, 6].map((corner) => point((axis) => floats[9 * triangle + corner + axis]));
}

export function join(...parts: Float32Array[]): Float32Array {
  const whole = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
  return whole;
}

/** Loose triangles in the unit cube. One in twenty is ten times as large. */
export function soup(count: number, seed = 1, size = 0.4 / Math.cbrt(count)): Float32Array {
  const random = seeded(seed);
  const floats = new Float32Array(9 * count);
  for (let index = 0; index < count; index++) {
    const centre = scatter(random);
    const reach = index % 20 === 19 ? 10 * size : size;
    for (let at = 0; at < 9; at++) floats[9 * index + at] = centre[at % 3] + reach * (2 * random() - 1);
  }
  return floats;
}

/** Triangles with their vertices on a coarse lattice: full of ties, shared planes and degenerate cases. */
export function lattice(count: number, seed = 1, steps = 4): Float32Array {
  const random = seeded(seed);
  const step = (values: number): number => Math.floor(random() * values);
  return triangles(count, () => {
    const base = point(() => step(steps));
    return [0, 1, 2].map(() => point((axis) => base[axis] + step(2)));
  });
}

/** Two triangles for each cell of a grid over a surface. */
export function sheet(
  columns: number,
  rows: number,
  at: (column: number, row: number) => Point,
): Float32Array {
  return triangles(2 * columns * rows, (index) => {
    const [column, row] = [(index >> 1) % columns, Math.floor(index / 2 / columns)];
    return [at(column, row), at(column + 1, row + 1), index & 1 ? at(column, row + 1) : at(column + 1, row)];
  });
}

/** The closed surface of the cube from -1 to 1, with each vertex sent through `place`. */
export function closedCube(
  cells: number,
  place: (vertex: Point) => Point = (vertex) => vertex,
): Float32Array {
  const faces = [0, 1, 2].flatMap((normal) =>
    [-1, 1].map((side) =>
      sheet(cells, cells, (column, row) => {
        const onFace = [side, (2 * column) / cells - 1, (2 * row) / cells - 1];
        return place(point((axis) => onFace[(axis + 3 - normal) % 3]));
      }),
    ),
  );
  return join(...faces);
}

/** A closed, slightly lumpy ball. */
export function closedBall(cells: number, radius = 1, centre: Point = [0, 0, 0]): Float32Array {
  return closedCube(cells, (vertex) => {
    const lump = 1 + 0.05 * Math.sin(5 * vertex[0] + 3 * vertex[1] - 4 * vertex[2]);
    return point((axis) => centre[axis] + (radius * lump * vertex[axis]) / Math.hypot(...vertex));
  });
}
