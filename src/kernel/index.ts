/** All that the host can call. `runtime/kernel.ts` describes it from the other side. */
export { assembleScene } from "./assemble";
export { finishScene } from "./bvh/finish";
export { sumOverlaps } from "./quality/epo";
export {
  aimCamera,
  batchCapacity,
  cameraAddress,
  columnAddress,
  invalidRay,
  openBatch,
  raysAddress,
  raysStarted,
  traceBatch,
  traceRange,
} from "./rays/batch";
export { configure } from "./settings";
export {
  createMatrices,
  createShapes,
  defineGroup,
  defineHeightfield,
  defineInstance,
  defineMesh,
  innerShapes,
  pieceCount,
  sceneShape,
  setFlatScene,
  setScene,
  shapeAt,
  withoutInstance,
} from "./shapes/compose";
export { buildScene, expandScene, triangulate } from "./shapes/refine";
export { survey } from "./survey";
export { abandonJob } from "./system/claim";
export { becomeThread } from "./system/layout";
export { allocate, arenaTop, dropHeap, heapBottom, heapLowest, resetStore, storeStart } from "./system/store";
export { closeJob, helpJob, leaveJob, openJob, runTask, stopJob } from "./system/team";

// One line for each builder.
export { useBinned } from "./bvh/binned";
export { useBruteForce } from "./bvh/brute-force";
export { useFullSweep } from "./bvh/full-sweep";
export { useLbvh } from "./bvh/lbvh";
export { useMedian } from "./bvh/median";
export { usePloc } from "./bvh/ploc";
export { useSbvh } from "./bvh/sbvh";
export { useKdExact } from "./kd/exact";
export { useKd } from "./kd/pbrt";
