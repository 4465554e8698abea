export type { Figure } from "./figure.js";
export type { PngOptions } from "./to-png.js";
export { type GridOptions, type GridPanel, grid } from "./grid.js";
export { type DifferenceOptions, difference, type HeatmapOptions, heatmap } from "./heatmap.js";
export { type TableOptions, table } from "./table.js";
export type { TextTable } from "./text-table.js";
export { type PlotOptions, plot } from "./plot.js";
export { Plot } from "./plot-library.js";
export { type ShadedOptions, shaded } from "./shaded.js";
export { type DistributionPlotOptions, distributionPlot } from "./sweep/distribution.js";
export {
  type HeatmapGridOptions,
  heatmapGrid,
  type MetricHeatmapsOptions,
  metricHeatmaps,
} from "./sweep/frames.js";
export { type MetricPlotOptions, metricPlot } from "./sweep/metric.js";
export { type ParetoPlotOptions, paretoPlot } from "./sweep/pareto.js";
export { type GridPlotOptions, gridPlot } from "./sweep/two-axes.js";
export { type BlamePictureOptions, blamePicture } from "./explain/blame.js";
export { type NodePictureOptions, nodePicture } from "./explain/nodes.js";
export { rayPicture } from "./explain/ray.js";
export { splitPlot } from "./explain/splits.js";
