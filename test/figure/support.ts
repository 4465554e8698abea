import { convertIndexedToRgb, decode } from "fast-png";
import { DOMParser } from "linkedom";
import { counterNames } from "../../src/trace/counters.js";

/** A frame with the given `tests`, row by row. Other counters are 0 unless given. */
export function frameWith(width, tests, others = {}) {
  const zeros = Object.fromEntries(counterNames.map((name) => [name, new Uint32Array(tests.length)]));
  const size = { width, height: tests.length / width };
  return { ...zeros, ...size, kind: "primary", tests: Uint32Array.from(tests), ...others };
}

/** Reads a PNG with a decoder that is not ours. `at` gives red, green and blue. */
export function readPng(bytes) {
  const image = decode(bytes, { checkCrc: true });
  const data = image.palette ? convertIndexedToRgb(image) : image.data;
  const channels = data.length / (image.width * image.height);
  const at = (x, y) => {
    const start = channels * (Math.floor(y) * image.width + Math.floor(x));
    return [...data.subarray(start, start + 3)];
  };
  return { width: image.width, height: image.height, hasPalette: !!image.palette, at };
}

export function hex(channels) {
  return `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** For each frame in a figure, the colour that the PNG has at the middle of each of its pixels. */
export function paintedFrames(figure, options = {}) {
  const png = readPng(figure.png(options));
  const ratio = png.width / figure.width;
  const frames = figure.drawing.shapes.filter((shape) => shape.isFrame);
  return frames.map(({ x, y, width, pixels }) => {
    const step = width / pixels.width;
    return Array.from({ length: pixels.width * pixels.height }, (_, pixel) => {
      const [column, row] = [pixel % pixels.width, Math.floor(pixel / pixels.width)];
      return hex(png.at((x + (column + 0.5) * step) * ratio, (y + (row + 0.5) * step) * ratio));
    });
  });
}

export function svgOf(figure) {
  return new DOMParser().parseFromString(figure.svg(), "image/svg+xml");
}

/** Every piece of text in a figure's SVG, or in the elements that a selector picks. */
export function textsOf(figure, selector = "") {
  const texts = [...svgOf(figure).querySelectorAll(`${selector} text`)];
  return texts.map((text) => text.textContent.replaceAll("\u00a0", " "));
}

/** Where Plot put a text or a symbol. */
export function placeOf(element) {
  return /translate\((.+?),(.+?)\)/.exec(element.getAttribute("transform")).slice(1).map(Number);
}
