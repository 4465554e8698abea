import { type Split, studySplits } from "../../explain/splits.js";
import type { Tree } from "../../tree/tree.js";
import { RaycostError } from "../../runtime/errors.js";
import type { Figure } from "../figure.js";
import { formatNumber } from "../format.js";
import { type PlotOptions, plot } from "../plot.js";
import { Plot } from "../plot-library.js";

/** One node's SAH cost against the position of its split, on each axis, beside the split that was built. */
export async function splitPlot(tree: Tree, node: number = 0, options: PlotOptions = {}): Promise<Figure> {
  const { splits, bounds, count, leafCost, built } = await studySplits(tree, node, "splitPlot");
  if (splits.length === 0) {
    throw new RaycostError(
      `No plane divides node ${node}, which holds ${count}. Choose a node with more in it.`,
    );
  }
  // The axes differ in length and place, so each is drawn from one face of the node to the other.
  const across = ({ axis = "x", position = 0 }: Partial<Split>): number => {
    const index = "xyz".indexOf(axis);
    return (100 * (position - bounds[index])) / (bounds[index + 3] - bounds[index] || 1);
  };
  const line = { x: across, y: "cost", stroke: "axis" };
  const rules = [
    { cost: leafCost, label: `As a leaf: ${formatNumber(leafCost)}`, anchor: "right" as const },
    ...(built
      ? [{ cost: built.cost, label: `As built: ${formatNumber(built.cost)}`, anchor: "left" as const }]
      : []),
  ];
  return plot({
    title: `Ways to split node ${formatNumber(node)} of the ${tree.options.builder} tree`,
    subtitle: `Triangles or shapes in it: ${formatNumber(count)}`,
    ...options,
    x: { label: "Split position (% of the way across the node)", domain: [0, 100], ...options.x },
    y: { label: "Cost of the split (SAH units)", nice: true, inset: 14, ...options.y },
    color: { label: "Axis", domain: ["x", "y", "z"], ...options.color },
    marks: [
      rules.map(({ cost, label, anchor }) => [
        Plot.ruleY([cost], { strokeDasharray: "4 3", strokeOpacity: 0.6 }),
        Plot.text([cost], {
          y: Plot.identity,
          text: () => label,
          frameAnchor: anchor,
          dy: anchor === "left" ? 9 : -8,
          fill: "currentColor",
          stroke: "white",
        }),
      ]),
      Plot.line(splits, { ...line, curve: tree.family === "kd" ? "linear" : "step-before" }),
      splits.length <= 60 ? Plot.dot(splits, { ...line, fill: "axis", r: 2 }) : null,
      built?.axis ? Plot.dot([built], { x: across, y: "cost", r: 6 }) : null,
      options.marks,
    ],
  });
}
