/** The flags that say which scene to look at, and from where. */
import { type Command, Option } from "commander";
import type { Camera, CameraChoice } from "../scene/camera.js";
import type { Scene } from "../scene/scene.js";
import { addFlags, directionFlag, numberFlag } from "./flags.js";

export interface View {
  scene: Scene;
  camera: Camera;
  /** `width` and `height`, where they were given. */
  size: Record<string, unknown>;
}

/** Returns a function that loads the scene and sets up the camera as the flags say. */
export function addViewFlags(command: Command): (nameOrPath: string) => Promise<View> {
  const sceneOptions = addFlags(command, "Scene:", [
    numberFlag("--triangles <count>", "about how many triangles a built-in scene has"),
    numberFlag("--seed <number>", "the seed of a built-in scene"),
    new Option("--skip-unsupported", "leave out a file's geometry that cannot be represented"),
  ]);
  const cameraOptions = addFlags(command, "View:", [
    new Option("--camera <view>", "the name of one of the scene's views (default: its first)"),
    numberFlag("--eye <x,y,z>", "where the camera is"),
    numberFlag("--target <x,y,z>", "the point that it looks at"),
    directionFlag("--up <direction>", "which way is up, as z or 0,0,1; alone, it chooses an automatic view"),
    numberFlag("--fov <degrees>", "its vertical field of view"),
  ]);
  const size = addFlags(command, "View:", [
    numberFlag("--width <pixels>", "rays across (default: 512)"),
    numberFlag("--height <pixels>", "rays down (default: 512)"),
  ]);

  return async (nameOrPath) => {
    const { loadScene } = await import("../scene/load.js");
    const scene = await loadScene(nameOrPath, sceneOptions());
    const { camera: view, ...changes } = cameraOptions();
    const { eye, target, up } = changes;
    const start = view ?? (up !== undefined && !eye && !target ? { up } : undefined);
    const camera = scene.camera({ ...scene.camera(start as CameraChoice | undefined), ...changes });
    return { scene, camera, size: size() };
  };
}
