/** Sets panels in rows and columns, with their labels and colour bars. One heatmap is a grid of one. */
import { colorBar } from "./color-bar.js";
import type { ColorOptions } from "./color-scale.js";
import {
  type Captions,
  captioned,
  colorLegend,
  column,
  type Drawing,
  moved,
  nothing,
  paragraph,
  row,
  type Shape,
  type Size,
  textStyles,
  upwardText,
  wrap,
} from "./drawing.js";
import { Figure } from "./figure.js";
import { drawPicture, type Picture } from "./picture.js";
import { type SharedScale, shareScales } from "./shared-scales.js";

export interface LayoutOptions extends Captions, ColorOptions {
  rowLabels?: readonly string[];
  columnLabels?: readonly string[];
  /** Whether panels of one quantity share a scale over the whole grid (the default) or within each row. */
  share?: "all" | "row";
  /** The width of each picture, in CSS pixels. By default the grid fits a notebook's page. */
  panelWidth?: number;
}

/** A picture, any other figure, or a gap. */
export type Panel = Picture | Figure | null;

const GAP = 8;
const ROW_GAP = 14;
const PAGE_WIDTH = 810;
/** A plot needs room for its axes, however small the pictures beside it are. */
const LEAST_PLOT: Size = { width: 330, height: 230 };

function isPicture(panel: Panel): panel is Picture {
  return panel !== null && !(panel instanceof Figure);
}

/** A panel as drawn: a body, with text above and below. The bodies of a row start at one height. */
interface Cell {
  readonly head: Drawing;
  readonly body: Drawing;
  readonly foot: Drawing;
}

interface Band {
  readonly top: number;
  readonly bottom: number;
}

function defaultPanelWidth(pictures: readonly Picture[], columns: number): number {
  const share = Math.max(130, Math.floor((PAGE_WIDTH + GAP) / columns - GAP));
  const limits = pictures.map(({ width, height }) => Math.min(600, Math.max(60, (420 * width) / height)));
  return Math.floor(Math.min(share, ...limits));
}

/** Draws each panel. A figure that is alone in its row takes the width of the grid. */
function drawCells(
  panels: readonly Panel[][],
  scales: readonly SharedScale[],
  panelWidth?: number,
): Cell[][] {
  const columns = Math.max(...panels.map((line) => line.length));
  const pictures = panels.flat().filter(isPicture);
  const width = panelWidth ?? defaultPanelWidth(pictures, columns);
  const hasOwnLegend = !canShareLegend(pictures);
  return panels.map((line, rowIndex) => {
    const heights = line.filter(isPicture).map((picture) => (picture.height * width) / picture.width);
    const room: Size = {
      width: Math.max(LEAST_PLOT.width, line.length === 1 ? columns * (width + GAP) - GAP : width),
      height: heights.length > 0 ? Math.max(LEAST_PLOT.height, ...heights) : 300,
    };
    const beside = scales.filter(({ members }) => members.some((member) => member.row === rowIndex));
    return line.map((panel) => {
      if (!isPicture(panel))
        return { head: nothing, body: panel?.content.draw(room) ?? nothing, foot: nothing };
      const shared = beside.find(({ members }) => members.some(({ field }) => field === panel.field));
      // Where bars of like colours stand side by side, each panel says which is its own.
      const alike = beside.filter(({ scale }) => scale.signed === shared?.scale.signed);
      const note =
        alike.length > 1 ? [panel.field?.label, panel.note].filter(Boolean).join(": ") : panel.note;
      const keys = drawLegend(hasOwnLegend ? [panel] : [], width);
      return {
        head: paragraph(panel.title, textStyles.heading, width, 0.5),
        body: drawPicture(panel, width, shared?.scale),
        foot: column([paragraph(note, textStyles.note, width, 0.5), keys], 3, 0.5),
      };
    });
  });
}

/** Lines the cells up in columns, and says where the bodies of each row lie. */
function arrange(
  cells: readonly Cell[][],
  spans: readonly boolean[],
  labels: readonly string[],
): Drawing & { bands: Band[] } {
  const widthOf = ({ head, body, foot }: Cell): number => Math.max(head.width, body.width, foot.width);
  const widths: number[] = [];
  for (const line of cells.filter((_, index) => !spans[index])) {
    for (const [index, cell] of line.entries()) widths[index] = Math.max(widths[index] ?? 0, widthOf(cell));
  }
  const shapes: Shape[] = [];
  let [y, right] = [0, 0];

  /** Centres each part in its column, at the present height. */
  function place(parts: readonly Drawing[], gapAfter: number, isSpan = false, align = 0): void {
    const height = Math.max(0, ...parts.map((part) => part.height));
    let x = 0;
    for (const [index, part] of parts.entries()) {
      const room = isSpan ? part.width : widths[index];
      for (const shape of moved(part, x + (room - part.width) / 2, y + (height - part.height) * align))
        shapes.push(shape);
      right = Math.max(right, x + room);
      x += room + GAP;
    }
    if (height > 0) y += height + gapAfter;
  }

  const firstInColumns = spans.indexOf(false);
  const bands = cells.map((line, index) => {
    if (index > 0) y += ROW_GAP;
    if (index === firstInColumns) {
      place(
        labels.map((label, at) => paragraph(label, textStyles.heading, widths[at], 0.5)),
        4,
        false,
        1,
      );
    }
    place(
      line.map((cell) => cell.head),
      4,
      false,
      1,
    );
    const [top, bottom] = [y, y + Math.max(0, ...line.map((cell) => cell.body.height))];
    place(
      line.map((cell) => column([cell.body, cell.foot], 4, 0.5)),
      0,
      spans[index],
    );
    return { top, bottom };
  });
  return { width: right, height: y, shapes, bands };
}

