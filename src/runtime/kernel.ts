/** The kernel as the host sees it: the other side of `kernel/index.ts`. */

/** A place in kernel memory. One that the kernel returns is signed, and needs `>>> 0` before it is read. */
export type Address = number;

/** Work that a team of threads can share. */
export interface Jobs {
  buildScene(): void;
  expandScene(): void;
  finishScene(): void;
  assembleScene(streams: Address, shapes: number, draft: number): void;
  traceBatch(count: number): void;
  sumOverlaps(job: Address, chunks: number): void;
}

type UseKd = (emptyBonus: number, maxDepth: number, duplicationBudget: number, mailbox: boolean) => void;

export interface Kernel extends Jobs {
  becomeThread(thread: number): void;
  openJob(job: number, threads: number): void;
  helpJob(job: number): void;
  leaveJob(): void;
  runTask(): boolean;
  stopJob(reason: Status): void;
  abandonJob(): void;
  closeJob(): Status;

  resetStore(): void;
  dropHeap(): void;
  storeStart(): Address;
  arenaTop(): Address;
  heapBottom(): Address;
  heapLowest(): Address;
  allocate(count: number, itemBytes: number): Address;

  configure(
    arity: number,
    traversalCost: number,
    intersectionCost: number,
    maxLeafSize: number,
    lazyDepth: number,
    optimize: boolean,
    customCost: boolean,
  ): void;
  useBruteForce(): void;
  useMedian(): void;
  useBinned(bins: number): void;
  useFullSweep(): void;
  useSbvh(bins: number, alpha: number, duplicationBudget: number): void;
  useLbvh(): void;
  usePloc(searchRadius: number): void;
  useKd: UseKd;
  useKdExact: UseKd;
  survey(tellHost: boolean, save?: boolean): Address;

  setFlatScene(corners: Address, count: number): void;
  setScene(shape: Address): void;
  sceneShape(): Address;
  pieceCount(shape: Address): number;
  innerShapes(shape: Address): Address;
  withoutInstance(shape: Address): Address;
  createShapes(count: number): Address;
  shapeAt(first: Address, index: number): Address;
  createMatrices(): Address;
  defineMesh(
    shape: Address,
    firstTriangle: number,
    positions: Address,
    vertexCount: number,
    indices: Address,
    faceCount: number,
    levels: number,
  ): void;
  defineHeightfield(shape: Address, first: number, positions: Address, columns: number, rows: number): void;
  defineGroup(shape: Address, pieces: Address, count: number): void;
  defineInstance(shape: Address, firstTriangle: number, prototype: Address, matrices: Address): void;
  triangulate(shape: Address): Address;

  batchCapacity(): number;
  openBatch(firstPixel: number, anyHit: boolean, earlyExit: boolean, observed: boolean): void;
  aimCamera(firstPixel: number, first: number, end: number): void;
  traceRange(first: number, end: number): void;
  raysStarted(): number;
  invalidRay(): number;
  cameraAddress(): Address;
  raysAddress(): Address;
  columnAddress(column: number): Address;
}

/** What the kernel calls, as `kernel/system/host.ts` declares it. */
export interface Listeners {
  splitCost(
    axis: number,
    position: number,
    depth: number,
    area: number,
    leftArea: number,
    leftCount: number,
    rightArea: number,
    rightCount: number,
  ): number;
  onNode(kind: number, key: Address, depth: number, size: number, axis: number, split: number): void;
  onBounds(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): void;
  onReference(item: number): void;
  onCell(levels: number, badSplits: number, growth: number): void;
  onEvent(position: number, event: number): void;
  onInstance(matrix: Address, firstTriangle: number): void;
  onStep(kind: number, key: Address, triangle: number, distance: number): void;
}

export const Status = { running: 0, interrupted: 1, outOfMemory: 2, failed: 3 } as const;
export type Status = (typeof Status)[keyof typeof Status];

/** No tree is deeper. As a `lazyDepth`, it means every level. */
export const MAX_DEPTH = 1000;

/** Thread 0 is the calling thread, which leaves this many for workers. */
export const MAX_WORKERS = 63;

/** The largest coordinate of a vertex or of a ray's origin. */
export const MAX_COORDINATE = 1e37;

/** One thread's instance. `listeners` is read at each call, so its functions can be swapped. */
export function startKernel(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  thread: number,
  listeners: Partial<Listeners> = {},
): Kernel {
  const host: Listeners = {
    splitCost: (...candidate) => listeners.splitCost?.(...candidate) ?? Infinity,
    onNode: (...node) => listeners.onNode?.(...node),
    onBounds: (...corners) => listeners.onBounds?.(...corners),
    onReference: (item) => listeners.onReference?.(item),
    onCell: (levels, badSplits, growth) => listeners.onCell?.(levels, badSplits, growth),
    onEvent: (position, event) => listeners.onEvent?.(position, event),
    onInstance: (matrix, firstTriangle) => listeners.onInstance?.(matrix, firstTriangle),
    onStep: (kind, key, triangle, distance) => listeners.onStep?.(kind, key, triangle, distance),
  };
  const { exports } = new WebAssembly.Instance(module, { env: { memory }, host: { ...host } });
  const kernel = exports as unknown as Kernel;
  kernel.becomeThread(thread);
  return kernel;
}
