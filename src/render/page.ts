import { createHash } from "node:crypto";
import type { Doc, ReportContent } from "./doc.ts";
import { renderBlock } from "./html.ts";
import { html, line, trusted } from "./markup.ts";
import { STYLE } from "./style.ts";

export interface Page extends Pick<ReportContent, "title" | "tested" | "finding" | "more" | "summary"> {
  disclosure: string;
  /** A few words each, above the title. */
  facts: string[];
  body: Doc;
  footer: string;
}

/** The second line of defence, after escaping: nothing loads and nothing runs, but for its own style and pictures. */
const policy = (): string =>
  `default-src 'none'; img-src data:; style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'; base-uri 'none'; form-action 'none'`;

/** One file that needs nothing else. The same page gives the same bytes. */
export function renderPage({
  title,
  tested,
  finding,
  more = [],
  summary,
  disclosure,
  facts,
  body,
  footer,
}: Page): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${line(title)}</title>
<style>${trusted(STYLE)}</style>
</head>
<body>
<aside class="disclosure" aria-label="Disclosure"><p>${disclosure}</p></aside>
<main class="report">
<header><p class="facts">${line(facts.join(" · "))}</p><h1>${line(title)}</h1>
${tested && html`<p class="tested">${line(tested)}</p>`}<p class="finding">${line(finding)}</p>
${more.length > 0 && html`<p class="more">${line(more.join(" "))}</p>`}${summary.map(renderBlock)}</header>
${body.map((block) => html`${renderBlock(block)}\n`)}</main>
<footer>${footer}</footer>
</body>
</html>
`.markup;
}
