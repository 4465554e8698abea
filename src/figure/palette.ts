/**
 * Fits a picture's colours to a palette of 256, which makes its PNG less than half the size. The
 * quantisers in libraries are asynchronous, or take longer than all the rest of a figure.
 */

const PALETTE_SIZE = 256;
/** How far a channel may move, out of 255, on average. A picture that needs more keeps full colour. */
const MEAN_TOLERANCE = 2;

export interface Indexed {
  /** Red, green and blue for each entry. */
  readonly palette: number[][];
  /** An entry for each pixel. */
  readonly entries: Uint8Array;
}

/** The greatest difference in any channel. */
function distance(a: number, b: number): number {
  return Math.max(
    Math.abs((a & 255) - (b & 255)),
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)),
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255)),
  );
}

/** Calls `visit` for each run of equal colours. Most of a figure is long runs. */
function forEachRun(colors: Int32Array, visit: (color: number, start: number, end: number) => void): void {
  for (let start = 0, end = 0; start < colors.length; start = end) {
    const color = colors[start];
    while (end < colors.length && colors[end] === color) end++;
    visit(color, start, end);
  }
}

/**
 * Each new entry is the colour that the palette so far serves worst, by its error and the area that it covers.
 * So flat areas and colour bars keep their colours, and the soft edges of letters give way.
 */
function chooseEntries(colors: Int32Array, areas: Float64Array): { chosen: number[]; nearest: Uint8Array } {
  const weights = areas.map(Math.sqrt);
  const errors = new Int32Array(colors.length).fill(256);
  const nearest = new Uint8Array(colors.length);
  const chosen: number[] = [];
  for (let worst = 0; worst >= 0 && chosen.length < PALETTE_SIZE; ) {
    const entry = chosen.push(colors[worst]) - 1;
    let highest = 0;
    worst = -1;
    for (let at = 0; at < colors.length; at++) {
      const error = distance(colors[at], chosen[entry]);
      if (error < errors[at]) {
        errors[at] = error;
        nearest[at] = entry;
      }
      const harm = errors[at] * errors[at] * weights[at];
      if (harm > highest) {
        highest = harm;
        worst = at;
      }
    }
  }
  return { chosen, nearest };
}

/** Takes opaque packed colours. Gives null if 256 colours cannot stand for them. */
export function toIndexed(pixels: Int32Array): Indexed | null {
  const placeOf = new Map<number, number>();
  const areas: number[] = [];
  forEachRun(pixels, (color, start, end) => {
    let place = placeOf.get(color);
    if (place === undefined) placeOf.set(color, (place = areas.push(0) - 1));
    areas[place] += end - start;
  });

  const colors = Int32Array.from(placeOf.keys());
  const { chosen, nearest } = chooseEntries(colors, Float64Array.from(areas));
  const error = areas.reduce((sum, area, at) => sum + area * distance(colors[at], chosen[nearest[at]]), 0);
  if (error > MEAN_TOLERANCE * pixels.length) return null;

  const entries = new Uint8Array(pixels.length);
  forEachRun(pixels, (color, start, end) => {
    const entry = nearest[placeOf.get(color) ?? 0];
    for (let pixel = start; pixel < end; pixel++) entries[pixel] = entry;
  });
  return { palette: chosen.map((color) => [color & 255, (color >> 8) & 255, (color >> 16) & 255]), entries };
}
