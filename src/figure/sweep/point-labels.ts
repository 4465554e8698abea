import type { ChannelValue, Markish, RenderFunction } from "@observablehq/plot";
import { textStyles, textWidth, theme } from "../drawing.js";
import { Plot } from "../plot-library.js";

const style = { ...textStyles.label, size: 11 };
const LINE = 13;

/** Names points, each at the first corner where its name covers no other name or named point. If none is free, it has none. */
export function pointLabels<Datum>(
  data: readonly Datum[],
  place: { x: ChannelValue; y: ChannelValue; fx?: ChannelValue },
  nameOf: (datum: Datum) => string,
): Markish {
  const render: RenderFunction = (index, scales, values, dimensions, context, next) => {
    const [xs, ys] = [Array.from<number>(values.x ?? []), Array.from<number>(values.y ?? [])];
    const taken = index.map((at) => ({ x: xs[at], y: ys[at], width: 4 }));
    const placed = index.filter((at) => {
      const width = textWidth(nameOf(data[at]), style);
      const across = width / 2 + 7;
      const corners = [
        [across, -11],
        [-across, 11],
        [across, 11],
        [-across, -11],
        [across, -24],
        [-across, 24],
      ];
      const free = corners
        .map(([dx, dy]) => ({ x: xs[at] + dx, y: ys[at] + dy, width }))
        .filter(({ x }) => x - width / 2 >= dimensions.marginLeft && x + width / 2 <= dimensions.width)
        .find((box) =>
          taken.every(
            (other) =>
              Math.abs(box.x - other.x) >= (width + other.width) / 2 + 2 ||
              Math.abs(box.y - other.y) >= LINE - 2,
          ),
        );
      if (!free) return false;
      taken.push(free);
      [xs[at], ys[at]] = [free.x, free.y];
      return true;
    });
    return next?.(placed, scales, { ...values, x: xs, y: ys }, dimensions, context) ?? null;
  };
  return Plot.text(data, {
    ...place,
    text: nameOf,
    fontSize: style.size,
    fill: theme.ink,
    stroke: theme.paper,
    render,
  });
}
