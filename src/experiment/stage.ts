import { isFloat32Array } from "node:util/types";
import { type Camera, transformCamera } from "../scene/camera.js";
import { loadScene } from "../scene/load.js";
import { once } from "../scene/once.js";
import type { Scene } from "../scene/scene.js";
import { toMatrix } from "../scene/transform.js";
import { makeRays, type RaySet } from "../trace/ray-sets.js";
import { render } from "../trace/render.js";
import type { Trace } from "../trace/result.js";
import { trace } from "../trace/trace.js";
import type { Tree } from "../tree/tree.js";
import { shortHash } from "./hash.js";
import type { Subject, View } from "./run.js";

export async function loadSubject({ source, parameters }: Subject): Promise<Scene> {
  return typeof source === "string" ? loadScene(source, parameters) : source;
}

/** A scene turned as its runs ask, with the rays of their views. Every tree meets the same rays. */
export class Stage {
  readonly sceneHash: string;
  private readonly raySets = new Map<string, Promise<RaySet>>();
  private rotated?: Scene;

  constructor(
    private readonly upright: Scene,
    private readonly rotation: Subject["rotation"],
  ) {
    this.sceneHash = upright.hash();
  }

  get scene(): Scene {
    this.rotated ??= this.isUpright ? this.upright : this.upright.rotate(this.rotation);
    return this.rotated;
  }

  /** Stands for what a view's settings leave unsaid: where a named camera is, or the user's own rays. */
  readonly rayHash: (view: View) => string = once(({ rays, camera }: View) => {
    if (typeof rays === "string") return shortHash(JSON.stringify(this.upright.camera(camera)));
    return isFloat32Array(rays) ? shortHash(rays) : shortHash(rays.rays, rays.query);
  });

  async trace(tree: Tree, view: View, threads?: number): Promise<Trace> {
    const { rays, width, height, seed, query, earlyExit } = view;
    const settings = { query, earlyExit, threads };
    if (isFloat32Array(rays)) return trace(tree, rays, settings);
    if (typeof rays !== "string") return render(tree, { rays, ...settings });

    const framing = { camera: this.camera(view), width, height, seed };
    if (rays === "primary") return render(tree, { camera: framing.camera, width, height, ...settings });
    if (rays === "path") return render(tree, { rays, ...framing, ...settings });
    const key = JSON.stringify([rays, framing]);
    const raySet = this.raySets.get(key) ?? makeRays(this.scene, { rays, ...framing });
    this.raySets.set(key, raySet);
    return render(tree, { rays: await raySet, ...settings });
  }

  private get isUpright(): boolean {
    return Object.values(this.rotation).every((degrees) => degrees === 0);
  }

  private camera(view: View): Camera {
    const camera = this.upright.camera(view.camera);
    return this.isUpright ? camera : transformCamera(toMatrix({ rotate: this.rotation }), camera);
  }
}
