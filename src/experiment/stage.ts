import { isFloat32Array } from "node:util/types";
import { sum } from "d3-array";
import { once } from "../runtime/once.js";
import { type Camera, transformCamera } from "../scene/camera.js";
import { loadScene } from "../scene/load.js";
import type { Scene } from "../scene/scene.js";
import { toMatrix } from "../scene/transform.js";
import { makeRays, type RayOptions, type RaySet } from "../trace/ray-sets.js";
import { render } from "../trace/render.js";
import type { Trace } from "../trace/result.js";
import { trace } from "../trace/trace.js";
import type { Tree } from "../tree/tree.js";
import { shortHash } from "./hash.js";
import type { Subject, View } from "./run.js";

const KEPT_RAY_BYTES = 2 ** 29;

export async function loadSubject({ source, parameters }: Subject): Promise<Scene> {
  return typeof source === "string" ? loadScene(source, parameters) : source;
}

/** A scene turned as its runs ask, with the rays of their views. Every tree meets the same rays. */
export class Stage {
  readonly sceneHash: string;
  private readonly raySets = new Map<string, RaySet>();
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

  /** The name of the view that a run looks through if it names none. */
  get firstView(): string | undefined {
    return Object.keys(this.upright.views)[0];
  }

  async trace(tree: Tree, view: View, threads?: number): Promise<Trace> {
    const { rays, width, height, raySeed: seed, radius, bounces, query, earlyExit } = view;
    const settings = { query, earlyExit, threads };
    if (isFloat32Array(rays)) return trace(tree, rays, settings);
    if (typeof rays !== "string") return render(tree, { rays, ...settings });

    const picture = { camera: this.camera(view), width, height };
    if (rays === "primary") return render(tree, { ...picture, ...settings });
    return render(tree, {
      rays: await this.raySet({ rays, ...picture, seed, radius, bounces }),
      ...settings,
    });
  }

  private async raySet(options: RayOptions): Promise<RaySet> {
    const key = JSON.stringify(options);
    const known = this.raySets.get(key);
    if (known) return known;
    // Each tree asks for the sets in the same order, so the newest is the one to forget.
    if (sum(this.raySets.values(), ({ rays }) => rays.byteLength) > KEPT_RAY_BYTES) {
      this.raySets.delete([...this.raySets.keys()][this.raySets.size - 1]);
    }
    const made = await makeRays(this.scene, options);
    this.raySets.set(key, made);
    return made;
  }

  private get isUpright(): boolean {
    return Object.values(this.rotation).every((degrees) => degrees === 0);
  }

  private camera(view: View): Camera {
    const camera = this.upright.camera(view.camera);
    return this.isUpright ? camera : transformCamera(toMatrix({ rotate: this.rotation }), camera);
  }
}
