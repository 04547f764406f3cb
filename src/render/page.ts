import { createHash } from "node:crypto";
import type { Addresser } from "./behind.ts";
import { type Doc, paragraphsOf, type ReportContent } from "./doc.ts";
import { renderBlock, renderBlocks } from "./html.ts";
import { type Html, html, line, trusted } from "./markup.ts";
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

function renderContent({ title, tested, finding, more = [], summary, facts, body }: Page, address?: Addresser): Html {
  return html`<header><p class="facts">${line(facts.join(" · "))}</p><h1>${line(title)}</h1>
${tested && html`<p class="tested">${line(tested)}</p>`}<p class="finding">${line(finding)}</p>
${paragraphsOf(more).map((text) => html`<p class="more">${line(text)}</p>`)}${renderBlocks(summary, address)}</header>
${body.map((block) => html`${renderBlock(block, address)}\n`)}`;
}

/** A page's disclosure and content, to stand within another page. */
export const renderReport = (page: Page, address?: Addresser): Html =>
  html`<p class="notice" role="note">${page.disclosure}</p><div class="report">${renderContent(page, address)}</div>`;

/** One file that needs nothing else. The same page gives the same bytes. */
export function renderPage(page: Page): string {
  const { title, disclosure, footer } = page;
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
${renderContent(page)}</main>
<footer>${footer}</footer>
</body>
</html>
`.markup;
}
