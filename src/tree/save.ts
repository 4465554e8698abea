/**
 * Saves trees as their nodes, whatever the kernel's layout. What a pending node or a nested tree holds
 * follows from the scene and the options, so such a tree is saved as how far it has grown.
 */
import { readFile } from "node:fs/promises";
import { z } from "zod";
import { InterruptError, messageOf, RaycostError } from "../runtime/errors.js";
import { writeWhole } from "../runtime/files.js";
import { parseOptions } from "../runtime/options.js";
import { type WorkOptions, workOptions } from "../runtime/pool.js";
import type { Scene } from "../scene/scene.js";
import { arrange } from "./arrays.js";
import { makeTree, requireScene } from "./build.js";
import { builders } from "./builders.js";
import { decodeTree, encodeTree, type Header, type StoredArrays, sha256 } from "./file.js";
import { treeFromNodes } from "./import.js";
import { nodeKinds, type TreeNodes } from "./nodes.js";
import { type ResolvedTreeOptions, resolveTreeOptions } from "./options.js";
import { requireTree, type Tree } from "./tree.js";

const pathSchema = z.object({ path: z.string().min(1) });

/** Writes the whole file or, if that fails, leaves what was there. */
export async function saveTree(tree: Tree, path: string): Promise<void> {
  requireTree(tree, "saveTree");
  parseOptions(pathSchema, { path }, "saveTree");
  const expanded = !tree.mayGrow;
  const nodes = await tree.nodes();
  const { name, triangleCount } = tree.scene;
  const header = {
    scene: { name, hash: tree.scene.hash(), triangleCount },
    options: storedOptions(tree.options),
  };

  if (tree.options.lazyRefinement || nodes.kind.includes(nodeKinds.indexOf("pending"))) {
    const growth = { digest: digestOf(nodes), expanded };
    return writeWhole(path, encodeTree({ ...header, growth }, { kind: nodes.kind }));
  }
  const { parent, size, firstItem, items, bounds, axis, split } = nodes;
  const geometry = tree.family === "kd" ? { bounds: bounds.subarray(0, 6), axis, split } : { bounds };
  writeWhole(path, encodeTree(header, { parent, size, firstItem, items, ...geometry }));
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

function digestOf({ kind, size, bounds, items }: TreeNodes): string {
  return sha256([kind, size, bounds, items]).toString("hex");
}

async function restore(scene: Scene, header: Header, arrays: StoredArrays, work: WorkOptions): Promise<Tree> {
  const { imported, ...stored } = header.options;
  const resolved = resolveTreeOptions(stored);
  const options = imported ? { builder: resolved.builder, ...stored, imported } : resolved;
  const { growth } = header;
  if (!growth && options.lazyRefinement)
    throw new Error("it has nested trees, but no record of their growth");

  const tree = growth
    ? await regrow(scene, resolved, arrays.kind, work)
    : await treeFromNodes(scene, arrange(scene, arrays, builders[options.builder].family), options, work);
  if (growth && digestOf(await tree.nodes()) !== growth.digest) {
    tree.dispose();
    throw new Error("it is a lazy tree, and this version of raycost grows a different one from its options");
  }
  // Nothing is left to build, but this tells the tree so.
  if (tree.mayGrow && (growth?.expanded ?? true)) await tree.expand(work);
  return tree;
}

function regrow(
  scene: Scene,
  options: ResolvedTreeOptions,
  kinds: Uint8Array,
  work: WorkOptions,
): Promise<Tree> {
  return makeTree(scene, options, work, async (workspace, crew) => {
    await workspace.run("buildScene", [], crew);
    const address = workspace.runHere(() => workspace.kernel.allocate(kinds.length, 1));
    workspace.view(Uint8Array, address, kinds.length).set(kinds);
    await workspace.run("regrowScene", [address, kinds.length], { ...crew, threads: 1 });
  });
}
