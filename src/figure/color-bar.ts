/** The numbered bar beside a heatmap. An end that clips has an arrow, and says how much lies beyond. */
import { type Clipped, type ColorScale, NO_VALUE } from "./color-scale.js";
import {
  column,
  type Drawing,
  moved,
  nothing,
  paragraph,
  rectangle,
  row,
  type Shape,
  text,
  textStyles,
  theme,
  upwardText,
  wrap,
} from "./drawing.js";
import { formatNumber, formatShare, formatSigned } from "./format.js";

const BAR_WIDTH = 13;
const TICK_LENGTH = 4;
const tickStyle = { ...textStyles.label, size: 11 };
const outline = { stroke: theme.muted, strokeWidth: 0.6 };

function formatLevel(scale: ColorScale, value: number): string {
  return scale.signed ? formatSigned(value) : formatNumber(value);
}

function cssColor(pixel: number): string {
  return `rgb(${pixel & 255}, ${(pixel >> 8) & 255}, ${(pixel >> 16) & 255})`;
}

/** The ramp with its ticks. Both ends are always numbered, and round values wherever they have room. */
function numberedRamp(scale: ColorScale, height: number): Drawing {
  const [min, max] = scale.domain;
  const heightOf = (value: number): number => height * (1 - scale.position(value));
  const ticks = [min, max];
  for (const tick of scale.ticks(Math.max(2, height / 50))) {
    if (ticks.every((other) => Math.abs(heightOf(other) - heightOf(tick)) >= 15)) ticks.push(tick);
  }
  const labels = ticks.map((tick) => {
    const sign = tick === max && scale.above ? "≥ " : tick === min && scale.below ? "≤ " : "";
    return text(sign + formatLevel(scale, tick), tickStyle);
  });

  const pixels = {
    width: 1,
    height: scale.ramp.length,
    rgba: new Uint8Array(scale.ramp.toReversed().buffer),
  };
  const marks = ticks.map((tick) => [0, heightOf(tick), TICK_LENGTH, heightOf(tick)]);
  const labelX = BAR_WIDTH + TICK_LENGTH + 3;
  const shapes: Shape[] = [
    { kind: "image", x: 0, y: 0, width: BAR_WIDTH, height, pixels },
    ...rectangle({ width: BAR_WIDTH, height }, outline).shapes,
    { kind: "path", x: BAR_WIDTH, y: 0, lines: marks, ...outline },
    ...labels.flatMap((label, at) => moved(label, labelX, heightOf(ticks[at]) - label.height / 2)),
  ];
  return { width: labelX + Math.max(...labels.map((label) => label.width)), height, shapes };
}

function clippedEnd(scale: ColorScale, clipped: Clipped | undefined, isTop: boolean): Drawing {
  if (!clipped) return nothing;
  const words = `${formatShare(clipped.share)} ${isTop ? "above" : "below"},\nto ${formatLevel(scale, clipped.extreme)}`;
  const note = paragraph(words, { ...textStyles.note, size: 10 }, Infinity);
  const [base, tip] = isTop ? [11, 0] : [0, 11];
  const lines = [[0, base, BAR_WIDTH / 2, tip, BAR_WIDTH, base]];
  const fill = cssColor(scale.color(clipped.extreme));
  const arrow: Drawing = {
    width: BAR_WIDTH,
    height: 11,
    shapes: [{ kind: "path", x: 0, y: 0, lines, fill, ...outline }],
  };
  return column(isTop ? [note, arrow] : [arrow, note], 2);
}

/** An upright bar, with its notes and its label, that is `height` tall in all. */
export function colorBar(scale: ColorScale, height: number): Drawing {
  const above = clippedEnd(scale, scale.above, true);
  const below = clippedEnd(scale, scale.below, false);
  const zeroKey = rectangle({ width: BAR_WIDTH, height: BAR_WIDTH }, { fill: NO_VALUE, ...outline });
  const zero = scale.hasZeros ? row([zeroKey, text("0", tickStyle)], TICK_LENGTH + 3, 0.5) : nothing;

  const taken = above.height + below.height + (scale.hasZeros ? zero.height + 8 : 0);
  const ramp = numberedRamp(scale, Math.max(60, height - taken));
  const lines = wrap(scale.label, textStyles.label, Math.max(ramp.height, 110));
  const label = row(
    lines.map((line) => upwardText(line, textStyles.label)),
    0,
    0.5,
  );
  return column([column([above, row([ramp, label], 5, 0.5), below], 0), zero], 8);
}
