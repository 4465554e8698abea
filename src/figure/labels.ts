/** What each column of a result table, and each counter, is called on an axis: a name and a unit. */
const labels: Record<string, readonly [name: string, unit?: string]> = {
  // What was run
  scene: ["Scene"],
  triangles: ["Scene size", "triangles"],
  triangleCount: ["Scene size", "triangles"],
  seed: ["Scene seed"],
  skipUnsupported: ["Unsupported shapes skipped"],
  rotation: ["Rotation", "degrees"],
  rotationX: ["Rotation about x", "degrees"],
  rotationY: ["Rotation about y", "degrees"],
  rotationZ: ["Rotation about z", "degrees"],
  camera: ["View"],
  width: ["Frame width", "pixels"],
  height: ["Frame height", "pixels"],
  rays: ["Ray set"],
  raySeed: ["Ray seed"],
  radius: ["Occlusion radius", "scene units"],
  bounces: ["Bounces", "per path"],
  rayCount: ["Rays cast", "count"],
  query: ["Query"],
  earlyExit: ["Early exit"],
  threads: ["Threads", "count"],
  repeats: ["Timed repeats", "count"],
  label: ["Label"],
  object: ["Object"],

  // Builder options
  builder: ["Builder"],
  arity: ["Arity", "children per node"],
  optimize: ["Reinsertion"],
  traversalCost: ["Traversal cost", "SAH units"],
  intersectionCost: ["Intersection cost", "SAH units"],
  bins: ["Bins", "per axis"],
  maxLeafSize: ["Largest leaf", "triangles"],
  alpha: ["Overlap threshold α", "share of root area"],
  duplicationBudget: ["Duplication budget", "share of triangles"],
  searchRadius: ["Search radius", "clusters"],
  emptyBonus: ["Empty bonus", "share of cost"],
  maxDepth: ["Depth limit", "levels"],
  mailbox: ["Mailbox"],
  lazy: ["Lazy"],
  lazyDepth: ["Built up front", "levels"],
  lazyRefinement: ["Lazy refinement"],

  // The tree
  nodes: ["Nodes", "count"],
  size: ["Leaf size", "triangles"],
  leaves: ["Leaves", "count"],
  pendingNodes: ["Pending nodes", "count"],
  references: ["Triangle references", "count"],
  depth: ["Depth", "levels"],
  bytes: ["Tree size", "bytes"],
  triangleBytes: ["Triangle data", "bytes"],
  refinedShapes: ["Refined shapes", "count"],
  unrefinedShapes: ["Unrefined shapes", "count"],
  duplication: ["Duplication", "references per triangle"],
  sah: ["SAH cost", "expected steps per ray"],
  epo: ["End-point overlap, EPO", "expected steps per ray"],
  lcv: ["Leaf count variability, LCV", "leaves"],
  siblingOverlap: ["Sibling overlap", "root areas"],

  // The rays
  hits: ["Rays that hit", "count"],
  tests: ["Tests", "count"],
  boxTests: ["Box tests", "count"],
  planeTests: ["Plane tests", "count"],
  triangleTests: ["Triangle tests", "count"],
  triangleHits: ["Triangle hits", "count"],
  nodeVisits: ["Node visits", "count"],
  leafVisits: ["Leaf visits", "count"],
  expansions: ["Expansions", "count"],
  wastedTriangleTests: ["Wasted triangle tests", "count"],
  wastedNodeTests: ["Wasted node tests", "count"],
  testsPerRay: ["Mean cost", "tests per ray"],
  boxTestsPerRay: ["Box tests", "mean per ray"],
  planeTestsPerRay: ["Plane tests", "mean per ray"],
  triangleTestsPerRay: ["Triangle tests", "mean per ray"],
  nodeVisitsPerRay: ["Node visits", "mean per ray"],
  medianTests: ["Median cost", "tests per ray"],
  p99Tests: ["99th percentile of cost", "tests per ray"],
  maxTests: ["Highest cost", "tests per ray"],

  // Time
  buildMs: ["Build time", "ms"],
  traceMs: ["Trace time", "ms"],
  totalMs: ["Build and trace time", "ms"],
  buildSpreadMs: ["Spread of build time", "ms"],
  traceSpreadMs: ["Spread of trace time", "ms"],
  totalSpreadMs: ["Spread of total time", "ms"],
  payoffRays: ["Rays that repay the build", "count"],
  raysPerSecond: ["Speed", "rays per second"],
  testsPerSecond: ["Test rate", "tests per second"],
};

/** "Build time (ms)" for `buildMs`. A column of the user's own keeps its name. */
export function labelOf(column: string): string {
  const measured = column.replace(/Ratio$/, "");
  if (!Object.hasOwn(labels, measured)) return column;
  const [name, unit] = labels[measured];
  if (measured !== column) return `${name} (× baseline)`;
  return unit ? `${name} (${unit})` : name;
}

/** "Box tests per ray" for `boxTests`. A table holds a counter's total; a frame holds it for each ray. */
export function perRayLabelOf(counter: string, unit: "ray" | "path" = "ray"): string {
  return `${labels[counter][0]} per ${unit}`;
}
