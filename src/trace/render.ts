import { z } from "zod";
import { parseOptions } from "../runtime/options.js";
import type { Camera, CameraInput } from "../scene/camera.js";
import { checkTree, type Tree } from "../tree/tree.js";
import { type TraceOptions, traceOptions, traceSource } from "./batches.js";
import { cameraSource } from "./primary.js";
import type { Trace } from "./result.js";

export interface RenderOptions extends TraceOptions {
  /** In pixels. Both are 512 by default. */
  width?: number;
  height?: number;
  /** A camera, or the name of one of the scene's views. By default its first view. */
  camera?: string | CameraInput;
}

/** A trace with one ray for each pixel, along rows from the top left. */
export interface Frame extends Trace {
  readonly width: number;
  readonly height: number;
  readonly camera: Camera;
}

const side = z.int().min(1).max(65_536).default(512);
const schema = z.strictObject({
  width: side,
  height: side,
  camera: z.custom<string | CameraInput>().optional(),
  ...traceOptions,
});

/** Traces a picture, and keeps the hit and the counters of each pixel. */
export async function render(tree: Tree, options: RenderOptions = {}): Promise<Frame> {
  checkTree(tree, "render");
  const { width, height, camera: view, ...settings } = parseOptions(schema, options, "render");
  const camera = tree.scene.camera(view);
  return {
    ...(await traceSource(tree, cameraSource(camera, width, height), settings)),
    width,
    height,
    camera,
  };
}
