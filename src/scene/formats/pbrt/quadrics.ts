import { cosDegrees, sinDegrees } from "../../angle.js";
import { Modeller } from "../../modeller.js";
import type { MeshShape } from "../../shape.js";
import { mix, type Vector, vertexAt } from "../../vector.js";
import type { Parameters } from "./statement.js";

const STEPS_AROUND = 48;
const STEPS_ALONG = 24;

/** Each quadric is a curve swept about the z axis. These give points along it, with pbrt's defaults. */
export const quadricProfiles: ReadonlyMap<string, (parameters: Parameters) => Vector[]> = new Map(
  Object.entries({ sphere, cylinder, disk, cone, paraboloid, hyperboloid }),
);

function sphere(parameters: Parameters): Vector[] {
  const radius = parameters.number("radius", 1);
  const latitudeOf = (z: number): number => (Math.asin(clamp(z / radius || 0, -1, 1)) / Math.PI) * 180;
  const south = latitudeOf(parameters.number("zmin", -radius));
  const north = latitudeOf(parameters.number("zmax", radius));
  return curve((v) => {
    const latitude = south + (north - south) * v;
    return [radius * cosDegrees(latitude), 0, radius * sinDegrees(latitude)];
  });
}

function cylinder(parameters: Parameters): Vector[] {
  const radius = parameters.number("radius", 1);
  return [parameters.number("zmin", -1), parameters.number("zmax", 1)].map((z) => [radius, 0, z]);
}

function disk(parameters: Parameters): Vector[] {
  const height = parameters.number("height", 0);
  return [parameters.number("radius", 1), parameters.number("innerradius", 0)].map((x) => [x, 0, height]);
}

function cone(parameters: Parameters): Vector[] {
  return [
    [parameters.number("radius", 1), 0, 0],
    [0, 0, parameters.number("height", 1)],
  ];
}

function paraboloid(parameters: Parameters): Vector[] {
  const radius = parameters.number("radius", 1);
  const ends = [parameters.number("zmin", 0), parameters.number("zmax", 1)];
  const top = Math.max(...ends);
  const start = Math.sqrt(clamp(Math.min(...ends) / top || 0, 0, 1));
  return curve((v) => {
    const out = start + (1 - start) * v;
    return [radius * out, 0, top * out * out];
  });
}

function hyperboloid(parameters: Parameters): Vector[] {
  const from = vertexAt(parameters.tuple("p1", 3, [0, 0, 0]), 0);
  const to = vertexAt(parameters.tuple("p2", 3, [1, 1, 1]), 0);
  return curve((v) => mix(from, to, v));
}

/** Sweeps a profile through `phimax` degrees. A full turn closes exactly, and a pole has no empty triangles. */
export function sweep(profile: readonly Vector[], parameters: Parameters): MeshShape {
  const degrees = clamp(parameters.number("phimax", 360), 0, 360);
  const steps = Math.ceil((STEPS_AROUND * degrees) / 360);
  const mesh = new Modeller();
  const rings = profile.map(([x, y, z]) =>
    Array.from({ length: steps + 1 }, (_, step) => {
      const angle = steps && (degrees * step) / steps;
      const [cos, sin] = [cosDegrees(angle), sinDegrees(angle)];
      return mesh.vertex([x * cos - y * sin, x * sin + y * cos, z]);
    }),
  );
  const isPole = profile.map(([x, y]) => x === 0 && y === 0);
  for (let ring = 1; ring < rings.length; ring++) {
    const [below, above] = [rings[ring - 1], rings[ring]];
    for (let step = 0; step < steps; step++) {
      if (!isPole[ring - 1]) mesh.triangle(below[step], below[step + 1], above[step + 1]);
      if (!isPole[ring]) mesh.triangle(below[step], above[step + 1], above[step]);
    }
  }
  return mesh.shape();
}

function curve(pointAt: (v: number) => Vector): Vector[] {
  return Array.from({ length: STEPS_ALONG + 1 }, (_, step) => pointAt(step / STEPS_ALONG));
}

function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}
