/** Checks that every triangle, and every nested tree, is covered by the leaves that refer to it. */
import { RaycostError } from "../runtime/errors.js";
import type { Geometry, Placement } from "../runtime/geometry.js";
import { breathe } from "../runtime/interrupt.js";
import { flatten } from "../scene/flatten.js";
import type { Scene } from "../scene/scene.js";
import { transformPoint } from "../scene/transform.js";
import { cross, length, subtract, vertexAt } from "../scene/vector.js";
import type { TreeNodes } from "../tree/nodes.js";
import { boxRegion, type Corners, contains, findGap, Polygon, type Region, touches } from "./cover.js";
import { boxOf, holdersOf, itemsOf, kindOf, subtreeEnds } from "./walk.js";

const REFERENCES_A_BREATH = 1 << 15;

export function invalid(fault: string): RaycostError {
  return new RaycostError(`The tree is not valid: ${fault}.`);
}

/** The world, or the prototype that some instances share. */
interface Space {
  triangle(index: number): Float32Array;
  /** One for each triangle that a leaf refers to. */
  readonly seen: Uint8Array;
  /** Whether pending or unrefined nodes may hold the rest. */
  isUnfinished?: boolean;
}

export class Coverage {
  private readonly ends: Int32Array;
  private readonly instances = new Map<number, Placement>();
  private readonly prototypes = new Map<number, readonly Geometry[]>();
  private effort = 0;

  constructor(
    private readonly scene: Scene,
    private readonly nodes: TreeNodes,
    private readonly signal: AbortSignal,
  ) {
    this.ends = subtreeEnds(nodes);
    // A flattened tree has no instances: all of its triangles are in the world.
    for (const placement of nodes.instances.size > 0 ? scene.placements : []) {
      if (placement.transform) this.instances.set(placement.firstTriangle, placement);
    }
  }

  async check(): Promise<void> {
    const { scene, instances } = this;
    const direct = scene.placements.filter(({ firstTriangle }) => !instances.has(firstTriangle));
    const world = {
      triangle: (index: number) => scene.triangle(index),
      seen: new Uint8Array(scene.triangleCount),
    };
    if (await this.checkSpace(0, world, direct)) {
      for (const first of instances.keys()) throw invalid(`no leaf holds the instance at triangle ${first}`);
    }
  }

  /** Returns whether all of it is built. */
  private async checkSpace(root: number, space: Space, placements: readonly Placement[]): Promise<boolean> {
    await this.checkBelow(root, space);
    if (space.isUnfinished) return false;
    for (const { firstTriangle, triangleCount } of placements) {
      for (let index = firstTriangle; index < firstTriangle + triangleCount; index++) {
        if (!space.seen[index] && hasArea(space.triangle(index)))
          throw invalid(`no leaf holds triangle ${index}`);
      }
    }
    return true;
  }

  /** Checks one tree, and those that are nested in it. */
  private async checkBelow(root: number, space: Space): Promise<void> {
    const { nodes } = this;
    if (kindOf(nodes, root) === "instance") return this.checkInstance(root);

    const kinds = new Set<string>();
    for (let node = root; node < this.ends[root]; node++) kinds.add(kindOf(nodes, node));
    space.isUnfinished ||= kinds.has("pending") || kinds.has("unrefined");
    const holdsShapes = kinds.has("shape leaf");

    const { lowest, first, holders } = holdersOf(nodes, root, this.ends[root]);
    for (let item = lowest; item < lowest + first.length; item++) {
      const leaves: number[] = [];
      for (let at = first[item - lowest]; holders[at] < nodes.count; at++) leaves.push(holders[at]);
      if (leaves.length === 0) continue;

      const name = holdsShapes ? `the tree at node ${item}` : `triangle ${item}`;
      const twice = leaves.find((leaf, at) => leaf === leaves[at + 1]);
      if (twice !== undefined) throw invalid(`leaf ${twice} holds ${name} twice`);
      const region = holdsShapes ? boxRegion(boxOf(nodes, item)) : visitTriangle(space, item);
      const pending = region && kinds.has("pending") ? this.pendingAround(root, region.box) : [];
      const gap = region && findGap(region, nodes.bounds, leaves.concat(pending));
      if (gap) throw invalid(`${name} reaches out of ${listed(leaves)}, near (${centre(gap).join(", ")})`);

      if (holdsShapes) await this.checkBelow(item, space);
      if ((this.effort += leaves.length) < REFERENCES_A_BREATH) continue;
      this.effort = 0;
      await breathe(this.signal);
    }
  }

  private pendingAround(root: number, box: Corners): number[] {
    const found: number[] = [];
    for (let node = root; node < this.ends[root]; ) {
      const isNear = touches(this.nodes.bounds, node, box);
      if (isNear && kindOf(this.nodes, node) === "pending") found.push(node);
      node = isNear ? node + 1 : this.ends[node];
    }
    return found;
  }

  private async checkInstance(node: number): Promise<void> {
    const { nodes } = this;
    const { transform, firstTriangle = -1 } = nodes.instances.get(node) ?? {};
    const placement = this.instances.get(firstTriangle);
    const [root] = itemsOf(nodes, node);
    if (!transform || !placement?.transform?.every((entry, at) => entry === transform[at])) {
      throw invalid(`node ${node} is not an instance that the scene has`);
    }
    this.instances.delete(firstTriangle);

    const box = boxOf(nodes, root);
    for (let corner = 0; corner < 8; corner++) {
      const on = (axis: number): number => box[corner & (1 << axis) ? 3 + axis : axis];
      const point = transformPoint(transform, [on(0), on(1), on(2)]).map(Math.fround);
      if (!contains(nodes.bounds, node, [...point, ...point])) {
        throw invalid(`the box of instance ${node} does not contain its prototype`);
      }
    }

    const known = this.prototypes.get(root);
    if (known && known !== placement.geometries) throw invalid(`instance ${node} has another's prototype`);
    if (known) return;
    this.prototypes.set(root, placement.geometries);
    const prototype = { ...placement, transform: undefined, firstTriangle: 0 };
    await this.checkSpace(root, prototypeSpace(prototype), [prototype]);
  }
}

function prototypeSpace(prototype: Placement): Space {
  let floats: Float32Array | undefined;
  return {
    seen: new Uint8Array(prototype.triangleCount),
    triangle(index) {
      if (!floats) flatten([prototype], (floats = new Float32Array(9 * prototype.triangleCount)));
      return floats.subarray(9 * index, 9 * index + 9);
    },
  };
}

/** A triangle without area is never hit, so it needs no cover. */
function visitTriangle(space: Space, index: number): Region | undefined {
  if (index >= space.seen.length) throw invalid(`a leaf holds triangle ${index}, of ${space.seen.length}`);
  if (space.seen[index]++) throw invalid(`two nested trees hold triangle ${index}`);
  const vertices = space.triangle(index);
  return hasArea(vertices) ? new Polygon(vertices) : undefined;
}

function hasArea(vertices: Float32Array): boolean {
  const a = vertexAt(vertices, 0);
  return length(cross(subtract(vertexAt(vertices, 1), a), subtract(vertexAt(vertices, 2), a))) > 0;
}

function centre(box: Corners): number[] {
  return [0, 1, 2].map((axis) => (box[axis] + box[3 + axis]) / 2);
}

function listed(leaves: number[]): string {
  if (leaves.length === 1) return `leaf ${leaves[0]}`;
  return `leaves ${leaves.slice(0, 8).join(", ")}${leaves.length > 8 ? ` and ${leaves.length - 8} more` : ""}`;
}
