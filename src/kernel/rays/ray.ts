import { Box } from "../geometry/box";
import { Matrix } from "../geometry/transform";
import { Triangle } from "../geometry/triangle";
import { Vec } from "../geometry/vec";
import { Shape } from "../shapes/shape";
import { onStep } from "../system/host";
import { Thread } from "../system/layout";
import { Intersector } from "./intersector";
import { Mailbox } from "./mailbox";
import { Probe } from "./probe";

export enum Step {
  Box = 0,
  Interior = 1,
  Plane = 2,
  Leaf = 3,
  Triangle = 4,
}

const NO_TRIANGLE: u32 = 0xffff_ffff;

/** Where a ray's other parts lie, in bytes from its start. */
const INTERSECTOR: usize = 128;
const MAILBOX: usize = 320;
const WORLD_TRIANGLE: usize = 384;

/** Boxes are padded by this share of the ray's reach, which is far more than the triangle test forgives. */
const PADDING: f32 = 1.0 / f32(1 << 20) / f32(1 << 20);
/** Behind the origin, a probe's widening works the wrong way, and padding makes up for it. */
const PADDING_BEHIND: f32 = 1.0 / f32(1 << 19);

/**
 * One ray in flight: its interval, its best hit and its counters.
 *
 * Methods take `general` as a constant. Where it is false, all that serves nested trees and
 * observers is compiled away.
 */
@unmanaged
export class Ray {
  /** The interval that is still searched, in all lanes. */
  start: v128;
  end: v128;
  /** Where the ray enters each child of the last node tested. */
  private entries: v128;
  private moreEntries: v128;
  t: f32;
  triangle: u32;
  boxTests: u32;
  interiorVisits: u32;
  planeTests: u32;
  triangleTests: u32;
  triangleHits: u32;
  leafVisits: u32;
  expansions: u32;
  padding: f32;
  /** The matrix and the first triangle of the instance that the ray is in, or zeros. */
  toWorld: usize;
  firstTriangle: u32;
  /** Whether a hit shortens the interval. */
  earlyExit: bool;
  observed: bool;

  @inline static get current(): Ray {
    return changetype<Ray>(Thread.ray);
  }
  @inline get intersector(): Intersector {
    return changetype<Intersector>(changetype<usize>(this) + INTERSECTOR);
  }
  @inline get mailbox(): Mailbox {
    return changetype<Mailbox>(changetype<usize>(this) + MAILBOX);
  }
  @inline get entryDistances(): usize {
    return changetype<usize>(this) + offsetof<Ray>("entries");
  }
  @inline get hasHit(): bool {
    return this.triangle !== NO_TRIANGLE;
  }

  @inline launch(origin: v128, direction: v128, tMin: f32, tMax: f32, scene: Box, probe: Probe): void {
    const toLo = f32x4.abs(f32x4.sub(scene.lo, origin));
    const reach = Vec.x(Vec.largest(Vec.max(toLo, f32x4.abs(f32x4.sub(scene.hi, origin)))));
    this.padding = reach * PADDING;
    if (tMin < 0) {
      this.padding = Probe.canFollow(direction) ? reach * PADDING_BEHIND + f32.MIN_NORMAL_VALUE : Infinity;
      tMin = max(tMin, -f32.MAX_VALUE);
    }
    probe.aim(origin, direction, f32x4.splat(this.padding));
    this.intersector.aim(origin, direction, reach);
    this.start = f32x4.splat(tMin);
    this.end = Vec.min(f32x4.splat(tMax), f32x4.splat(f32.MAX_VALUE));
    this.t = Infinity;
    this.triangle = NO_TRIANGLE;
    this.boxTests = this.planeTests = this.triangleTests = this.triangleHits = 0;
    this.interiorVisits = this.leafVisits = this.expansions = 0;
    this.toWorld = this.firstTriangle = 0;
  }

  @inline report(step: Step, key: usize, distance: f32, general: bool): void {
    if (general && this.observed) onStep(step, key, this.firstTriangle, distance);
  }

  /** Tests the bounds of a shape, which are the box of its tree's root. */
  @inline enters(shape: Shape, probe: Probe, general: bool): bool {
    const entry = Vec.x(probe.entry(shape.bounds, this.start));
    const enters = entry <= Vec.x(probe.exit(shape.bounds, this.end)) && shape.count > 0;
    this.boxTests++;
    this.report(Step.Box, shape.rootSlot, enters ? entry : f32(NaN), general);
    return enters;
  }

  /** Counts an interior node and its children's boxes. The two counters lie side by side, and take one sum. */
  @inline visit(children: i32): void {
    const pair = changetype<usize>(this) + offsetof<Ray>("boxTests");
    store<u64>(pair, load<u64>(pair) + (u64(1) << 32) + u32(children));
  }

  @inline enterLeaf(key: usize, general: bool): void {
    this.leafVisits++;
    this.report(Step.Leaf, key, NaN, general);
  }

  /** Tests one triangle of `shape`, and says whether it is hit within the interval. */
  @inline test(stored: Triangle, shape: Shape, general: bool): bool {
    let triangle = stored;
    if (general && this.toWorld) {
      triangle = changetype<Triangle>(changetype<usize>(this) + WORLD_TRIANGLE);
      changetype<Matrix>(this.toWorld).applyToTriangle(stored, triangle);
    }
    this.triangleTests++;
    if (!general && !this.intersector.mayHit(triangle)) return false;

    const t =
      !general || this.intersector.mayHit(triangle)
        ? this.intersector.distance(triangle, Vec.x(this.start))
        : f32(NaN);
    const hit = t >= Vec.x(this.start) && t <= Vec.x(this.end);
    const index = general ? this.firstTriangle + shape.triangleIndex(stored.index) : stored.index;
    if (general && this.observed) onStep(Step.Triangle, 0, index, hit ? t : f32(NaN));
    if (!hit) return false;

    this.triangleHits++;
    if (t < this.t || (t === this.t && index < this.triangle)) {
      this.t = t;
      this.triangle = index;
    }
    return true;
  }

  /** The interval shrinks only between leaves, so a leaf's hits do not depend on its order. */
  @inline leaveLeaf(): void {
    if (this.earlyExit) this.end = Vec.min(this.end, f32x4.splat(this.t));
  }
}
