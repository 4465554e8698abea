/** Stores a tree that the host gives as arrays, in depth-first order. The host has checked them. */
import { finishBvh, nodesAreTemporary } from "./bvh/finish";
import { Leaf } from "./bvh/leaf";
import { BinaryNode, Interior } from "./bvh/node";
import { Box } from "./geometry/box";
import { storeTriangles } from "./kd/build";
import { KD_NODE_BYTES, KdNode } from "./kd/node";
import { settings } from "./settings";
import { Shape, ShapeState } from "./shapes/shape";
import { Team } from "./system/team";

/** One node, as the host writes it. */
@unmanaged
class Given extends Box {
  /** Zero for a leaf. */
  children: i32;
  references: i32;
  axis: i32;
  plane: f32;
}

let nextNode: usize = 0;
let nextReference: usize = 0;

function takeNode(): Given {
  Team.check();
  nextNode += offsetof<Given>();
  return changetype<Given>(nextNode - offsetof<Given>());
}

function takeReference(): u32 {
  nextReference += 4;
  return load<u32>(nextReference - 4);
}

function assembleBvh(shape: Shape, given: Given, draft: bool): u32 {
  if (given.children === 0) {
    const leaf = Leaf.allocate(shape, given.references);
    for (let position = 0; position < given.references; position++) {
      Leaf.put(leaf, shape, position, takeReference(), position === given.references - 1);
    }
    return leaf;
  }
  const arity = draft ? 2 : settings.arity;
  const node = draft ? BinaryNode.create(nodesAreTemporary()).word : Interior.create(given.children, arity);
  for (let index = 0; index < given.children; index++) {
    const child = takeNode();
    Interior.setBounds(node, index, child, arity);
    store<u32>(Interior.slot(node, index, arity), assembleBvh(shape, child, draft));
  }
  return node;
}

function assembleKd(given: Given): u64 {
  if (given.children === 0) {
    let leaf = KdNode.leaf(given.references);
    for (let position = 0; position < given.references; position++) {
      leaf = KdNode.withPiece(leaf, position, takeReference());
    }
    return leaf;
  }
  const children = KdNode.allocateChildren();
  store<u64>(children, assembleKd(takeNode()));
  store<u64>(children + KD_NODE_BYTES, assembleKd(takeNode()));
  return KdNode.interior(given.axis, given.plane, children);
}

/** A `draft` is a binary BVH, to be finished as a builder's would be. */
export function assembleScene(nodes: usize, references: usize, draft: bool): void {
  const scene = Shape.scene;
  scene.state = ShapeState.Refined;
  if (scene.count === 0) return;
  nextNode = nodes;
  nextReference = references;
  const root = takeNode();
  scene.bounds.copy(root);
  if (settings.isKd) {
    storeTriangles(scene);
    store<u64>(scene.rootSlot, assembleKd(root));
  } else store<u32>(scene.rootSlot, assembleBvh(scene, root, draft));
  if (draft) finishBvh(scene);
}
