/** Traces the rays that the host has put in the batch, and leaves a column for each result beside them. */
import { BvhWalk } from "../bvh/traverse";
import { Vec } from "../geometry/vec";
import { KdWalk } from "../kd/traverse";
import { settings } from "../settings";
import { enterShape } from "../shapes/enter";
import { Shape } from "../shapes/shape";
import { BATCH, BATCH_RAYS, Thread } from "../system/layout";
import { Shared, Team } from "../system/team";
import { Camera } from "./camera";
import { Probe } from "./probe";
import { Ray } from "./ray";

/** The hit, and then the counters in the order of `counterNames` in the host. */
enum Column {
  T,
  Triangle,
  BoxTests,
  PlaneTests,
  TriangleTests,
  TriangleHits,
  NodeVisits,
  LeafVisits,
  Expansions,
  Tests,
}

const CAMERA: usize = BATCH + 128;
const RAYS: usize = BATCH + 256;
const COLUMNS: usize = RAYS + 32 * BATCH_RAYS;
/** The odd extra keeps the columns out of each other's cache sets. */
const COLUMN_BYTES: usize = 4 * BATCH_RAYS + 320;
const CHUNK_RAYS = 256;

/** Origins and vertices stay below this, so that no sum or difference of two overflows. */
export const MAX_COORDINATE: f32 = 1e37;

@unmanaged
class Batch {
  /** The pixel of the first ray, or -1 if the host wrote the rays. */
  firstPixel: i32;
  anyHit: bool;
  earlyExit: bool;
  observed: bool;
}

const batch = changetype<Batch>(BATCH);
const nextRay = changetype<Shared>(BATCH + 64);
const badRay = changetype<Shared>(BATCH + 68);

/** Eight floats: origin, tMin, direction, tMax. */
@unmanaged
class RayRecord {
  origin: v128;
  direction: v128;

  @inline static at(index: i32): RayRecord {
    return changetype<RayRecord>(RAYS + 32 * index);
  }
  @inline get tMin(): f32 {
    return f32x4.extract_lane(this.origin, 3);
  }
  @inline get tMax(): f32 {
    return f32x4.extract_lane(this.direction, 3);
  }
  @inline get isValid(): bool {
    const near = f32x4.le(
      f32x4.abs(this.origin),
      f32x4(MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE, Infinity),
    );
    const finite = f32x4.le(
      f32x4.abs(this.direction),
      f32x4(f32.MAX_VALUE, f32.MAX_VALUE, f32.MAX_VALUE, Infinity),
    );
    return i32x4.all_true(v128.and(near, finite)) && Vec.axes(f32x4.ne(this.direction, f32x4.splat(0))) !== 0;
  }
}

/** Writes the camera's rays from `first` up to `end`, where ray 0 is that of `firstPixel`. */
export function aimCamera(firstPixel: i32, first: i32, end: i32): void {
  const camera = changetype<Camera>(CAMERA);
  const width = i32(camera.width);
  let row = (firstPixel + first) / width;
  let column = firstPixel + first - row * width;
  for (let index = first; index < end; index++) {
    const record = RayRecord.at(index);
    record.origin = f32x4.replace_lane(camera.eye, 3, 0);
    record.direction = f32x4.replace_lane(camera.direction(column, row), 3, Infinity);
    if (++column < width) continue;
    column = 0;
    row++;
  }
}

function put(column: Column, index: i32, value: u32): void {
  store<u32>(COLUMNS + COLUMN_BYTES * column + 4 * index, value);
}

function traceRay(index: i32, ray: Ray, scene: Shape, general: bool): void {
  const record = RayRecord.at(index);
  if (!record.isValid) {
    // The lowest index stands, whichever thread meets it. Unsigned, -1 is the highest.
    let known = badRay.value;
    while (u32(index) < u32(known) && !badRay.replace(known, index)) known = badRay.value;
    return;
  }
  const probe = changetype<Probe>(Thread.worldProbe);
  ray.launch(record.origin, record.direction, record.tMin, record.tMax, scene.bounds, probe);
  if (general) {
    ray.mailbox.startRay();
    enterShape(scene, ray, probe, Thread.stack, batch.anyHit);
  } else if (settings.bruteForce ? scene.count > 0 : ray.enters(scene, probe, false)) {
    if (settings.isKd) KdWalk.plain(scene, ray, probe, batch.anyHit);
    else BvhWalk.plain(scene, ray, probe, batch.anyHit);
  }

  put(Column.T, index, reinterpret<u32>(ray.t));
  put(Column.Triangle, index, ray.triangle);
  put(Column.BoxTests, index, ray.boxTests);
  put(Column.PlaneTests, index, ray.planeTests);
  put(Column.TriangleTests, index, ray.triangleTests);
  put(Column.TriangleHits, index, ray.triangleHits);
  put(Column.NodeVisits, index, ray.interiorVisits + ray.planeTests + ray.leafVisits);
  put(Column.LeafVisits, index, ray.leafVisits);
  put(Column.Expansions, index, ray.expansions);
  put(Column.Tests, index, ray.boxTests + ray.planeTests + ray.triangleTests);
}

/** Traces the rays from `first` up to `end` on this thread. */
export function traceRange(first: i32, end: i32): void {
  const scene = Shape.scene;
  const general = scene.holdsShapes || settings.mailbox || batch.observed;
  const ray = Ray.current;
  ray.earlyExit = batch.earlyExit;
  ray.observed = batch.observed;
  if (batch.firstPixel >= 0) aimCamera(batch.firstPixel, first, end);
  Team.setTracing(true);
  if (general) ray.mailbox.open();
  for (let index = first; index < end; index++) {
    Team.check();
    traceRay(index, ray, scene, general);
  }
  if (general) ray.mailbox.close();
  Team.setTracing(false);
}

function traceChunks(_context: usize, count: i32): void {
  for (let first = nextRay.add(CHUNK_RAYS); first < count; first = nextRay.add(CHUNK_RAYS)) {
    traceRange(first, min(first + CHUNK_RAYS, count));
  }
}

export function openBatch(firstPixel: i32, anyHit: bool, earlyExit: bool, observed: bool): void {
  batch.firstPixel = firstPixel;
  batch.anyHit = anyHit;
  batch.earlyExit = earlyExit;
  batch.observed = observed;
  nextRay.value = 0;
  badRay.value = -1;
}

export function traceBatch(count: i32): void {
  for (let thread = 0; thread < Team.size; thread++) Team.spawn(traceChunks, 0, count);
  Team.finish();
}

/** About how many rays of the batch have been started. */
export function raysStarted(): i32 {
  return nextRay.value;
}

/** The index of the first ray that was not valid, or -1. */
export function invalidRay(): i32 {
  return badRay.value;
}

export function batchCapacity(): i32 {
  return BATCH_RAYS;
}

export function cameraAddress(): usize {
  return CAMERA;
}

export function raysAddress(): usize {
  return RAYS;
}

export function columnAddress(column: i32): usize {
  return COLUMNS + COLUMN_BYTES * column;
}
