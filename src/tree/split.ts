/** Builds a BVH from the top down, asking a user's function how to divide each node. */
import { inspect } from "node:util";
import { messageOf, RaycostError } from "../runtime/errors.js";
import { breathe, inSlices } from "../runtime/interrupt.js";
import { MAX_DEPTH } from "../runtime/kernel.js";
import type { Scene } from "../scene/scene.js";
import { mix, type Vector, vertexAt } from "../scene/vector.js";
import { blankFlatNodes, type FlatNodes, INTERIOR, LEAF } from "./assemble.js";
import { clearBox, growBox, triangleBoxes } from "./boxes.js";

/** A triangle, and the box around it. */
export interface Reference {
  /** An index into `scene.triangles()`. */
  readonly triangle: number;
  readonly min: Vector;
  readonly max: Vector;
  /** The centre of the box. */
  readonly centre: Vector;
}

/** A node that is to be divided, with the box around its references. */
export interface SplitNode {
  /** Two or more. The array is the callback's own, to sort or to take apart. */
  readonly references: Reference[];
  readonly min: Vector;
  readonly max: Vector;
  readonly depth: number;
}

/** Returns the references of two children, which between them have each exactly once, or null for a leaf. */
export type SplitFunction = (node: SplitNode) => readonly (readonly Reference[])[] | null;

/** References are objects, of about 250 bytes each. */
export const MAX_SPLIT_TRIANGLES = 4_000_000;
const REFERENCES_A_BREATH = 1 << 16;

/** A node's triangles are a run of `items`, which each split rearranges in place. */
interface Run {
  start: number;
  end: number;
  depth: number;
}

export async function divideScene(
  scene: Scene,
  split: SplitFunction,
  signal: AbortSignal,
): Promise<FlatNodes> {
  const divider = new Divider(scene, split);
  await divider.makeReferences(signal);
  const waiting: Run[] = [{ start: 0, end: scene.triangleCount, depth: 0 }];
  await inSlices(() => {
    const run = waiting.pop();
    if (!run) return false;
    const middle = divider.addNode(run);
    const { start, end, depth } = run;
    if (middle)
      waiting.push({ start: middle, end, depth: depth + 1 }, { start, end: middle, depth: depth + 1 });
    return true;
  }, signal);
  return divider.nodes;
}

class Divider {
  readonly nodes: FlatNodes;
  /** Nodes are bounded from these, so a callback that alters a reference cannot break the tree. */
  private readonly boxes: Float32Array;
  private readonly references: Reference[] = [];
  /** The node that each triangle is waiting to leave, or -1. */
  private readonly owner: Int32Array;

  constructor(
    scene: Scene,
    private readonly split: SplitFunction,
  ) {
    const count = scene.triangleCount;
    this.nodes = { ...blankFlatNodes(2 * count + 1, count), count: 0 };
    this.boxes = triangleBoxes(scene);
    this.owner = new Int32Array(count);
  }

  async makeReferences(signal: AbortSignal): Promise<void> {
    for (let triangle = 0; triangle < this.owner.length; triangle++) {
      if (triangle % REFERENCES_A_BREATH === 0) await breathe(signal);
      this.nodes.items[triangle] = triangle;
      const [min, max] = [vertexAt(this.boxes, 2 * triangle), vertexAt(this.boxes, 2 * triangle + 1)];
      this.references.push({ triangle, min, max, centre: mix(min, max, 0.5) });
    }
  }

  /** Returns where the second child's run starts, or 0 for a leaf. */
  addNode(run: Run): number {
    const { bounds, items, kind, size } = this.nodes;
    const node = this.nodes.count++;
    const references: Reference[] = new Array(run.end - run.start);
    clearBox(bounds, node);
    for (let at = run.start; at < run.end; at++) {
      growBox(bounds, node, this.boxes, items[at]);
      references[at - run.start] = this.references[items[at]];
      this.owner[items[at]] = node;
    }

    const [min, max] = [vertexAt(bounds, 2 * node), vertexAt(bounds, 2 * node + 1)];
    const children = references.length > 1 ? this.ask({ references, min, max, depth: run.depth }, run) : null;
    kind[node] = children ? INTERIOR : LEAF;
    size[node] = children ? 2 : run.end - run.start;
    if (!children) return 0;
    const middle = this.place(children[0], run.start, node, run);
    this.place(children[1], middle, node, run);
    return middle;
  }

  private ask(node: SplitNode, run: Run): ReturnType<SplitFunction> {
    const { split } = this;
    let answer: unknown;
    try {
      answer = split(node);
    } catch (cause) {
      throw new RaycostError(`The "split" function threw ${placeOf(run)}: ${messageOf(cause)}`, { cause });
    }
    if (answer === null) return null;
    if (!Array.isArray(answer) || answer.length !== 2 || !answer.every(Array.isArray)) {
      throw nonsense(
        brief(answer),
        run,
        "It must return [left, right], two arrays of references, or null for a leaf.",
      );
    }
    const [left, right] = [answer[0].length, answer[1].length];
    if (left + right !== run.end - run.start) {
      throw nonsense(`${left} and ${right} references`, run, "Each must go to exactly one side.");
    }
    if (left === 0 || right === 0) {
      throw nonsense("an empty side", run, "Where the references cannot be divided, return null for a leaf.");
    }
    if (run.depth + 1 >= MAX_DEPTH) throw nonsense("a split", run, `A tree has at most ${MAX_DEPTH} levels.`);
    return answer;
  }

  /** Writes one child's triangles from `start` on, and returns where they end. */
  private place(child: readonly Reference[], start: number, node: number, run: Run): number {
    for (let at = 0; at < child.length; at++) {
      const triangle = child[at]?.triangle;
      if (typeof triangle !== "number" || this.owner[triangle] !== node) {
        const culprit = typeof triangle === "number" ? `triangle ${triangle}` : brief(child[at]);
        throw nonsense(culprit, run, "Each side holds only references of that node, and none twice.");
      }
      this.owner[triangle] = -1;
      this.nodes.items[start + at] = triangle;
    }
    return start + child.length;
  }
}

function placeOf({ start, end, depth }: Run): string {
  return `for a node of ${end - start} references at depth ${depth}`;
}

function brief(value: unknown): string {
  return inspect(value, { depth: 0, maxArrayLength: 3, breakLength: Infinity });
}

function nonsense(returned: string, run: Run, rule: string): RaycostError {
  return new RaycostError(`The "split" function returned ${returned} ${placeOf(run)}. ${rule}`);
}
