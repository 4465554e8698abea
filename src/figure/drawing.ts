/**
 * Every figure is laid out as a list of shapes, which `to-png.ts` paints and `to-svg.ts` writes.
 * Lengths are in CSS pixels, from the top left.
 */
import { canvasFamilies, createContext } from "./canvas.js";
import { oneLine } from "./format.js";

/** A figure brings its own paper and ink, so it reads the same in a light and a dark theme. */
export const theme = { paper: "#ffffff", ink: "#222222", muted: "#666666", rule: "#bbbbbb" } as const;

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Row by row, top row first; red, green, blue and alpha for each pixel. */
export interface Pixels extends Size {
  readonly rgba: Uint8Array;
}

export interface TextStyle {
  readonly size: number;
  readonly color: string;
  readonly bold?: boolean;
}

export const textStyles: Record<"title" | "heading" | "label" | "note", TextStyle> = {
  title: { size: 15, color: theme.ink, bold: true },
  heading: { size: 12.5, color: theme.ink, bold: true },
  label: { size: 12, color: theme.ink },
  note: { size: 11, color: theme.muted },
};

export interface PathStyle {
  readonly stroke?: string;
  readonly strokeWidth?: number;
  readonly fill?: string;
  readonly opacity?: number;
  readonly dash?: readonly number[];
}

/** Starts at (x, y) on the baseline. `upward` text is turned a quarter turn to the left. */
export type TextShape = { kind: "text"; text: string; style: TextStyle; upward?: boolean };
/** Each line is x0, y0, x1, y1 and so on, relative to (x, y). */
export type PathShape = { kind: "path"; lines: readonly (readonly number[])[] } & PathStyle;
/** Pixels are enlarged, never blended. `isFrame` marks those that each stand for a ray. */
export type ImageShape = { kind: "image"; pixels: Pixels; isFrame?: boolean } & Size;
/** An `<svg>` element of the given size. */
export type SvgShape = { kind: "svg"; markup: string } & Size;

export type Shape = (TextShape | PathShape | ImageShape | SvgShape) & { x: number; y: number };

export interface Drawing extends Size {
  readonly shapes: readonly Shape[];
}

export const nothing: Drawing = { width: 0, height: 0, shapes: [] };

/** Canvas libraries round the widths of small letters, so text is measured and painted at this size, and scaled. */
export const LARGE_FONT_SIZE = 200;

export function largeFont({ bold }: TextStyle): string {
  const weight = bold ? "bold" : "normal";
  return `${weight} ${LARGE_FONT_SIZE}px "${canvasFamilies[weight]}"`;
}

let ruler: CanvasRenderingContext2D | undefined;

export function textWidth(content: string, style: TextStyle): number {
  ruler ??= createContext(1, 1);
  ruler.font = largeFont(style);
  return Math.ceil((ruler.measureText(content).width * style.size) / LARGE_FONT_SIZE);
}

/** One line of text. */
export function text(content: string, style: TextStyle): Drawing {
  const line = oneLine(content);
  const shape: Shape = { kind: "text", x: 0, y: style.size, text: line, style };
  return { width: textWidth(line, style), height: Math.ceil(style.size * 1.3), shapes: [shape] };
}

/** One line of text that reads from bottom to top. */
export function upwardText(content: string, style: TextStyle): Drawing {
  const { width, height, shapes } = text(content, style);
  const turned = shapes.map((shape) => ({ ...shape, x: shape.y, y: width, upward: true }));
  return { width: height, height: width, shapes: turned };
}

/** Breaks text at its own line ends, and between words to fit a width. */
export function wrap(content: string, style: TextStyle, width: number): string[] {
  return content.split(/\r?\n/).flatMap((given) => {
    const lines: string[] = [];
    for (const word of given.split(" ")) {
      const longer = `${lines.at(-1)} ${word}`;
      if (lines.length > 0 && textWidth(oneLine(longer), style) <= width) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
    return lines;
  });
}

export function paragraph(content: string | undefined, style: TextStyle, width: number, align = 0): Drawing {
  if (!content) return nothing;
  const lines = wrap(content, style, width).map((line) => text(line, style));
  return column(lines, 0, align);
}

export function moved(drawing: Drawing, x: number, y: number): Shape[] {
  return drawing.shapes.map((shape) => ({ ...shape, x: shape.x + x, y: shape.y + y }));
}

/** Stacks drawings downward. `align` runs from 0 (left) to 1 (right). Empty ones take no gap. */
export function column(parts: readonly Drawing[], gap: number, align = 0): Drawing {
  const width = Math.max(0, ...parts.map((part) => part.width));
  let y = -gap;
  const shapes = parts.flatMap((part) => {
    if (part.height === 0) return [];
    y += gap + part.height;
    return moved(part, (width - part.width) * align, y - part.height);
  });
  return { width, height: Math.max(0, y), shapes };
}

/** Sets drawings side by side. `align` runs from 0 (top) to 1 (bottom). Empty ones take no gap. */
export function row(parts: readonly Drawing[], gap: number, align = 0): Drawing {
  const height = Math.max(0, ...parts.map((part) => part.height));
  let x = -gap;
  const shapes = parts.flatMap((part) => {
    if (part.width === 0) return [];
    x += gap + part.width;
    return moved(part, x - part.width, (height - part.height) * align);
  });
  return { width: Math.max(0, x), height, shapes };
}

export function padded(drawing: Drawing, margin: number): Drawing {
  const [width, height] = [drawing.width, drawing.height].map((side) => Math.ceil(side + 2 * margin));
  return { width, height, shapes: moved(drawing, margin, margin) };
}

export function rectangle({ width, height }: Size, style: PathStyle): Drawing {
  const outline = [0, 0, width, 0, width, height, 0, height, 0, 0];
  return { width, height, shapes: [{ kind: "path", x: 0, y: 0, lines: [outline], ...style }] };
}

/** A legend: a heading and labelled keys, which flow into rows of at most `width`. */
export function legend(
  keys: readonly { key: Drawing; label: string }[],
  width: number,
  heading = "",
): Drawing {
  if (keys.length === 0) return nothing;
  const entries = keys.map(({ key, label }) => row([key, text(label, textStyles.label)], 5, 0.5));
  const rows: Drawing[] = [heading ? text(heading, { ...textStyles.label, color: theme.muted }) : nothing];
  for (const entry of entries) {
    const longer = row([rows[rows.length - 1], entry], 14, 0.5);
    if (longer.width <= width) rows[rows.length - 1] = longer;
    else rows.push(entry);
  }
  return column(rows, 3);
}

/** A legend of coloured squares. */
export function colorLegend(
  entries: readonly { label: string; color: string }[],
  width: number,
  heading = "",
): Drawing {
  const square = { width: 11, height: 11 };
  const keys = entries.map(({ label, color }) => ({ label, key: rectangle(square, { fill: color }) }));
  return legend(keys, width, heading);
}

export interface Captions {
  title?: string;
  subtitle?: string;
  /** Small print below the figure. */
  caption?: string;
}

/** Puts a figure's title above it and its caption below. In a grid, a panel's title is smaller. */
export function captioned(body: Drawing, { title, subtitle, caption }: Captions, inGrid: boolean): Drawing {
  const head = [
    paragraph(title, inGrid ? textStyles.heading : textStyles.title, body.width),
    paragraph(subtitle, { ...textStyles.label, color: theme.muted }, body.width),
  ];
  return column([column(head, 2), body, paragraph(caption, textStyles.note, body.width)], 8);
}