function drawRowLabels(labels: readonly string[], bands: readonly Band[]): Drawing {
  const drawn = labels.map((label, index) => {
    const lines = label ? wrap(label, textStyles.heading, bands[index].bottom - bands[index].top) : [];
    return row(
      lines.map((line) => upwardText(line, textStyles.heading)),
      0,
      0.5,
    );
  });
  const width = Math.max(0, ...drawn.map((label) => label.width));
  const shapes = drawn.flatMap((label, index) => {
    const { top, bottom } = bands[index];
    return moved(label, width - label.width, (top + bottom - label.height) / 2);
  });
  return { width, height: 0, shapes };
}

/** Each bar stands beside the rows that use it, and to the right of any bar that is there already. */
function drawBars(scales: readonly SharedScale[], bands: readonly Band[]): Drawing {
  const placed: (Band & { right: number })[] = [];
  const shapes = scales.flatMap(({ scale, members }) => {
    const { top } = bands[members[0].row];
    const { bottom } = bands[members[members.length - 1].row];
    const bar = colorBar(scale, Math.min(bottom - top, 420));
    const inTheWay = placed.filter((other) => other.top < top + bar.height && top < other.bottom);
    const x = Math.max(0, ...inTheWay.map((other) => other.right + 14));
    placed.push({ top, bottom: top + bar.height, right: x + bar.width });
    return moved(bar, x, top);
  });
  const width = Math.max(0, ...placed.map((bar) => bar.right));
  return { width, height: Math.max(0, ...placed.map((bar) => bar.bottom)), shapes };
}

/** Whether one legend would be true of every picture. In views of different scenes, a tint has several meanings. */
function canShareLegend(pictures: readonly Picture[]): boolean {
  const entries = pictures.flatMap((picture) => picture.legend ?? []);
  const labelOf = new Map(entries.map(({ color, label }) => [color, label]));
  const hasUnnamedColors = pictures.some((picture) => picture.legend?.length === 0);
  return !hasUnnamedColors && entries.every(({ color, label }) => labelOf.get(color) === label);
}

/** The legends of some pictures, with each entry once. */
function drawLegend(pictures: readonly Picture[], width: number): Drawing {
  const entries = pictures.flatMap((picture) => picture.legend ?? []);
  const distinct = new Map(entries.map((entry) => [`${entry.color} ${entry.label}`, entry]));
  return colorLegend([...distinct.values()], width);
}

/** Chooses the colour scales at once, so that a mistake is reported where it was made; draws later. */
export function layOut(panels: readonly Panel[][], options: LayoutOptions): (room?: Size) => Drawing {
  const fields = panels.flatMap((line, row) =>
    line.filter(isPicture).flatMap(({ field }) => (field ? [{ field, row }] : [])),
  );
  const scales = shareScales(fields, options, options.share === "row");
  const hasColumns = panels.some((line) => line.length > 1);
  const spans = panels.map((line) => hasColumns && line.length === 1 && line[0] instanceof Figure);

  return (room) => {
    const cells = drawCells(panels, scales, options.panelWidth);
    const body = arrange(cells, spans, options.columnLabels ?? []);
    const labelled = row([drawRowLabels(options.rowLabels ?? [], body.bands), body], 5);
    const withBars = row([labelled, drawBars(scales, body.bands)], 12);
    const pictures = panels.flat().filter(isPicture);
    const keys = drawLegend(canShareLegend(pictures) ? pictures : [], withBars.width);
    return captioned(column([withBars, keys], 8), options, room !== undefined);
  };
}

/** A figure of one picture, which a grid can take in and put on a shared scale. */
export function pictureFigure(picture: Picture, options: Omit<LayoutOptions, "title"> = {}): Figure {
  const subject = picture.field?.label ?? "Shaded view";
  const description = `${picture.title ? `${picture.title}: ` : ""}${subject}, ${picture.width} x ${picture.height}`;
  const draw = layOut([[{ ...picture, title: undefined }]], { ...options, title: picture.title });
  return new Figure({ description, picture, draw });
}
