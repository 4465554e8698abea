/** From a scene to a page that says why its rays cost what they do. */
import { inspect } from "node:util";
import type { Table } from "apache-arrow";
import { blame } from "../../explain/blame.js";
import { arrowTable, columnsOf } from "../../explain/columns.js";
import { type Diagnosis, diagnose, type ExplainOptions } from "../../explain/diagnose.js";
import type { MimeBundle } from "../../figure/figure.js";
import { saveByExtension } from "../../figure/save.js";
import { interruptible } from "../../runtime/interrupt.js";
import type { Scene } from "../../scene/scene.js";
import { html, htmlPage } from "../page.js";
import { hoverFigure, hoverScript, hoverStyle, hoverTip } from "./hover.js";
import {
  blameSection,
  costSection,
  describeSetup,
  healthSection,
  markup,
  objectTable,
  RECIPES,
  raySection,
  recipeLines,
  recipeList,
  trialFigure,
  trialSection,
  trialsOf,
  trialTable,
} from "./sections.js";
import { summarise } from "./summary.js";

/** A diagnosis of one view of a scene. In a cell, `show` gives its gist, and `save` writes the whole page. */
export interface Report {
  /** The findings, in a few sentences. */
  readonly summary: readonly string[];
  /** As `blame(frame, { by: "object" })`. */
  readonly objects: Table;
  /** The scene as given, then each change: `change`, `recipe`, `testsPerRay`, `traceMs`, `buildMs`, `nodes` and `bytes`. */
  readonly changes: Table;
  /** One page, which needs no server and no network. */
  html(): string;
  /** Writes the page to an `.html` file. */
  save(path: string): void;
  bundle(): MimeBundle;
  toString(): string;
}

const style = `${hoverStyle}
.quiet { color: var(--quiet); font-size: 0.875rem; }
.summary { background: var(--panel); border-radius: 6px; padding: 0.8rem 1rem 0.8rem 2rem; }
h1, li, td { overflow-wrap: anywhere; }
`;

async function present(diagnosis: Diagnosis): Promise<Report> {
  const { frame } = diagnosis.given;
  const { name, credit } = frame.tree.scene;
  const summary = summarise(diagnosis);
  const findings = html`<ul class="summary">${summary.map((line) => html`<li>${line}</li>`)}</ul>`;
  const trials = trialsOf(diagnosis);
  const figure = trialFigure(diagnosis);

  const title = `What rays cost in ${name}`;
  const body = html`<h1>${title}</h1>
<p class="quiet">${describeSetup(diagnosis)}</p>
${findings}
${await costSection(diagnosis)}
${await blameSection(diagnosis)}
${trialSection(diagnosis, figure)}
${await raySection(diagnosis)}
${healthSection(diagnosis)}
${credit ? html`<p class="quiet">Scene: ${credit}</p>` : ""}
${hoverTip(trials)}`;
  const page = htmlPage({ title, body, style, script: hoverScript });

  const tables = [objectTable(diagnosis), trialTable(diagnosis)];
  const text = [summary.join("\n"), ...tables, [RECIPES, ...recipeLines(diagnosis)].join("\n  ")].join(
    "\n\n",
  );
  // A notebook runs no script of ours. The classes keep MathJax away from the objects' names.
  const gist = html`<div class="tex2jax_ignore mathjax_ignore">${findings}${tables.map(markup)}${recipeList(diagnosis)}${hoverFigure(figure, [])}</div>`;
  const number = "number";
  const report: Report = {
    summary,
    objects: await blame(frame, { by: "object" }),
    changes: await arrowTable(
      columnsOf(trials, {
        change: "text",
        recipe: "text",
        testsPerRay: number,
        traceMs: number,
        buildMs: number,
        nodes: number,
        bytes: number,
      }),
    ),
    html: () => page,
    save: (path) => saveByExtension(path, { ".html": () => page }),
    bundle: () => ({ "text/html": gist.markup, "text/plain": text }),
    toString: () => text,
  };
  return Object.defineProperty(report, inspect.custom, { value: report.toString });
}

/** Finds what makes a view of a scene slow, and measures what other trees or changes to the scene would do. */
export async function explain(scene: Scene, options: ExplainOptions = {}): Promise<Report> {
  const diagnosis = await diagnose(scene, options);
  return interruptible(() => present(diagnosis), options.signal).finally(() =>
    diagnosis.given.frame.tree.dispose(),
  );
}
