/** Puts every pixel's counters and object in a page, to show under the pointer. */
import { deflateSync } from "node:zlib";
import { numberOf } from "../../explain/columns.js";
import type { Trial } from "../../explain/diagnose.js";
import type { Figure } from "../../figure/figure.js";
import { counterNames } from "../../trace/counters.js";
import { dataUrl, type Html, html } from "../page.js";
import { type HoverData, startHover } from "./hover-script.js";

export const hoverScript = `(${startHover})();`;

export const hoverStyle = `
.figure { position: relative; width: fit-content; margin: 1rem 0; }
.figure img { display: block; border-radius: 4px; }
.figure [data-frame] { position: absolute; cursor: crosshair; }
#tip { position: fixed; pointer-events: none; width: max-content; max-width: 26rem; padding: 0.3rem 0;
  background: var(--page); border: 1px solid var(--rule); border-radius: 6px; box-shadow: 0 2px 12px #0005; }
#tip td { border: 0; padding: 0 0.6rem; overflow-wrap: anywhere; }
#tip td + td { text-align: right; }
#tip tr:first-child { font-weight: bold; }
`;

/** High bytes are nearly all alike, so a column deflates far better with its bytes sorted by place. */
function pack(column: Int32Array | Uint32Array): string {
  const bytes = new Uint8Array(4 * column.length);
  for (let at = 0; at < 4; at++) {
    for (let pixel = 0; pixel < column.length; pixel++)
      bytes[at * column.length + pixel] = column[pixel] >> (8 * at);
  }
  return deflateSync(bytes, { level: 4 }).toString("base64");
}

/** The box that follows the pointer, with its data. The trials' frames have one size. */
export function hoverTip(trials: readonly Trial[]): Html {
  const packed = new Map<string, number>();
  const store = (column: Int32Array | Uint32Array): number => numberOf(packed, pack(column));
  const objects = new Map<string, number>();
  const frames = trials.map(({ change, frame }) => {
    const objectOf = (hit: number): number =>
      hit < 0 ? -1 : numberOf(objects, frame.tree.scene.objectOf(hit));
    // Which ray pays for building a lazy node depends on the threads.
    const counted = counterNames.filter(
      (name) => name !== "expansions" && (name !== "planeTests" || frame.tree.family === "kd"),
    );
    return {
      name: change,
      object: store(frame.triangle.map(objectOf)),
      triangle: store(frame.triangle),
      counters: Object.fromEntries(counted.map((name) => [name, store(frame[name])])),
    };
  });
  const { width, height } = trials[0].frame;
  const data: HoverData = { width, height, objects: [...objects.keys()], frames, packed: [...packed.keys()] };
  return html`<div id="tip" role="tooltip" hidden data-frames="${JSON.stringify(data)}"></div>`;
}

/** A figure in a page. `frames` says which trial each of its pictures shows, in order. */
export function hoverFigure(figure: Figure, frames: readonly number[]): Html {
  const { width, height, shapes } = figure.drawing;
  const pictures = shapes.filter((shape) => shape.kind === "image").filter((shape) => shape.isFrame);
  const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(4)}%`;
  const panels = frames.map((frame, index) => {
    const picture = pictures[index];
    const place = `left:${percent(picture.x, width)};top:${percent(picture.y, height)}`;
    const size = `width:${percent(picture.width, width)};height:${percent(picture.height, height)}`;
    return html`<div data-frame="${frame}" style="${place};${size}"></div>`;
  });
  const source = dataUrl("image/png", figure.png());
  return html`<div class="figure"><img src="${source}" width="${width}" alt="${figure.content.description}">${panels}</div>`;
}
