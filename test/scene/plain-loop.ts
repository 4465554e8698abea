/** Loop subdivision as a textbook gives it, in doubles, for surfaces whose edges have one or two faces. */
type Point = number[];
interface Mesh {
  points: Point[];
  faces: number[][];
}

function weighted(terms: [number, Point][]): Point {
  return [0, 1, 2].map((axis) => terms.reduce((sum, [weight, point]) => sum + weight * point[axis], 0));
}

/** For each vertex, its neighbours, and for each of those the vertices that face their edge. */
function neighbourhoods({ points, faces }: Mesh): Map<number, number[]>[] {
  const around = points.map(() => new Map<number, number[]>());
  for (const [a, b, c] of faces) {
    // biome-ignore format: the six orders of a face
    for (const [from, to, facing] of [[a, b, c], [b, a, c], [b, c, a], [c, b, a], [c, a, b], [a, c, b]]) {
      around[from].set(to, [...(around[from].get(to) ?? []), facing]);
    }
  }
  return around;
}

function moveVertices(mesh: Mesh, boundaryWeight: number, innerWeight: (valence: number) => number): Point[] {
  return neighbourhoods(mesh).map((around, vertex) => {
    const rim = [...around].filter(([, facing]) => facing.length === 1).map(([neighbour]) => neighbour);
    const ring = rim.length > 0 ? rim : [...around.keys()];
    const weight = rim.length > 0 ? boundaryWeight : innerWeight(ring.length);
    return weighted([
      [1 - ring.length * weight, mesh.points[vertex]],
      ...ring.map((neighbour): [number, Point] => [weight, mesh.points[neighbour]]),
    ]);
  });
}

const beta = (valence: number) => (valence === 3 ? 3 / 16 : 3 / (8 * valence));

function subdivide(mesh: Mesh): Mesh {
  const around = neighbourhoods(mesh);
  const points = moveVertices(mesh, 1 / 8, beta);
  const made = new Map<string, number>();
  const between = (a: number, b: number) => {
    const key = `${Math.min(a, b)} ${Math.max(a, b)}`;
    if (!made.has(key)) {
      const [p, q, r, s] = [a, b, ...(around[a].get(b) ?? [])].map((vertex) => mesh.points[vertex]);
      made.set(key, points.length);
      // biome-ignore format: the two edge masks
      points.push(weighted(s ? [[3 / 8, p], [3 / 8, q], [1 / 8, r], [1 / 8, s]] : [[1 / 2, p], [1 / 2, q]]));
    }
    return made.get(key) as number;
  };
  const faces = mesh.faces.flatMap(([a, b, c]) => {
    const [ab, bc, ca] = [between(a, b), between(b, c), between(c, a)];
    // biome-ignore format: three corners and the middle
    return [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]];
  });
  return { points, faces };
}

export function inThrees(numbers: ArrayLike<number>): number[][] {
  return Array.from({ length: numbers.length / 3 }, (_, i) => [0, 1, 2].map((j) => numbers[3 * i + j]));
}

/** The triangles after `levels` steps, pushed to the limit surface, nine numbers each. */
export function plainLoop(
  positions: ArrayLike<number>,
  indices: ArrayLike<number>,
  levels: number,
): number[] {
  let mesh: Mesh = { points: inThrees(positions), faces: inThrees(indices) };
  for (let level = 0; level < levels; level++) mesh = subdivide(mesh);
  const limit = moveVertices(mesh, 1 / 5, (valence) => 1 / (valence + 3 / (8 * beta(valence))));
  return mesh.faces.flatMap((face) => face.flatMap((vertex) => limit[vertex]));
}
