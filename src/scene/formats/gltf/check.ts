import { Accessor, GLB_BUFFER, type GLTF, type JSONDocument } from "@gltf-transform/core";
import { EXTMeshoptCompression } from "@gltf-transform/extensions";
import { MAX_FILE_ELEMENTS } from "../mesh-builder.js";

/** glTF-Transform trusts offsets, counts and references, and would read whatever lies past a range's end. */
export function checkFile(file: JSONDocument): void {
  checkBufferViews(file);
  checkAccessors(file.json);
  checkMeshes(file.json);
  checkNodes(file.json);
}

function checkBufferViews({ json: { buffers = [], bufferViews = [] }, resources }: JSONDocument): void {
  bufferViews.forEach((view, index) => {
    // A compressed view has its own range, in another buffer.
    const range = (view.extensions?.[EXTMeshoptCompression.EXTENSION_NAME] as GLTF.IBufferView) ?? view;
    const size = resources[buffers[range.buffer]?.uri ?? GLB_BUFFER]?.length ?? 0;
    const end = (range.byteOffset ?? 0) + range.byteLength;
    if (end > size) {
      throw new Error(`buffer ${range.buffer} is truncated: view ${index} needs ${end} bytes of its ${size}`);
    }
  });
}

function checkAccessors({ accessors = [], bufferViews = [] }: GLTF.IGLTF): void {
  accessors.forEach((accessor, index) => {
    const { sparse } = accessor;
    checkElements(`accessor ${index}`, accessor, bufferViews);
    if (!sparse) return;
    const owner = `the sparse part of accessor ${index}`;
    const { type, componentType } = accessor;
    checkElements(owner, { ...sparse.indices, count: sparse.count, type: "SCALAR" }, bufferViews);
    checkElements(owner, { ...sparse.values, count: sparse.count, type, componentType }, bufferViews);
  });
}

function checkElements(owner: string, elements: GLTF.IAccessor, views: readonly GLTF.IBufferView[]): void {
  const { count, bufferView, byteOffset = 0, type, componentType } = elements;
  const claim = `${owner} claims ${count} elements`;
  if (count > 3 * MAX_FILE_ELEMENTS) throw new Error(`${claim}, and the limit is ${3 * MAX_FILE_ELEMENTS}`);
  if (bufferView === undefined) return;
  checkReference(owner, "buffer view", bufferView, views);
  const size = Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);
  const { byteStride = size, byteLength } = views[bufferView];
  if (byteOffset + (count - 1) * byteStride + size > byteLength) {
    throw new Error(`${claim}, more than buffer view ${bufferView} holds`);
  }
}

function checkMeshes({ meshes = [], accessors = [] }: GLTF.IGLTF): void {
  meshes.forEach(({ primitives }, index) => {
    for (const each of primitives.flatMap(({ indices, attributes }) => [indices, attributes.POSITION])) {
      checkReference(`mesh ${index}`, "accessor", each, accessors);
    }
    const types = primitives.map(({ attributes }) => accessors[attributes.POSITION]?.type ?? "VEC3");
    if (types.some((type) => type !== "VEC3")) throw new Error(`the positions of mesh ${index} are not VEC3`);
  });
}

/** The nodes must form trees. */
function checkNodes({ nodes = [], meshes = [], scenes = [] }: GLTF.IGLTF): void {
  const parents = new Map<number, number>();
  nodes.forEach(({ mesh, children = [] }, index) => {
    checkReference(`node ${index}`, "mesh", mesh, meshes);
    for (const child of children) {
      checkReference(`node ${index}`, "node", child, nodes);
      if (parents.has(child)) throw new Error(`node ${child} has two parents`);
      parents.set(child, index);
    }
  });
  for (const root of scenes.flatMap((scene) => scene.nodes ?? [])) {
    checkReference("a scene", "node", root, nodes);
    if (parents.has(root)) {
      throw new Error(`node ${root} is both a scene's root and a child of node ${parents.get(root)}`);
    }
  }

  // A set's loop also visits what is added on the way.
  const reached = new Set([...nodes.keys()].filter((node) => !parents.has(node)));
  for (const node of reached) for (const child of nodes[node].children ?? []) reached.add(child);
  const stray = nodes.findIndex((_, node) => !reached.has(node));
  if (stray >= 0) throw new Error(`the ancestors of node ${stray} form a cycle`);
}

function checkReference(
  owner: string,
  what: string,
  index: number | undefined,
  list: readonly unknown[],
): void {
  if (index !== undefined && !list[index]) {
    throw new Error(`${owner} refers to ${what} ${index}, which is out of range`);
  }
}
