export { buildTree } from "./build.js";
export { type BuilderName, builders, type CostFunction, type SplitCandidate } from "./builders.js";
export { nodeKinds, type TreeNodes } from "./nodes.js";
export type { TreeOptions } from "./options.js";
export type { TreeStats } from "./stats.js";
export type { Tree } from "./tree.js";
