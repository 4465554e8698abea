/** A notebook as one HTML file that works offline. */
import { parse } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { joinLines, type Notebook, type NotebookCell, type Output } from "./notebook-format.js";
import { cleanHtml, highlight, type Pictures, pictureIn, renderMarkdown, titleOf } from "./notebook-prose.js";
import { type Html, html, htmlPage } from "./page.js";

const style = `
:root { --keyword: #a3238e; --string: #1a7338; --number: #9a4d00; }
@media (prefers-color-scheme: dark) { :root { --keyword: #e79bdb; --string: #8fd6a2; --number: #f0b675; } }
.code, .alarm { padding: 0.75rem 1rem; border-radius: 6px; background: var(--panel); white-space: pre-wrap; }
.alarm { background: var(--alarm); }
.output { margin: 0.75rem 0; overflow-x: auto; }
.hljs-keyword, .hljs-literal { color: var(--keyword); }
.hljs-string, .hljs-regexp { color: var(--string); }
.hljs-number { color: var(--number); }
.hljs-subst { color: var(--text); }
.hljs-title, .hljs-built_in { color: var(--link); }
.hljs-comment { color: var(--quiet); font-style: italic; }
`;

function plainText(text: unknown, kind: "text" | "alarm" = "text"): Html {
  return html`<pre class="${kind}">${stripVTControlCharacters(joinLines(text))}</pre>`;
}

function renderOutput(output: Output, pictures: Pictures): Html {
  if (output.output_type === "error") return plainText(output.traceback.join("\n"), "alarm");
  if (output.output_type === "stream")
    return plainText(output.text, output.name === "stderr" ? "alarm" : "text");

  const { data, metadata } = output;
  const picture = pictureIn(data);
  if (picture) {
    const { width = "" } = (metadata[picture.type] ?? {}) as { width?: number };
    const alt = joinLines(data["text/plain"] ?? "Figure");
    return html`<img src="${picture.url}" width="${width}" alt="${alt}">`;
  }
  if ("text/html" in data) return cleanHtml(joinLines(data["text/html"]), pictures);
  const markdown = data["text/markdown"] ?? data["text/latex"];
  if (markdown) return renderMarkdown(joinLines(markdown), pictures);
  return plainText(data["text/plain"] ?? Object.keys(data).map((type) => `(${type} is not shown here)`));
}

function renderCell({ cell_type, source, outputs = [], attachments }: NotebookCell, folder: string): Html {
  const text = joinLines(source);
  if (text.trim() === "") return html``;
  if (cell_type === "raw") return plainText(text);
  if (cell_type === "markdown") return renderMarkdown(text, { folder, attachments });
  const shown = outputs.map((output) => html`<div class="output">${renderOutput(output, { folder })}</div>`);
  return html`${highlight(text, "typescript")}${shown}`;
}

/** `path` is where the notebook lies, to find the pictures that its prose refers to. */
export function notebookPage({ cells }: Notebook, path: string): string {
  const { dir, name } = parse(path);
  const prose = cells
    .filter(({ cell_type }) => cell_type === "markdown")
    .map(({ source }) => joinLines(source));
  const body = html`${cells.map((cell) => html`<section>${renderCell(cell, dir)}</section>`)}`;
  return htmlPage({ title: titleOf(prose.join("\n\n")) ?? name, body, style });
}
