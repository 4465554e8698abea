import { basename, dirname, isAbsolute, join } from "node:path";
import { closest } from "fastest-levenshtein";
import { RaycostError } from "../../../runtime/errors.js";
import { once } from "../../../runtime/once.js";
import type { Camera } from "../../camera.js";
import type { Shape } from "../../shape.js";
import { identity, invert } from "../../transform.js";
import { fileError } from "../input.js";
import { readPly } from "../ply/read.js";
import { quote } from "../scanner.js";
import { type PbrtCamera, toViews } from "./camera.js";
import { toShape } from "./shapes.js";
import { GraphicsState } from "./state.js";
import type { Parameters, Statement } from "./statement.js";
import { explicitMatrix, transformDirectives } from "./transforms.js";
import { World } from "./world.js";

/** Directives, of any version, that bear on neither the geometry nor the view. */
const PASSED_OVER =
  `Accelerator AreaLightSource ColorSpace Integrator LightSource MakeNamedMaterial MakeNamedMedium
  MediumInterface Option PixelFilter Renderer ReverseOrientation Sampler SearchPath SurfaceIntegrator Texture
  TransformTimes Volume VolumeIntegrator`.split(/\s+/);

type Handler = (statement: Statement) => Promise<void> | undefined;

/** Carries out the statements of a pbrt scene, as far as they make geometry or place the camera. */
export class Interpreter {
  private readonly state = new GraphicsState();
  private readonly world = new World();
  private readonly plyOf = once(readPly);
  private readonly handlers = this.listHandlers();
  private camera?: PbrtCamera & { readonly statement: Statement };
  private filmAspect = 16 / 9;
  private hasEnded = false;

  /** `include` runs the statements of another file through this interpreter. */
  constructor(
    private readonly mainPath: string,
    private readonly skipUnsupported: boolean,
    private readonly include: (path: string) => Promise<void>,
  ) {}

  /** Returns a promise only for a statement that reads a file. */
  run(statement: Statement): Promise<void> | undefined {
    const handler = this.handlers.get(statement.directive);
    if (!handler) {
      const nearest = closest(statement.directive.slice(0, 40), [...this.handlers.keys()]);
      throw new RaycostError(
        `${quote(statement.directive)} is no pbrt directive. Did you mean "${nearest}"?`,
      );
    }
    if (!this.hasEnded) return handler(statement);
    if (statement.directive === "WorldBegin") this.refuse("a second world in one file");
    return undefined;
  }

  finish(): { shapes: Shape[]; views: Record<string, Camera> } {
    const { openBlock } = this.state;
    if (openBlock && !this.hasEnded) {
      throw errorAt(openBlock, `${openBlock.directive} is never ended. Is the file truncated?`);
    }
    const [missing] = this.world.undefinedObjects;
    if (missing && !this.skipUnsupported)
      throw errorAt(missing[1], `no object is named ${quote(missing[0])}`);
    if (!this.camera) return { shapes: this.world.shapes, views: {} };
    try {
      return { shapes: this.world.shapes, views: toViews(this.camera, this.filmAspect) };
    } catch (error) {
      throw error instanceof RaycostError ? errorAt(this.camera.statement, error.message) : error;
    }
  }

