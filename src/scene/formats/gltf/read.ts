import { type Document, MathUtils, type mat4 as Matrix, type Mesh, type Node } from "@gltf-transform/core";
import type { InstancedMesh } from "@gltf-transform/extensions";
import { mat4 } from "gl-matrix";
import { InterruptError, messageOf, RaycostError } from "../../../runtime/errors.js";
import { breathe, interruptible } from "../../../runtime/interrupt.js";
import type { Camera } from "../../camera.js";
import type { Shape } from "../../shape.js";
import { identity } from "../../transform.js";
import { fileError } from "../input.js";
import type { FileMesh } from "../mesh-builder.js";
import { readDocument } from "./document.js";
import { isSkinned, meshesOf } from "./primitive.js";

interface PlacedNode {
  readonly node: Node;
  readonly world: Matrix;
  /** The node's name, or else its mesh's, or else that of its nearest ancestor with one. */
  readonly name: string | undefined;
}

/** Reads the default scene of a glTF or GLB file. A mesh that it uses more than once is instanced. */
export function readGltf(path: string): Promise<{ shapes: Shape[]; views: Record<string, Camera> }> {
  return interruptible(async (signal) => {
    try {
      const nodes = placeNodes(await readDocument(path));
      await breathe(signal);
      return { shapes: shapesOf(nodes), views: viewsOf(nodes) };
    } catch (error) {
      if (error instanceof InterruptError) throw error;
      if (error instanceof RaycostError && error.message.startsWith(path)) throw error;
      throw fileError(path, "", prefaceFor(error) + messageOf(error));
    }
  });
}

/** Errors of these kinds come from a part that is missing or malformed, and do not say so themselves. */
function prefaceFor(error: unknown): string {
  if (error instanceof SyntaxError) return "its JSON is broken or truncated: ";
  return error instanceof TypeError || error instanceof RangeError ? "it is not valid glTF: " : "";
}

/** The nodes of the scene, depth first. */
function placeNodes(document: Document): PlacedNode[] {
  const root = document.getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes()[0];
  const tops = scene?.listChildren() ?? root.listNodes().filter((node) => !node.getParentNode());
  const placed: PlacedNode[] = [];
  const stack: { node: Node; parent?: PlacedNode }[] = tops.reverse().map((node) => ({ node }));
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { node, parent } = next;
    const world = node.getMatrix();
    if (parent) mat4.multiply(world, parent.world, world);
    const self = { node, world, name: node.getName() || node.getMesh()?.getName() || parent?.name };
    placed.push(self);
    for (const child of node.listChildren().reverse()) stack.push({ node: child, parent: self });
  }
  return placed;
}

function shapesOf(nodes: readonly PlacedNode[]): Shape[] {
  const prototypes = new Map<Mesh | Node, { meshes: FileMesh[]; uses: number }>();
  const copies = nodes.flatMap(({ node, world, name }) => {
    const mesh = node.getMesh();
    if (!mesh) return [];
    const owner = isSkinned(node) || node.getWeights().length > 0 ? node : mesh;
    const prototype = prototypes.get(owner) ?? { meshes: meshesOf(node), uses: 0 };
    prototypes.set(owner, prototype);
    const transforms = isSkinned(node) ? [undefined] : instanceTransforms(node, world);
    prototype.uses += transforms.length;
    return transforms.map((transform) => ({ prototype, name, transform }));
  });
  return copies.flatMap(({ prototype: { meshes, uses }, name, transform }): Shape[] =>
    uses > 1 && meshes.length > 0
      ? [{ kind: "instance", shapes: meshes, name, transform }]
      : meshes.map((mesh) => ({ ...mesh, name, transform: moves(transform) ? transform : undefined })),
  );
}

function moves(transform: Matrix | undefined): boolean {
  return transform?.some((value, i) => value !== identity[i]) ?? false;
}

/** Where a node's mesh stands: at the node, or at each of its EXT_mesh_gpu_instancing copies. */
function instanceTransforms(node: Node, world: Matrix): Matrix[] {
  const batch = node.getExtension<InstancedMesh>("EXT_mesh_gpu_instancing");
  if (!batch) return [world];
  return Array.from({ length: batch.listAttributes()[0]?.getCount() ?? 0 }, (_, i) => {
    const local = MathUtils.compose(
      batch.getAttribute("TRANSLATION")?.getElement(i, [0, 0, 0]) ?? [0, 0, 0],
      batch.getAttribute("ROTATION")?.getElement(i, [0, 0, 0, 1]) ?? [0, 0, 0, 1],
      batch.getAttribute("SCALE")?.getElement(i, [1, 1, 1]) ?? [1, 1, 1],
      [...world],
    );
    mat4.multiply(local, world, local);
    return local;
  });
}

/** A perspective camera looks down its node's -z axis, with +y up. */
function viewsOf(nodes: readonly PlacedNode[]): Record<string, Camera> {
  const views = new Map<string, Camera>();
  for (const { node, world: m, name } of nodes) {
    const camera = node.getCamera();
    const length = Math.hypot(m[8], m[9], m[10]);
    if (camera?.getType() !== "perspective" || length === 0) continue;
    const label = node.getName() || camera.getName() || name || "camera";
    views.set(views.has(label) ? `${label} ${views.size + 1}` : label, {
      eye: [m[12], m[13], m[14]],
      target: [m[12] - m[8] / length, m[13] - m[9] / length, m[14] - m[10] / length],
      up: [m[4], m[5], m[6]],
      fov: (camera.getYFov() * 180) / Math.PI,
    });
  }
  return Object.fromEntries(views);
}
