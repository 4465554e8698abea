/** Loop subdivision (Loop 1987), with the weights, boundary rules and limit positions that pbrt uses. */
import { Corners } from "../geometry/triangle";
import { Vec } from "../geometry/vec";
import { List } from "../system/list";
import { Heap } from "../system/store";
import { Team } from "../system/team";
import { Shape } from "./shape";

const VERTEX_BYTES: u32 = 64;
const EDGE_BYTES: u32 = 32;

@unmanaged
class Vertex {
  position: v128;
  /** The sum of its neighbours, and of those that it meets along a boundary. */
  ring: v128;
  rim: v128;
  valence: i32;
  rimValence: i32;

  @inline static at(first: usize, index: u32): Vertex {
    return changetype<Vertex>(first + VERTEX_BYTES * index);
  }

  @inline place(position: v128): void {
    this.position = position;
    this.ring = this.rim = f32x4.splat(0);
    this.valence = this.rimValence = 0;
  }

  @inline meet(neighbour: Vertex, onBoundary: bool): void {
    this.ring = f32x4.add(this.ring, neighbour.position);
    this.valence++;
    if (!onBoundary) return;
    this.rim = f32x4.add(this.rim, neighbour.position);
    this.rimValence++;
  }

  /** Its place at the next level, or on the limit surface. Where boundaries cross, it stays. */
  smoothed(toLimit: bool): v128 {
    if (this.rimValence === 2) return this.blend(this.rim, 2, toLimit ? 0.2 : 0.125);
    if (this.rimValence > 0 || this.valence === 0) return this.position;
    const valence = f32(this.valence);
    const beta: f32 = this.valence === 3 ? 3.0 / 16 : 3 / (8 * valence);
    return this.blend(this.ring, valence, toLimit ? 1 / (valence + 3 / (8 * beta)) : beta);
  }

  @inline private blend(sum: v128, count: f32, weight: f32): v128 {
    return f32x4.add(Vec.scale(this.position, 1 - count * weight), Vec.scale(sum, weight));
  }
}

@unmanaged
class Edge {
  /** The sum of the vertices that face it. */
  facing: v128;
  from: u32;
  to: u32;
  faces: i32;

  @inline static at(first: usize, index: u32): Edge {
    return changetype<Edge>(first + EDGE_BYTES * index);
  }
  /** An edge with more than two faces is a crease, and follows the same rule. */
  @inline get onBoundary(): bool {
    return this.faces !== 2;
  }
}

/** One level of the mesh. A face has three corners; each names a vertex, and the edge to the next corner. */
@unmanaged
class Level {
  vertices: usize;
  vertexCount: i32;
  indices: List<u32>;
  faceCount: i32;
  edges: usize;
  edgeCount: i32;
  edgeIndices: List<u32>;

  static create(vertexCount: i32, faceCount: i32): Level {
    const level = changetype<Level>(Heap.allocate(offsetof<Level>()));
    level.vertices = Heap.array(vertexCount, VERTEX_BYTES);
    level.vertexCount = vertexCount;
    level.indices = List.allocate<u32>(3 * faceCount);
    level.faceCount = faceCount;
    return level;
  }

  free(): void {
    Heap.free(this.vertices);
    this.indices.free();
    Heap.free(this.edges);
    this.edgeIndices.free();
    Heap.free(changetype<usize>(this));
  }

  @inline vertex(index: u32): Vertex {
    return Vertex.at(this.vertices, index);
  }
  @inline index(face: i32, corner: i32): u32 {
    return this.indices.at(3 * face + (corner % 3));
  }
  /** The vertex that the next level puts on the edge that leaves a corner. */
  @inline midpoint(face: i32, corner: i32): u32 {
    return this.vertexCount + this.edgeIndices.at(3 * face + corner);
  }
  @inline setFace(face: i32, a: u32, b: u32, c: u32): void {
    this.indices.put(3 * face, a);
    this.indices.put(3 * face + 1, b);
    this.indices.put(3 * face + 2, c);
  }

