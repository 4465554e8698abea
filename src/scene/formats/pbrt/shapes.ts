import { countShape, GeometryConverter } from "../../convert.js";
import { RaycostError } from "../../../runtime/errors.js";
import { Modeller } from "../../modeller.js";
import type { PlainShape } from "../../shape.js";
import { cross, dot, length, mix, subtract, vertexAt } from "../../vector.js";
import { quadricProfiles, sweep } from "./quadrics.js";
import type { Parameters } from "./statement.js";

const STEPS_ACROSS_PATCH = 4;

const meshReaders = new Map<string, (parameters: Parameters) => PlainShape>(
  Object.entries({ trianglemesh, loopsubdiv, heightfield, bilinearmesh }),
);

/** The shape that a `Shape` statement describes in place, or undefined for a type that we cannot represent. */
export function toShape(type: string, parameters: Parameters): PlainShape | undefined {
  const profile = quadricProfiles.get(type);
  const shape = profile ? sweep(profile(parameters), parameters) : meshReaders.get(type)?.(parameters);
  if (!shape) return undefined;

  // The scene checks all this too, but by then the line is forgotten.
  countShape(shape, type);
  const geometry = new GeometryConverter(true).convert(shape, type);
  return geometry.kind === "heightfield" ? shape : geometry;
}

/** A single face needs no indices. */
function indicesOf(parameters: Parameters, corners: number): ArrayLike<number> {
  const isOneFace = parameters.list("P").length === 3 * corners;
  return parameters.list("indices", isOneFace ? [0, 1, 2, 3].slice(0, corners) : undefined);
}

function trianglemesh(parameters: Parameters): PlainShape {
  return { kind: "mesh", positions: parameters.list("P"), indices: indicesOf(parameters, 3) };
}

function loopsubdiv(parameters: Parameters): PlainShape {
  const levels = parameters.number("levels", parameters.number("nlevels", 3));
  return {
    kind: "subdivision",
    positions: parameters.list("P"),
    indices: parameters.list("indices"),
    levels,
  };
}

function heightfield(parameters: Parameters): PlainShape {
  const [columns, rows] = [parameters.number("nu"), parameters.number("nv")];
  return { kind: "heightfield", heights: parameters.list("Pz"), columns, rows };
}

/** A flat patch is two triangles, and a twisted one is a small grid. */
function bilinearmesh(parameters: Parameters): PlainShape {
  const positions = parameters.list("P");
  const indices = indicesOf(parameters, 4);
  const mesh = new Modeller();
  for (let patch = 0; 4 * patch < indices.length; patch++) {
    const corners = [0, 1, 2, 3].map((corner) => vertexAt(positions, indices[4 * patch + corner]));
    if (!corners.flat().every(Number.isFinite)) {
      throw new RaycostError(`patch ${patch} needs four indices in range, of vertices that are finite`);
    }
    const [p00, p10, p01, p11] = corners;
    const normal = cross(subtract(p10, p00), subtract(p01, p00));
    const diagonal = subtract(p11, p00);
    const isFlat = Math.abs(dot(normal, diagonal)) <= 1e-5 * length(normal) * length(diagonal);
    if (isFlat) mesh.polygon(p00, p10, p11, p01);
    else
      mesh.surface(STEPS_ACROSS_PATCH, STEPS_ACROSS_PATCH, (u, v) =>
        mix(mix(p00, p10, u), mix(p01, p11, u), v),
      );
  }
  return mesh.shape();
}
