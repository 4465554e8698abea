export { type Histograms, histograms } from "./histograms.js";
export { type MeasureOptions, type MetricName, measure, metricNames } from "./metrics.js";
