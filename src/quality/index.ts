export { type CheckOptions, checkTree, type Disagreement } from "./check.js";
export { type Histograms, histograms } from "./histograms.js";
export { type MeasureOptions, type MetricName, measure, metricNames } from "./metrics.js";
export { validateTree } from "./validate.js";
