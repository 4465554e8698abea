import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { notebookPage } from "../../src/report/notebook.js";
import { html, htmlPage } from "../../src/report/page.js";
import { code, markdown, notebookOf, temporaryFolders } from "../notebook/helpers.js";

const folder = temporaryFolders()();
const hostile = "<script>alert(1)</script>";

function pageOf(...cells) {
  return parseHTML(notebookPage(notebookOf(cells), join(folder, "study.ipynb"))).document;
}

function showing(...outputs) {
  return { ...code("0"), outputs };
}

function display(data, metadata = {}) {
  return { output_type: "display_data", data, metadata };
}

test("has prose, formulas, highlighted code and figures", () => {
  const page = pageOf(
    markdown(["# Costs & gains\n", "The **ratio** is $C_t / C_i$ here."]),
    code("const a = 1 < 2;"),
    showing(display({ "image/png": "AAAA\n", "text/plain": "A heatmap" }, { "image/png": { width: 320 } })),
  );
  expect(page.querySelector("h1").textContent).toBe("Costs & gains");
  expect(page.querySelector("strong").textContent).toBe("ratio");
  expect(page.querySelectorAll("math msub")).toHaveLength(2);
  expect(page.querySelector("code").textContent).toBe("const a = 1 < 2;");
  expect(page.querySelector("code .hljs-keyword").textContent).toBe("const");
  const attributes = ["src", "width", "alt"].map((name) => page.querySelector("img").getAttribute(name));
  expect(attributes).toEqual(["data:image/png;base64,AAAA", "320", "A heatmap"]);
});

test.each([
  ["prose", markdown(`An object named ${hostile}`)],
  ["a heading", markdown(`# ${hostile}`)],
  ["fenced code", markdown(`\`\`\`nonsense\n${hostile}\n\`\`\``)],
  ["code", code(hostile)],
  ["a raw cell", { cell_type: "raw", source: hostile, metadata: {} }],
  ["printed text", showing({ output_type: "stream", name: "stdout", text: `\x1b[31m${hostile}` })],
  ["an error", showing({ output_type: "error", ename: "E", evalue: "", traceback: [hostile] })],
  ["an HTML output", showing(display({ "text/html": hostile }))],
])("a script in %s stays text", (_, cell) => {
  const page = pageOf(cell);
  expect(page.querySelector("script")).toBeNull();
  expect(page.querySelector("main").textContent).toContain(hostile);
  expect(page.querySelector("main").textContent).not.toContain("\x1b");
});

test("links and attributes cannot run code", () => {
  const page = pageOf(
    markdown('[a](javascript:alert(1)) <b onclick="alert(1)">b</b> ![c](javascript:alert(1))'),
  );
  expect(page.querySelector("main").innerHTML).not.toContain("alert");
});

test("pictures are embedded, or else become links", () => {
  writeFileSync(join(folder, "my plot.png"), "png");
  writeFileSync(join(folder, "notes.txt"), "private");
  const source =
    "![](<my plot.png>) ![](attachment:a.png) ![far](https://example.invalid/b.png) ![](notes.txt)";
  const page = pageOf({ ...markdown(source), attachments: { "a.png": { "image/png": "AAAA" } } });
  expect([...page.querySelectorAll("img")].map((image) => image.getAttribute("src"))).toEqual([
    `data:image/png;base64,${btoa("png")}`,
    "data:image/png;base64,AAAA",
  ]);
  expect([...page.querySelectorAll("a")].map((link) => link.textContent)).toEqual(["far", "notes.txt"]);
  expect(page.querySelector("[http-equiv]").getAttribute("content")).toContain("default-src 'none'");
});

test("any text comes back unchanged from an element and from an attribute", () => {
  const text = fc.array(fc.constantFrom(..."<>&\"'/=;# a", "&amp;", "</p>")).map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, (given) => {
      const body = html`<p title="${given}">${[given]}</p>`;
      const paragraph = parseHTML(htmlPage({ title: "t", body })).document.querySelector("p");
      expect([paragraph.textContent, paragraph.getAttribute("title")]).toEqual([given, given]);
    }),
    { seed: 1 },
  );
});
