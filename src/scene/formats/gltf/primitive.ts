import { type Accessor, MathUtils, type Node, Primitive } from "@gltf-transform/core";
import { mat4, vec3 } from "gl-matrix";
import type { FileMesh } from "../mesh-builder.js";

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

/** The meshes that a node shows, in its default pose. Points and lines make none. */
export function meshesOf(node: Node): FileMesh[] {
  const mesh = node.getMesh();
  if (!mesh) return [];
  const weights = node.getWeights().length > 0 ? node.getWeights() : mesh.getWeights();
  return mesh.listPrimitives().flatMap((primitive): FileMesh[] => {
    const accessor = primitive.getAttribute("POSITION");
    if (!accessor || ![TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].includes(primitive.getMode())) return [];
    const isPosed = isSkinned(node) || weights.some((weight) => weight !== 0);
    const positions = isPosed ? floatsOf(accessor).slice() : floatsOf(accessor);
    const indices = trianglesOf(primitive, accessor.getCount());
    morph(positions, primitive, weights);
    if (isSkinned(node)) skin(positions, primitive, node);
    return indices.length > 0 ? [{ kind: "mesh", positions, indices }] : [];
  });
}

/** A skinned mesh is placed by its joints, and its node's transform does not count. */
export function isSkinned(node: Node): boolean {
  const primitives = node.getMesh()?.listPrimitives() ?? [];
  return node.getSkin() !== null && primitives.every((primitive) => primitive.getAttribute("JOINTS_0"));
}

/** An accessor's values, with quantized ones scaled as the file asks. Primitives that share it share them. */
function floatsOf(accessor: Accessor): Float32Array {
  const array = accessor.getArray() ?? [];
  if (array instanceof Float32Array) return array;

  const floats = new Float32Array(array);
  if (accessor.getNormalized()) {
    const type = accessor.getComponentType();
    for (let i = 0; i < floats.length; i++) floats[i] = MathUtils.decodeNormalizedInt(array[i], type);
  }
  accessor.setArray(floats).setNormalized(false);
  return floats;
}

function trianglesOf(primitive: Primitive, vertexCount: number): Uint32Array {
  const given = primitive.getIndices()?.getArray() ?? new Uint32Array(vertexCount).map((_, i) => i);
  const corners = given instanceof Uint32Array ? given : new Uint32Array(given);
  const mode = primitive.getMode();
  if (mode === TRIANGLES) return corners;

  const indices = new Uint32Array(3 * Math.max(corners.length - 2, 0));
  for (let i = 0; 3 * i < indices.length; i++) {
    const order = mode === TRIANGLE_FAN ? [i + 1, i + 2, 0] : [i, i + 1 + (i % 2), i + 2 - (i % 2)];
    for (let corner = 0; corner < 3; corner++) indices[3 * i + corner] = corners[order[corner]];
  }
  return indices;
}

function morph(positions: Float32Array, primitive: Primitive, weights: readonly number[]): void {
  primitive.listTargets().forEach((target, index) => {
    const accessor = target.getAttribute("POSITION");
    if (!accessor || !weights[index]) return;
    floatsOf(accessor).forEach((offset, at) => {
      positions[at] += weights[index] * offset;
    });
  });
}

/** Moves each vertex to the weighted mean of where its joints would put it. */
function skin(positions: Float32Array, primitive: Primitive, node: Node): void {
  const inverseBinds = node.getSkin()?.getInverseBindMatrices();
  const matrices = (node.getSkin()?.listJoints() ?? []).map((joint, index) => {
    const world = joint.getWorldMatrix();
    return inverseBinds ? mat4.multiply(world, world, inverseBinds.getElement(index, [])) : world;
  });
  const bound = positions.slice();
  const moved = [0, 0, 0];
  positions.fill(0);
  for (let set = 0; ; set++) {
    const joints = primitive.getAttribute(`JOINTS_${set}`)?.getArray();
    const weights = primitive.getAttribute(`WEIGHTS_${set}`);
    if (!joints || !weights) return;
    floatsOf(weights).forEach((weight, slot) => {
      if (weight === 0) return;
      if (!matrices[joints[slot]]) throw new Error(`joint ${joints[slot]} is out of range`);
      const at = 3 * Math.floor(slot / 4);
      vec3.transformMat4(moved, bound.subarray(at, at + 3), matrices[joints[slot]]);
      for (let axis = 0; axis < 3; axis++) positions[at + axis] += weight * moved[axis];
    });
  }
}
