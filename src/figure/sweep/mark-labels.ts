/** Text beside marks, placed where it hides the least. Plot itself lets labels fall on one another. */
import type { ChannelValue, Dimensions, Markish, RenderFunction } from "@observablehq/plot";
import { groups, least, pairs, range, sum } from "d3-array";
import { textStyles, textWidth, theme } from "../drawing.js";
import { Plot } from "../plot-library.js";

const style = { ...textStyles.label, size: 11 };

interface Place {
  x: ChannelValue;
  y: ChannelValue;
  fx?: ChannelValue;
  fy?: ChannelValue;
}

export interface LabelOptions<Datum> extends Place {
  x: string | ((datum: Datum) => unknown);
  /** A point with no name is only kept clear of. */
  nameOf(datum: Datum): string | undefined;
  /** Whether a datum is drawn as a level rule, whose name may go anywhere along it. */
  isRule?(datum: Datum): boolean;
  /** A rule's value on the colour scale. */
  colorOf?(datum: Datum): string;
  /** Points with one key are joined by a line. */
  lineOf?(datum: Datum): unknown;
  /** Whether lines go across and then up or down, as a staircase does. */
  isStepped?: boolean;
  /** Whether to leave out a name that would cover another. */
  mayOmit?: boolean;
}

/** A rectangle by its centre, with the price of covering it. */
interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
  price: number;
}

const prices = { line: 1, distance: 12, point: 20, label: 1000 };

function overlap(a: Box, b: Box): boolean {
  return 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
}

/** A line as a row of small boxes. */
function along([fromX, fromY]: number[], [toX, toY]: number[]): Box[] {
  const steps = Math.min(200, Math.ceil(Math.hypot(toX - fromX, toY - fromY) / 6));
  return range(steps).map((step) => {
    const [x, y] = [fromX + ((toX - fromX) * step) / steps, fromY + ((toY - fromY) * step) / steps];
    return { x, y, width: 4, height: 2, price: prices.line };
  });
}

/** The places to try for a label, the best first. */
function candidates([x, y]: number[], width: number, isRule: boolean, frame: Dimensions): Box[] {
  const [left, right] = [frame.marginLeft + width / 2, frame.width - frame.marginRight - width / 2];
  const beside = width / 2 + 8;
  const centres = isRule
    ? [-9, 9].flatMap((dy) => range(11).map((step) => [right + ((left - right) * step) / 10, y + dy]))
    : [-1, 1, 0, -2, 2].flatMap((dy) => [
        [x, y + 15 * dy],
        [x + beside, y + 11 * dy],
        [x - beside, y + 11 * dy],
      ]);
  const boxes = centres.map(([x, y]) => ({ x, y, width, height: 12, price: prices.label }));
  const inside = boxes.filter(
    ({ x, y }) => x >= left - 1 && x <= right + 8 && y >= 6 && y <= frame.height - frame.marginBottom - 6,
  );
  return inside.length > 0 ? inside : boxes;
}

/** Names points and rules. Earlier data get the better places. */
export function pointLabels<Datum>(data: readonly Datum[], options: LabelOptions<Datum>): Markish {
  const { nameOf, isRule = () => false, colorOf, lineOf, isStepped, mayOmit, ...place } = options;
  const render: RenderFunction = (index, scales, values, frame, context, next) => {
    const [xs, ys] = [Array.from<number>(values.x ?? []), Array.from<number>(values.y ?? [])];
    const points = [...index].filter((at) => !isRule(data[at]));
    const rules = [...index].filter((at) => isRule(data[at]));
    const lines = lineOf ? groups(points, (at) => lineOf(data[at])) : [];
    const link = (a: number, b: number): Box[] => {
      const corner = [xs[b], ys[isStepped ? a : b]];
      return [...along([xs[a], ys[a]], corner), ...along(corner, [xs[b], ys[b]])];
    };
    const taken: Box[] = [
      ...points.map((at) => ({ x: xs[at], y: ys[at], width: 10, height: 10, price: prices.point })),
      ...lines.flatMap(([, line]) => pairs(line, link).flat()),
      ...rules.flatMap((at) => along([0, ys[at]], [frame.width, ys[at]])),
    ];
    const priceOf = (box: Box): number => sum(taken, (other) => (overlap(box, other) ? other.price : 0));

    const placed = index.filter((at) => {
      const name = nameOf(data[at]);
      if (!name) return false;
      const width = textWidth(name, style) + 4;
      // A name two lines away might be taken for another point's.
      const isFar = (box: Box): boolean => Math.abs(box.y - ys[at]) > 20;
      const places = candidates([xs[at], ys[at]], width, isRule(data[at]), frame);
      const best = least(places, (box) => priceOf(box) + (isFar(box) ? prices.distance : 0));
      if (!best || (mayOmit && priceOf(best) >= prices.label)) return false;
      taken.push(best);
      [xs[at], ys[at]] = [best.x, best.y];
      return true;
    });
    const fill = data.map((datum) => (colorOf && isRule(datum) ? scales.color?.(colorOf(datum)) : theme.ink));
    const moved = Object.assign({}, values, { x: xs, y: ys, fill });
    return next?.(placed, scales, moved, frame, context) ?? null;
  };
  const text = (datum: Datum): string => nameOf(datum) ?? " ";
  return Plot.text(data, {
    ...place,
    text,
    fontSize: style.size,
    fill: theme.ink,
    stroke: theme.paper,
    render,
  });
}

/** A number above each bar, unless the bars are too narrow for them. */
export function barLabels<Datum>(
  data: readonly Datum[],
  place: Place,
  text: (datum: Datum) => string,
): Markish {
  const render: RenderFunction = (index, scales, values, frame, context, next) => {
    const room = scales.scales.x?.step ?? 0;
    const allFit = data.every((datum) => textWidth(text(datum), style) + 2 <= room);
    return next?.(allFit ? index : [], scales, values, frame, context) ?? null;
  };
  return Plot.text(data, { ...place, text, fontSize: style.size, dy: -8, render });
}
