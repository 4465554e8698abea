/** Writes a drawing as one self-contained SVG document. Text stays text; frames are embedded PNGs. */
import { escape as escapeXml } from "html-escaper";
import { type Drawing, type Shape, theme } from "./drawing.js";
import { encodePng } from "./png.js";
import { SVG_FONTS } from "./resvg.js";

function rounded(length: number): number {
  return Math.round(length * 100) / 100;
}

/** An XML element. Attributes that are undefined are left out; `content` is markup. */
export function element(
  name: string,
  attributes: Record<string, string | number | undefined>,
  content = "",
): string {
  const written = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${typeof value === "number" ? rounded(value) : escapeXml(value)}"`,
  );
  return `<${name}${written.join("")}>${content}</${name}>`;
}

/** The attributes that make an `<svg>` element a document, with our font and ink. */
export const documentAttributes: Record<string, string> = {
  xmlns: "http://www.w3.org/2000/svg",
  "xmlns:xlink": "http://www.w3.org/1999/xlink",
  "font-family": SVG_FONTS,
  color: theme.ink,
};

function writeShape(shape: Shape): string {
  const transform = `translate(${rounded(shape.x)} ${rounded(shape.y)})`;
  switch (shape.kind) {
    case "text": {
      const { size, color, bold } = shape.style;
      const font = { "font-size": size, "font-weight": bold ? "bold" : undefined, fill: color };
      const turned = shape.upward ? `${transform} rotate(-90)` : transform;
      return element("text", { transform: turned, ...font }, escapeXml(shape.text));
    }
    case "path":
      return element("path", {
        transform,
        d: shape.lines.map((line) => `M${line.map(rounded).join(" ")}`).join(""),
        fill: shape.fill ?? "none",
        stroke: shape.stroke,
        "stroke-width": shape.strokeWidth,
        "stroke-dasharray": shape.dash?.join(" "),
        opacity: shape.opacity,
      });
    case "image":
      return element("image", {
        transform,
        width: shape.width,
        height: shape.height,
        preserveAspectRatio: "none",
        "image-rendering": "optimizeSpeed",
        style: "image-rendering:pixelated",
        "xlink:href": `data:image/png;base64,${Buffer.from(encodePng(shape.pixels)).toString("base64")}`,
      });
    case "svg":
      return element("g", { transform }, shape.markup);
  }
}

export function toSvg({ width, height, shapes }: Drawing): string {
  const content = [element("rect", { width, height, fill: theme.paper }), ...shapes.map(writeShape)];
  const attributes = { ...documentAttributes, width, height, viewBox: `0 0 ${width} ${height}` };
  return `${element("svg", attributes, `\n${content.join("\n")}\n`)}\n`;
}