  /** Finds the edges, which are at most `maxEdges`, and tells each vertex of its neighbours. */
  connect(maxEdges: i32): void {
    const bits = 32 - clz(maxEdges + maxEdges / 2);
    const table = List.allocate<i32>(1 << bits);
    memory.fill(changetype<usize>(table), 0xff, usize(4) << bits);
    this.edges = Heap.array(maxEdges, EDGE_BYTES);
    this.edgeIndices = List.allocate<u32>(3 * this.faceCount);
    this.edgeCount = 0;
    for (let face = 0; face < this.faceCount; face++) {
      Team.check();
      for (let corner = 0; corner < 3; corner++) {
        const index = this.findEdge(table, bits, this.index(face, corner), this.index(face, corner + 1));
        const edge = Edge.at(this.edges, index);
        edge.facing = f32x4.add(edge.facing, this.vertex(this.index(face, corner + 2)).position);
        edge.faces++;
        this.edgeIndices.put(3 * face + corner, index);
      }
    }
    table.free();
    for (let index = 0; index < this.edgeCount; index++) {
      const edge = Edge.at(this.edges, index);
      this.vertex(edge.from).meet(this.vertex(edge.to), edge.onBoundary);
      this.vertex(edge.to).meet(this.vertex(edge.from), edge.onBoundary);
    }
  }

  /** Looks an edge up in a hash table of edge indices, and adds it if it is new. */
  private findEdge(table: List<i32>, bits: i32, a: u32, b: u32): i32 {
    const from = min(a, b);
    const to = max(a, b);
    let slot = ((from * 0x85eb_ca6b + to) * 0x9e37_79b1) >> (32 - bits);
    for (let index = table.at(slot); index >= 0; index = table.at(slot)) {
      const known = Edge.at(this.edges, index);
      if (known.from === from && known.to === to) return index;
      slot = (slot + 1) & ((1 << bits) - 1);
    }
    const edge = Edge.at(this.edges, this.edgeCount);
    edge.facing = f32x4.splat(0);
    edge.from = from;
    edge.to = to;
    edge.faces = 0;
    table.put(slot, this.edgeCount);
    return this.edgeCount++;
  }

  subdivide(): Level {
    const next = Level.create(this.vertexCount + this.edgeCount, 4 * this.faceCount);
    for (let index = 0; index < this.vertexCount; index++) {
      next.vertex(index).place(this.vertex(index).smoothed(false));
    }
    for (let index = 0; index < this.edgeCount; index++) {
      const edge = Edge.at(this.edges, index);
      const ends = f32x4.add(this.vertex(edge.from).position, this.vertex(edge.to).position);
      const inner = f32x4.add(Vec.scale(ends, 0.375), Vec.scale(edge.facing, 0.125));
      next.vertex(this.vertexCount + index).place(edge.onBoundary ? Vec.scale(ends, 0.5) : inner);
    }
    for (let face = 0; face < this.faceCount; face++) {
      const ab = this.midpoint(face, 0);
      const bc = this.midpoint(face, 1);
      const ca = this.midpoint(face, 2);
      next.setFace(4 * face, this.index(face, 0), ab, ca);
      next.setFace(4 * face + 1, ab, this.index(face, 1), bc);
      next.setFace(4 * face + 2, ca, bc, this.index(face, 2));
      next.setFace(4 * face + 3, ab, bc, ca);
    }
    return next;
  }
}

export function subdivide(shape: Shape, corners: usize): void {
  let level = Level.create(shape.vertexCount, shape.faceCount);
  for (let index = 0; index < shape.vertexCount; index++) level.vertex(index).place(shape.vertex(index));
  memory.copy(changetype<usize>(level.indices), shape.indices, 12 * shape.faceCount);
  level.connect(3 * level.faceCount);
  for (let depth = 0; depth < shape.levels; depth++) {
    const next = level.subdivide();
    // Each edge becomes two, and each face gains three.
    const maxEdges = 2 * level.edgeCount + 3 * level.faceCount;
    level.free();
    level = next;
    level.connect(maxEdges);
  }

  // Only rounding can take a vertex outside the control mesh's bounds, and the clamp undoes it.
  for (let index = 0; index < level.vertexCount; index++) {
    const vertex = level.vertex(index);
    vertex.position = Vec.min(Vec.max(vertex.smoothed(true), shape.bounds.lo), shape.bounds.hi);
  }
  for (let face = 0; face < level.faceCount; face++) {
    Corners.at(corners, face).set(
      level.vertex(level.index(face, 0)).position,
      level.vertex(level.index(face, 1)).position,
      level.vertex(level.index(face, 2)).position,
    );
  }
  level.free();
}
