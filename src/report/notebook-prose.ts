/** Turns a notebook's Markdown, HTML and code into markup that cannot run or load anything. */
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { unescape as decodePath } from "node:querystring";
import hljs from "highlight.js/lib/common";
import { Marked } from "marked";
import markedKatex from "marked-katex-extension";
import { lookup } from "mrmime";
import sanitize from "sanitize-html";
import { joinLines, type NotebookCell } from "./notebook-format.js";
import { dataUrl, Html, html } from "./page.js";

/** Where a cell's pictures are: beside the notebook, or attached to the cell. */
export interface Pictures {
  folder: string;
  attachments?: NotebookCell["attachments"];
}

const mathTags =
  "math semantics annotation mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover mtable mtr mtd mstyle mpadded mphantom menclose";
const layoutAttributes =
  "class style title align colspan rowspan start width height display displaystyle scriptlevel mathvariant stretchy fence separator accent linethickness columnalign lspace rspace";

export function highlight(code: string, language: string): Html {
  const markup = hljs.getLanguage(language) ? new Html(hljs.highlight(code, { language }).value) : code;
  return html`<pre class="code"><code>${markup}</code></pre>`;
}

/** The first picture in a bundle of representations by media type. Jupyter stores all but SVG as base64. */
export function pictureIn(bundle: Record<string, unknown>): { type: string; url: string } | undefined {
  const type = ["image/png", "image/jpeg", "image/gif", "image/svg+xml"].find((each) => each in bundle);
  if (!type) return undefined;
  const bytes = Buffer.from(joinLines(bundle[type]), type === "image/svg+xml" ? "utf8" : "base64");
  return { type, url: dataUrl(type, bytes) };
}

function embed(address: string, { folder, attachments }: Pictures): string | undefined {
  if (address.startsWith("data:image/")) return address;
  const name = decodePath(address);
  if (name.startsWith("attachment:"))
    return pictureIn(attachments?.[name.replace("attachment:", "")] ?? {})?.url;
  const path = resolve(folder, name);
  const type = lookup(path);
  return type?.startsWith("image/") && existsSync(path) ? dataUrl(type, readFileSync(path)) : undefined;
}

/** Keeps formatting and embeds pictures. Any other tag is shown as the text that it is. */
export function cleanHtml(markup: string, pictures: Pictures): Html {
  const img = (tagName: string, attribs: sanitize.Attributes): sanitize.Tag => {
    const { src: address = "", alt } = attribs;
    const src = embed(address, pictures);
    if (src) return { tagName, attribs: { ...attribs, src } };
    return { tagName: "a", attribs: { href: address }, text: alt || address };
  };
  return new Html(
    sanitize(markup, {
      allowedTags: [
        ...sanitize.defaults.allowedTags,
        "img",
        "del",
        "details",
        "summary",
        ...mathTags.split(" "),
      ],
      allowedAttributes: { "*": layoutAttributes.split(" "), a: ["href"], img: ["src", "alt"] },
      allowedSchemesByTag: { img: ["data"] },
      disallowedTagsMode: "escape",
      transformTags: { img },
    }),
  );
}

const markdown = new Marked(markedKatex({ output: "mathml", throwOnError: false }), {
  renderer: { code: ({ text, lang = "" }) => highlight(text, lang).markup },
});

export function renderMarkdown(source: string, pictures: Pictures): Html {
  return cleanHtml(markdown.parse(source, { async: false }), pictures);
}

/** The text of the first heading. */
export function titleOf(source: string): string | undefined {
  return markdown.lexer(source).flatMap((token) => (token.type === "heading" ? [token.text] : []))[0];
}
