/** A table of formatted cells, as HTML for a notebook and as plain text for a terminal. */
import { inspect } from "node:util";
import { escape as escapeHtml } from "html-escaper";
import type { MimeBundle } from "./figure.js";
import { saveByExtension } from "./save.js";

export interface TextColumn {
  readonly heading: string;
  readonly cells: readonly string[];
  readonly align: "left" | "right";
}

/** A formatted table. It sets no colours, so it takes those of the page's theme. */
export class TextTable {
  constructor(
    private readonly columns: readonly TextColumn[],
    private readonly notes: readonly string[],
    private readonly title?: string,
  ) {}

  html(): string {
    const cell = (tag: string, { align }: TextColumn, content: string): string =>
      `<${tag} style="text-align:${align}">${escapeHtml(content)}</${tag}>`;
    const head = this.columns.map((column) => cell("th", column, column.heading)).join("");
    const body = (this.columns[0]?.cells ?? []).map(
      (_, row) => `<tr>${this.columns.map((column) => cell("td", column, column.cells[row])).join("")}</tr>`,
    );
    return [
      // The classes keep MathJax from reading a name with dollar signs as a formula.
      '<div class="raycost-table tex2jax_ignore mathjax_ignore" style="overflow-x:auto">',
      ...(this.title ? [`<p><strong>${escapeHtml(this.title)}</strong></p>`] : []),
      `<table style="margin-left:0;table-layout:auto"><thead><tr>${head}</tr></thead><tbody>`,
      ...body,
      "</tbody></table>",
      ...this.notes.map((note) => `<p><small>${escapeHtml(note)}</small></p>`),
      "</div>",
    ].join("\n");
  }

  text(): string {
    const padded = this.columns.map(({ heading, cells, align }) => {
      const width = cells.reduce((widest, cell) => Math.max(widest, cell.length), heading.length);
      const lines = [heading, "─".repeat(width), ...cells];
      return lines.map((line) => (align === "right" ? line.padStart(width) : line.padEnd(width)));
    });
    const lines = (padded[0] ?? []).map((_, line) =>
      padded
        .map((column) => column[line])
        .join("  ")
        .trimEnd(),
    );
    return [...(this.title ? [this.title] : []), ...lines, ...this.notes].join("\n");
  }

  /** Writes an `.html` fragment or a `.txt` file. */
  save(path: string): void {
    saveByExtension(path, {
      ".html": () => `<meta charset="utf-8">\n${this.html()}\n`,
      ".txt": () => `${this.text()}\n`,
    });
  }

  bundle(): MimeBundle {
    return { "text/html": this.html(), "text/plain": this.text() };
  }

  toString(): string {
    return this.text();
  }
}

Object.defineProperty(TextTable.prototype, inspect.custom, { value: TextTable.prototype.toString });
