import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { inspect } from "node:util";
import { range } from "d3-array";
import fc from "fast-check";
import { parseHTML } from "linkedom";
import { afterEach, describe, expect, test, vi } from "vitest";
import { grid, heatmap, Plot, plot, table } from "../../src/figure/index.js";
import { encodePng } from "../../src/figure/png.js";
import { root, startNode, temporaryFolders } from "../notebook/helpers.js";
import { frameWith, paintedFrames, readPng, svgOf, textsOf } from "./support.js";

const require = createRequire(import.meta.url);
const newFolder = temporaryFolders();
const frame = frameWith(2, [20, 40, 60, 80]);

describe("PNG", () => {
  const pixelsOf = (width, colors) => {
    const rgba = new Uint8Array(Int32Array.from(colors, (color) => color | (255 << 24)).buffer);
    return { width, height: colors.length / width, rgba };
  };
  const decoded = (pixels) => {
    const png = readPng(encodePng(pixels));
    const colors = range(png.width * png.height).map((pixel) => png.at(pixel % png.width, pixel / png.width));
    return { ...png, colors: colors.map(([red, green, blue]) => red | (green << 8) | (blue << 16)) };
  };

  test("up to 256 colours come back exactly, from a palette, with rows that repeat", () => {
    const row = fc.array(fc.nat(0xffffff), { minLength: 16, maxLength: 16 });
    const rows = fc.array(fc.tuple(row, fc.integer({ min: 1, max: 3 })), { minLength: 1, maxLength: 16 });
    const check = (given) => {
      const colors = given.flatMap(([colors, repeats]) => Array(repeats).fill(colors).flat());
      expect(decoded(pixelsOf(16, colors))).toMatchObject({ colors, hasPalette: true });
    };
    fc.assert(fc.property(rows, check), { seed: 1, numRuns: 30 });
  });

  test("a picture that no palette can stand for keeps full colour", () => {
    const colors = range(64 * 64).map((pixel) => Math.imul(pixel, 2654435761) >>> 8);
    expect(decoded(pixelsOf(64, colors))).toMatchObject({ colors, hasPalette: false });
  });

  test("the palette moves no colour of a heatmap by more than 2 in 255", () => {
    const figure = heatmap(frameWith(20, range(1, 161)), { title: "Every colour", panelWidth: 200 });
    expect(readPng(figure.png()).hasPalette).toBe(true);
    const [fitted, exact] = [true, false].map((palette) =>
      Buffer.from(paintedFrames(figure, { palette })[0].join("").replaceAll("#", ""), "hex"),
    );
    expect(Math.max(...fitted.map((value, at) => Math.abs(value - exact[at])))).toBeLessThanOrEqual(2);
  });

  test("a figure too large for a canvas is refused", () => {
    expect(() => heatmap(frame, { panelWidth: 4096 }).png({ pixelRatio: 16 })).toThrow(/save it as SVG/);
  });
});

describe("saving", () => {
  test("the extension chooses the format, and folders are made", () => {
    const folder = join(newFolder(), "new é");
    const figure = heatmap(frame);
    figure.save(join(folder, "a.PNG"));
    figure.save(join(folder, "a.svg"));
    expect(() => figure.save(join(folder, "a.jpg"))).toThrow(/\.png or \.svg/);
    expect(readdirSync(folder).sort()).toEqual(["a.PNG", "a.svg"]);
    expect(readFileSync(join(folder, "a.PNG")).equals(figure.png())).toBe(true);
    expect(readFileSync(join(folder, "a.svg"), "utf8")).toBe(figure.svg());
  });

  test("a printed figure is one line", () => {
    expect(inspect(heatmap(frame))).toMatch(/^Figure: Tests per ray, 2 x 2\..*$/);
  });
});

