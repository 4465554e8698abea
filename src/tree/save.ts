/** Saves a tree as its structure, which depends on neither the kernel's layout nor a builder's choices. */
import { readFile } from "node:fs/promises";
import { z } from "zod";
import { InterruptError, messageOf, RaycostError } from "../runtime/errors.js";
import { writeWhole } from "../runtime/files.js";
import type { Listeners } from "../runtime/kernel.js";
import { parseOptions } from "../runtime/options.js";
import { type WorkOptions, workOptions } from "../runtime/pool.js";
import type { Workspace } from "../runtime/workspace.js";
import type { Scene } from "../scene/scene.js";
import { assembleTree, LEAF, PENDING } from "./assemble.js";
import { makeTree, requireScene } from "./build.js";
import {
  blankArrays,
  decodeTree,
  encodeTree,
  type Header,
  type Lengths,
  noLengths,
  type StoredArrays,
} from "./file.js";
import { nodeKinds, survey } from "./nodes.js";
import { isLazy, type ResolvedTreeOptions, resolveTreeOptions } from "./options.js";
import { checkStored } from "./stored.js";
import { requireTree, type Tree } from "./tree.js";

const pathSchema = z.object({ path: z.string().min(1) });

/** Writes the whole file or, if that fails, leaves what was there. */
export async function saveTree(tree: Tree, path: string): Promise<void> {
  requireTree(tree, "saveTree");
  parseOptions(pathSchema, { path }, "saveTree");
  const { name, triangleCount } = tree.scene;
  const header = {
    scene: { name, hash: tree.scene.hash(), triangleCount },
    options: storedOptions(tree.options),
  };
  const arrays = await tree.enter({ threads: 1 }, async (workspace) => {
    const isKd = tree.family === "kd";
    // Arrays ignore writes past their ends, so a pass over empty ones only counts.
    const filled = blankArrays(fill(blankArrays(noLengths()), workspace, isKd));
    fill(filled, workspace, isKd);
    return filled;
  });
  writeWhole(path, encodeTree(header, arrays));
}

/** Opens a saved tree over the scene that it was built for. */
export async function openTree(scene: Scene, path: string, options: WorkOptions = {}): Promise<Tree> {
  requireScene(scene, "openTree");
  parseOptions(pathSchema, { path }, "openTree");
  const work = parseOptions(z.strictObject(workOptions), options, "openTree");
  try {
    const { header, arrays } = decodeTree(await readFile(path));
    if (header.scene.hash !== scene.hash()) {
      const [saved, given] = [header.scene, { ...scene, hash: scene.hash() }].map(
        ({ name, triangleCount, hash }) =>
          `"${name}" (${triangleCount} triangles, hash ${hash.slice(0, 12)})`,
      );
      throw new Error(`it was built for ${saved}, and this scene is ${given}`);
    }
    return await restore(scene, header, arrays, work);
  } catch (cause) {
    if (cause instanceof InterruptError) throw cause;
    throw new RaycostError(`Cannot open ${path}: ${messageOf(cause).replace(/\.$/, "")}.`, { cause });
  }
}

/** A function cannot be stored, so a tree that one built opens as an imported tree. */
function storedOptions({ cost, split, ...options }: ResolvedTreeOptions): Header["options"] {
  const callback = cost ?? split;
  return callback ? { label: callback.name || "imported", ...options, imported: true } : options;
}

/** Writes the workspace's tree to the arrays, and returns how long they need to be. */
function fill(arrays: StoredArrays, workspace: Workspace, isKd: boolean): Lengths {
  const lengths = noLengths();
  let needsBox = false;
  const listeners: Partial<Listeners> = {
    onNode(kind, _key, depth, size, axis, split) {
      const name = nodeKinds[kind];
      needsBox = false;
      if (name === "instance") return;
      if (depth === 0) arrays.refined[lengths.refined++] = Number(name !== "unrefined");
      if (name === "unrefined") return;
      arrays.kind[lengths.kind++] = name === "shape leaf" ? LEAF : kind;
      arrays.size[lengths.size++] = size;
      needsBox = !isKd || depth === 0;
      if (!isKd) return;
      arrays.axis[lengths.axis++] = axis;
      arrays.split[lengths.split++] = split;
    },
    onBounds(...corners) {
      if (needsBox) for (const value of corners) arrays.bounds[lengths.bounds++] = value;
    },
    onReference(piece) {
      arrays.items[lengths.items++] = piece;
    },
    onCell(...state) {
      for (const value of state) arrays.cells[lengths.cells++] = value;
    },
    onEvent(position, event) {
      arrays.positions[lengths.positions++] = position;
      arrays.events[lengths.events++] = event;
    },
  };
  survey(workspace, listeners, true);
  return lengths;
}

async function restore(scene: Scene, header: Header, arrays: StoredArrays, work: WorkOptions): Promise<Tree> {
  const { imported, ...stored } = header.options;
  const resolved = resolveTreeOptions(stored);
  if (imported && isLazy(resolved)) throw new Error("it says that it is both imported and lazy");
  const options = imported ? { builder: resolved.builder, ...stored, imported } : resolved;
  const tree = await makeTree(scene, options, work, (workspace, crew) => {
    const nodes = workspace.runHere(() => checkStored(workspace.kernel, arrays, options));
    return assembleTree(workspace, nodes, crew, false);
  });
  // If nothing is left to build, this only tells the tree so.
  if (tree.mayGrow && !arrays.kind.includes(PENDING) && !arrays.refined.includes(0)) await tree.expand(work);
  return tree;
}
