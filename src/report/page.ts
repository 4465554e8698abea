/** The shell of a self-contained HTML page, and markup in which text stays text. */
import { createHash } from "node:crypto";
import { escape as escapeText } from "html-escaper";

/** Markup that is safe to put in a page. Make it with `html`, or directly from markup that is known to be safe. */
export class Html {
  constructor(readonly markup: string) {}
}

type Part = Html | string | number | readonly Part[];

function markupOf(part: Part): string {
  if (part instanceof Html) return part.markup;
  return typeof part === "object" ? part.map(markupOf).join("\n") : escapeText(String(part));
}

/** A template tag that escapes every value but those that are `Html` already. Quote all attributes. */
export function html(strings: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(String.raw({ raw: strings }, ...parts.map(markupOf)));
}

export function dataUrl(mediaType: string, bytes: Uint8Array): string {
  return `data:${mediaType};base64,${Buffer.from(bytes).toString("base64")}`;
}

const baseStyle = `
:root { color-scheme: light dark; --page: #fff; --text: #1d2127; --quiet: #5b6470; --panel: #f4f5f7;
  --rule: #d9dde3; --link: #0b5cbd; --alarm: #fdecec; }
@media (prefers-color-scheme: dark) {
  :root { --page: #15171b; --text: #e2e5ea; --quiet: #9aa3af; --panel: #20242a; --rule: #383e47;
    --link: #7ab7ff; --alarm: #3b1f22; }
}
body { margin: 0; background: var(--page); color: var(--text); font: 16px/1.55 system-ui, sans-serif; }
main { max-width: 62rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; }
h1, h2, h3 { line-height: 1.25; margin: 1.6em 0 0.5em; }
a { color: var(--link); }
img { max-width: 100%; height: auto; }
code, pre { font-family: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: 0.85rem; }
pre { margin: 0.75rem 0; overflow-x: auto; line-height: 1.45; }
blockquote { margin-left: 0; padding-left: 1rem; border-left: 3px solid var(--rule); color: var(--quiet); }
table { border-collapse: collapse; font-size: 0.875rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0.7rem; border-bottom: 1px solid var(--rule); }
`;

export interface Page {
  title: string;
  body: Html;
  /** CSS of our own, after the base style. */
  style?: string;
  /** JavaScript of our own, which is all that the page may run. Pass it data in attributes. */
  script?: string;
}

/** A page that follows the reader's light or dark theme. The browser is told to load nothing for it. */
export function htmlPage({ title, body, style = "", script }: Page): string {
  const policy = ["default-src 'none'", "img-src data:", "style-src 'unsafe-inline'", "base-uri 'none'"];
  if (script) policy.push(`script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Html(baseStyle + style)}</style>
</head>
<body>
<main>
${body}
</main>${script ? html`<script>${new Html(script)}</script>` : ""}
</body>
</html>
`.markup;
}
