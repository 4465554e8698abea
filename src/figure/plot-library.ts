/** Observable Plot, and the page that it draws on. Both load on first use. */
import type * as PlotModule from "@observablehq/plot";
import type * as Linkedom from "linkedom";
import { requireModule } from "../runtime/package.js";
import { createContext } from "./canvas.js";

let loaded: typeof PlotModule | undefined;

function loadPlot(): typeof PlotModule {
  loaded ??= requireModule("@observablehq/plot") as typeof PlotModule;
  return loaded;
}

/** Observable Plot's marks and transforms, for `plot`. They are those of `import "@observablehq/plot"`. */
export const Plot: typeof PlotModule = new Proxy({} as typeof PlotModule, {
  get: (_, name) => Reflect.get(loadPlot(), name),
  has: (_, name) => Reflect.has(loadPlot(), name),
  ownKeys: () => Object.keys(loadPlot()),
  getOwnPropertyDescriptor: (_, name) => {
    const descriptor = Reflect.getOwnPropertyDescriptor(loadPlot(), name);
    return descriptor && { ...descriptor, configurable: true };
  },
});

export function createDocument(): Document {
  const { DOMParser }: typeof Linkedom = requireModule("linkedom");
  // As XML, since linkedom leaves "<" and "&" as they are in the attributes of an HTML document.
  const document = new DOMParser().parseFromString("<svg></svg>", "image/svg+xml") as unknown as Document;
  // Plot paints colour ramps and rasters on a canvas, which linkedom only imitates.
  const createElement = document.createElement.bind(document);
  return Object.assign(document, {
    createElement: (name: string) => (name === "canvas" ? createContext(1, 1).canvas : createElement(name)),
  });
}