describe.each(["<script>alert(1)</script>", '"><img src=x onerror=alert(1)>', "a&amp;b]]>$&", "=1+1"])(
  "the name %s",
  (name) => {
    const rows = [
      { object: name, [name]: 1 },
      { object: "plain", [name]: 2 },
    ];

    test("stays text in SVG", () => {
      const marks = [
        Plot.barY(rows, { x: "object", y: name, fill: "object", title: "object", ariaLabel: "object" }),
      ];
      const panels = [heatmap(frame, { title: name }), plot({ title: name, marks })];
      const figure = grid([panels], { title: name, caption: name });
      expect(textsOf(figure).filter((text) => text === name).length).toBeGreaterThanOrEqual(7);
      expect(svgOf(figure).querySelectorAll("script, img, [onerror]")).toHaveLength(0);
      // resvg's parser is strict about XML.
      expect(
        () => new (require("@resvg/resvg-js").Resvg)(figure.svg(), { font: { loadSystemFonts: false } }),
      ).not.toThrow();
    });

    test("stays text in HTML", () => {
      const { document } = parseHTML(table(rows, { title: name }).html());
      const texts = [...document.querySelectorAll("strong, th, td")].map((element) => element.textContent);
      expect(texts).toEqual([name, "object", name, name, "1", "plain", "2"]);
      expect(document.querySelectorAll("script, img")).toHaveLength(0);
    });
  },
);

test("control characters reach neither XML nor a terminal", () => {
  const name = "a\u0000b\u001b[31mc";
  const figure = plot({ title: name, marks: [Plot.barY([{ name, size: 1 }], { x: "name", y: "size" })] });
  for (const text of [figure.svg(), table([{ name }]).text()]) expect(text).toContain("a\uFFFDb\uFFFD[31mc");
  expect(readPng(figure.png()).width).toBeGreaterThan(0);
});

describe("canvas libraries", () => {
  afterEach(() => vi.doUnmock("../../src/runtime/package.js"));

  function canLoad(name) {
    try {
      return !!require(name);
    } catch {
      return false;
    }
  }

  /** The figure module, on a machine that lacks one of the libraries. */
  async function importWithout(missing) {
    const requireModule = (name) => {
      if (name === missing) throw new Error(`Cannot find module '${name}'`);
      return require(name);
    };
    vi.resetModules();
    vi.doMock("../../src/runtime/package.js", async (original) => ({
      ...(await original()),
      requireModule: Object.assign(requireModule, { resolve: require.resolve }),
    }));
    return import("../../src/figure/index.js");
  }

  test.for([
    ["@napi-rs/canvas", "canvas"],
    ["canvas", "@napi-rs/canvas"],
  ])("%s alone paints frames, ramps and text", async ([name, missing], { skip }) => {
    skip(name === "canvas" && !canLoad(name), "canvas is optional, and is not installed");
    const figures = await importWithout(missing);
    const title = "MMMMMMMMMMMMMMMMMMMM";
    const figure = figures.heatmap(frame, { title });
    expect(paintedFrames(figure)).toEqual([["#57106e", "#bc3754", "#f98e09", "#fcffa4"]]);

    // In the font's own tables, a bold M is 1834/2048 of an em wide, and its ink stops about 0.08 em short.
    const png = readPng(figure.png({ pixelRatio: 2 }));
    const ratio = png.width / figure.width;
    const inked = range(png.width).filter((x) => png.at(x, 24 * ratio)[0] < 128);
    expect(Math.abs(inked.at(-1) / ratio - (12 + 15 * (20 * (1834 / 2048) - 0.08)))).toBeLessThan(1.5);

    // A regular M is 1590/2048. Each weight must be measured as itself, whichever came before.
    const { textWidth } = await import("../../src/figure/drawing.js");
    const widths = [false, true, false].map((bold) => textWidth("M", { size: 204.8, bold }));
    expect(widths).toEqual([159, 183.4, 159].map((width) => expect.closeTo(width, -0.7)));

    const ramp = figures.plot({ marks: [figures.Plot.dot([1, 2], { x: (at) => at, fill: (at) => at })] });
    const [, base64] = /data:image\/png;base64,([^"]+)/.exec(ramp.svg());
    expect(readPng(Buffer.from(base64, "base64")).at(0, 0)).toEqual([68, 1, 84]);
  });
});

test("a heatmap loads neither Plot, Arrow, linkedom nor resvg", async () => {
  const script = `
    const { heatmap } = require("raycost");
    heatmap({ width: 1, height: 1, tests: Uint32Array.of(1) }).png();
    console.log(Object.keys(require.cache).join("\\n"));`;
  const { stdout } = await startNode(["-e", script], root).finished;
  expect(stdout).toContain("canvas");
  expect(stdout).not.toMatch(/observablehq|apache-arrow|linkedom|resvg/);
});
