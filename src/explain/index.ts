export { type BlameOptions, blame } from "./blame.js";
export { type CutOptions, cutLongTriangles } from "./cut.js";
export { sceneHealth } from "./health.js";
export { nodeTable } from "./node-table.js";
export { hottestPixel, raySteps } from "./ray-steps.js";
export type { Pixel, Region } from "./replay.js";
export { splitCosts } from "./splits.js";
