import { createHash } from "node:crypto";
import { layoutProvenance, type Provenance, respondentName } from "../engine/provenance.ts";
import type { Study } from "../engine/study.ts";
import { count } from "../text/words.ts";
import { heading, list, paragraph, verbatim } from "./doc.ts";
import { type Html, html, line, type Part, renderPart, trusted } from "./html.ts";
import { STYLE } from "./style.ts";

/** What one kind of run has to say. */
export interface ReportContent {
  title: string;
  finding: string;
  /** What a reader of the finding must also know. */
  summary: Part[];
  sections: Part[];
  failures: Part[];
}

export interface Report extends ReportContent {
  label: string;
  study: Study;
  provenance: Provenance;
  /** False while answers are still owed. */
  isFinished: boolean;
}

/** The second line of defence, after escaping: nothing loads and nothing runs, but for this one style sheet. */
const policy = (): string =>
  `default-src 'none'; style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'; base-uri 'none'; form-action 'none'`;

function renderHeader({ study: { manifest }, label, title, finding, summary, provenance }: Report): Html {
  const [first, ...others] = provenance.answeredBy;
  const who = others.length ? count(others.length + 1, "model") : first && respondentName(first);
  const facts = [label, manifest.createdAt.slice(0, 10), ...(who ? [`answered by ${who}`] : [])];
  return html`<header><p class="facts">${line(facts.join(" · "))}</p><h1>${line(title)}</h1>
<p class="finding">${line(finding)}</p>${summary.map(renderPart)}</header>`;
}

function closingSections({ failures, provenance, isFinished }: Report): Part[] {
  const source = layoutProvenance(provenance).flatMap((block) => (block.type === "list" ? block.items : []));
  return [
    heading(2, isFinished ? "What failed" : "What failed or is still owed"),
    ...(failures.length ? failures : [paragraph(isFinished ? "Nothing: no answer is missing." : "No failure so far.")]),
    heading(2, "Models and cost"),
    list(source.filter((item) => !item.endsWith(provenance.reproduce))),
    heading(2, "Reproduce it"),
    paragraph("With the same files, this asks the same question again. A model's answers can differ each time."),
    verbatim(provenance.reproduce),
  ];
}

/** One file that needs nothing else. The same run gives the same bytes. */
export function renderPage(report: Report): string {
  const { definition, manifest } = report.study;
  const body = [...report.sections, ...closingSections(report)].map((part) => html`${renderPart(part)}\n`);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${line(report.title)}</title>
<style>${trusted(STYLE)}</style>
</head>
<body>
<aside class="disclosure" aria-label="Disclosure"><p>${definition.disclosure}</p></aside>
<main>
${renderHeader(report)}
${body}</main>
<footer>Made with Moot. Models gave the answers, and code did the counting. Run ${manifest.id}.</footer>
</body>
</html>
`.markup;
}