  private listHandlers(): Map<string, Handler> {
    const { state, world } = this;
    const immediate: Record<string, (statement: Statement) => unknown> = {
      Identity: () => state.setTransform(identity),
      Transform: (statement) => state.setTransform(explicitMatrix(statement)),
      ActiveTransform: (statement) => state.activate(statement.name()),
      CoordinateSystem: (statement) => state.namedTransforms.set(statement.name(), state.current.transform),
      CoordSysTransform: (statement) =>
        state.update({ transform: state.namedTransforms.get(statement.name()) ?? state.current.transform }),
      AttributeBegin: (statement) => state.begin(statement),
      AttributeEnd: (statement) => state.end(statement),
      TransformBegin: (statement) => state.begin(statement),
      TransformEnd: (statement) => state.end(statement),
      Material: () => state.update({ material: undefined }),
      NamedMaterial: (statement) => state.update({ material: statement.name() }),
      ObjectInstance: (statement) => world.addInstance(statement, state.current.transform),
      Camera: (statement) => this.setCamera(statement),
      Film: (statement) => this.setFilm(statement.parameters()),
      Attribute: (statement) => {
        if (statement.name() !== "shape") return;
        state.update({ shapeDefaults: statement.parameters(state.current.shapeDefaults) });
      },
      ObjectBegin: (statement) => {
        world.beginObject(statement.name());
        state.begin(statement);
      },
      ObjectEnd: (statement) => {
        world.endObject();
        state.end(statement);
      },
      WorldBegin: () => {
        state.update({ transform: identity, movesStart: true });
        state.namedTransforms.set("world", identity);
      },
      WorldEnd: () => {
        this.hasEnded = true;
      },
    };
    for (const directive of PASSED_OVER) immediate[directive] = () => {};
    for (const [directive, toMatrix] of transformDirectives) {
      immediate[directive] = (statement) => state.concatenate(toMatrix(statement));
    }

    const handlers = new Map<string, Handler>([
      ["Shape", (statement) => this.addShape(statement)],
      ["Include", (statement) => this.include(this.resolve(statement.name()))],
      ["Import", (statement) => this.import(this.resolve(statement.name()))],
    ]);
    for (const [directive, act] of Object.entries(immediate))
      handlers.set(directive, (statement) => void act(statement));
    return handlers;
  }

  /** As `Include`, but what the file does to the graphics state ends with it. */
  private async import(path: string): Promise<void> {
    const before = this.state.current;
    await this.include(path);
    this.state.current = before;
  }

  private setCamera(statement: Statement): void {
    const toWorld = invert(this.state.current.transform);
    if (!toWorld) throw new RaycostError("the camera's transform has no inverse. Is there a Scale by zero?");
    this.state.namedTransforms.set("camera", Array.from(toWorld).with(15, 1));
    this.camera = { type: statement.name(), parameters: statement.parameters(), toWorld, statement };
  }

  private setFilm(parameters: Parameters): void {
    const [width, height] = [parameters.number("xresolution", 1280), parameters.number("yresolution", 720)];
    if (!(width > 0 && height > 0)) throw new RaycostError(`the film is ${width} by ${height} pixels`);
    this.filmAspect = width / height;
  }

  private addShape(statement: Statement): Promise<void> | undefined {
    const { transform, material, shapeDefaults } = this.state.current;
    const type = statement.name();
    const parameters = statement.parameters(shapeDefaults);
    if (type === "plymesh") return this.addPly(parameters);

    const shape = toShape(type, parameters);
    const source = statement.path === this.mainPath ? type : stemOf(statement.path);
    if (shape) this.world.add(shape, material ?? this.world.numbered(source), transform);
    else this.refuse(`the shape ${quote(type)}`);
    return undefined;
  }

  private async addPly(parameters: Parameters): Promise<void> {
    if (parameters.has("displacement")) this.refuse('the "displacement" of a plymesh');
    const path = this.resolve(parameters.string("filename"));
    const name = this.world.numbered(stemOf(path));
    for (const shape of (await this.plyOf(path)).shapes)
      this.world.add(shape, name, this.state.current.transform);
  }

  /** pbrt takes every path from the folder of the main file, not that of the file which names it. */
  private resolve(written: string): string {
    const path = written.replaceAll("\\", "/");
    return isAbsolute(path) ? path : join(dirname(this.mainPath), path);
  }

  private refuse(what: string): void {
    if (this.skipUnsupported) return;
    throw new RaycostError(
      `raycost cannot represent ${what}. Load with { skipUnsupported: true } to leave it out`,
    );
  }
}

/** An error in a statement. It has its place, so the files that include this one add none. */
export class StatementError extends RaycostError {}

export function errorAt({ path, line }: Statement, cause: string): StatementError {
  return new StatementError(fileError(path, `line ${line}`, cause).message);
}

function stemOf(path: string): string {
  return basename(path).replace(/\.\w+(\.gz)?$/i, "");
}
