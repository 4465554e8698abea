import { Triangle } from "../geometry/triangle";
import { Vec } from "../geometry/vec";
import { exactDistance } from "./exact";

/**
 * A sheared coordinate is off by at most 7 x 2^-24 of the reach: two differences, the shear, its
 * product and their sum. Rounding an edge function's products adds as much as 4 more would.
 */
const SHEAR_ERROR: f32 = 12.0 / f32(1 << 24);

/** A triple product of doubles is off by under 2^-50 of the product of its vectors' 1-norms. */
const TRIPLE_ERROR: f64 = 1.0 / f64(1 << 25) / f64(1 << 25);

/** A triple product above this share of that product of norms is known as well as a float can be. */
const KNOWN: f64 = 1.0 / f64(1 << 24);
/** With a determinant above this share, a hit's error is within the padding of boxes, however near it is. */
const STEEP: f64 = 1.0 / f64(1 << 8);

/**
 * A ray as triangles see it. A quick test in floats rejects only what certainly misses. The rest
 * is decided in doubles or, where their rounding could matter, exactly: so no ray slips between
 * two triangles, and the answer never depends on the tree.
 */
@unmanaged
export class Intersector {
  /** The origin and the shear, with the axes renamed so that the ray runs mostly along z. */
  private originX: v128;
  private originY: v128;
  private originZ: v128;
  private shearX: v128;
  private shearY: v128;
  private error: v128;
  private leastError: v128;
  origin: v128;
  direction: v128;
  private rowX: usize;
  private rowY: usize;
  private rowZ: usize;

  /** No vertex is farther than `reach` from the origin along any axis. */
  @inline aim(origin: v128, direction: v128, reach: f32): void {
    this.origin = origin;
    this.direction = direction;
    const z = Vec.largestAxis(f32x4.abs(direction));
    const x = (9 >> (2 * z)) & 3;
    const y = (18 >> (2 * z)) & 3;
    this.rowX = Triangle.rowOffset(x);
    this.rowY = Triangle.rowOffset(y);
    this.rowZ = Triangle.rowOffset(z);
    this.originX = Vec.spread(origin, x);
    this.originY = Vec.spread(origin, y);
    this.originZ = Vec.spread(origin, z);
    const shear = f32x4.div(direction, Vec.spread(direction, z));
    this.shearX = Vec.spread(shear, x);
    this.shearY = Vec.spread(shear, y);
    // Where edge functions could overflow, the quick test rejects nothing.
    const error = reach < 1e18 ? reach * SHEAR_ERROR : f32(Infinity);
    this.error = f32x4.splat(error);
    this.leastError = f32x4.splat(4 * error * error + f32.MIN_NORMAL_VALUE);
  }

  /** The edge functions of Woop, Benthin and Wald (2013), all three at once, each with its error bound. */
  @inline mayHit(triangle: Triangle): bool {
    const z = f32x4.sub(triangle.row(this.rowZ), this.originZ);
    const x = f32x4.sub(f32x4.sub(triangle.row(this.rowX), this.originX), f32x4.mul(z, this.shearX));
    const y = f32x4.sub(f32x4.sub(triangle.row(this.rowY), this.originY), f32x4.mul(z, this.shearY));
    const edges = f32x4.sub(f32x4.mul(x, Vec.rotate(y)), f32x4.mul(y, Vec.rotate(x)));
    const size = f32x4.add(f32x4.abs(x), f32x4.abs(y));
    const bound = f32x4.add(f32x4.mul(f32x4.add(size, Vec.rotate(size)), this.error), this.leastError);
    return (
      Vec.axes(f32x4.gt(edges, bound)) * Vec.axes(f32x4.gt(f32x4.sub(f32x4.splat(0), edges), bound)) === 0
    );
  }

  /** The distance to the triangle by Möller and Trumbore (1997), or NaN if the ray's line misses it. It may be NaN before `start`. */
  distance(triangle: Triangle, start: f32): f32 {
    const dx: f64 = Vec.x(this.direction);
    const dy: f64 = Vec.y(this.direction);
    const dz: f64 = Vec.z(this.direction);
    const ax: f64 = triangle.ax;
    const ay: f64 = triangle.ay;
    const az: f64 = triangle.az;
    // Two edges, and the origin, from the first vertex.
    const bx = triangle.bx - ax;
    const by = triangle.by - ay;
    const bz = triangle.bz - az;
    const cx = triangle.cx - ax;
    const cy = triangle.cy - ay;
    const cz = triangle.cz - az;
    const sx = Vec.x(this.origin) - ax;
    const sy = Vec.y(this.origin) - ay;
    const sz = Vec.z(this.origin) - az;
    const length = norm(dx, dy, dz);
    const offset = norm(sx, sy, sz);
    const edges = norm(bx, by, bz) + norm(cx, cy, cz);
    const span = norm(bx, by, bz) * norm(cx, cy, cz);
    const error = TRIPLE_ERROR * length * (offset + edges) * edges;

    const px = dy * cz - dz * cy;
    const py = dz * cx - dx * cz;
    const pz = dx * cy - dy * cx;
    const qx = sy * bz - sz * by;
    const qy = sz * bx - sx * bz;
    const qz = sx * by - sy * bx;
    const determinant = bx * px + by * py + bz * pz;
    const sign = copysign<f64>(1, determinant);
    const u = sign * (sx * px + sy * py + sz * pz);
    const v = sign * (dx * qx + dy * qy + dz * qz);
    const w = abs(determinant) - u - v;
    if (u < -error || v < -error || w < -error || span === 0) return NaN;

    // Rounding can matter on an edge, and where the ray grazes the triangle or that is a sliver.
    const volume = cx * qx + cy * qy + cz * qz;
    const share = abs(volume) > KNOWN * offset * span ? KNOWN : STEEP;
    if (u > error && v > error && w > error && abs(determinant) > share * length * span) {
      return f32(volume / determinant);
    }
    // A ray that leaves a surface has that just behind it, where the sign of the distance is enough.
    const isBehind = sign * volume < -2 * TRIPLE_ERROR * offset * span && abs(determinant) > error;
    return isBehind && start >= 0 ? NaN : exactDistance(this, triangle);
  }
}

function norm(x: f64, y: f64, z: f64): f64 {
  return abs(x) + abs(y) + abs(z);
}
