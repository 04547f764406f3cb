import { inert, oneLine } from "../text/escape.ts";
import { clip } from "../text/words.ts";
import type { Block } from "./doc.ts";

/** Markup that is safe to put in a page. A plain string never is. */
export interface Html {
  type: "html";
  markup: string;
}

/** A piece of a report: a block as every medium has it, or something that only a page can show. */
export type Part = Block | Html;

type Content = string | number | Html | undefined | false | readonly Content[];

const TEXT_MAX = 4000;

export const trusted = (markup: string): Html => ({ type: "html", markup });

function markupOf(content: Content): string {
  if (content === undefined || content === false) return "";
  if (typeof content === "object") return "markup" in content ? content.markup : content.map(markupOf).join("");
  return inert(String(content)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** A template whose every value is escaped, unless it is `Html` already. */
export const html = (literals: TemplateStringsArray, ...values: Content[]): Html =>
  trusted(literals.map((literal, i) => literal + markupOf(values[i])).join(""));

export const line = (text: string): string => oneLine(clip(text, TEXT_MAX));

function renderTable(head: string[], rows: string[][]): Html {
  const isFigures = head.map((_, i) => i > 0 && rows.every((row) => /^([-+<$\d].{0,24}|n\/a)$/.test(row[i] ?? "")));
  const kind = (i: number): Content => isFigures[i] && html` class="number"`;
  const cell = (text: string, i: number): Html =>
    i ? html`<td${kind(i)}>${line(text)}</td>` : html`<th scope="row">${line(text)}</th>`;
  // A table that is wider than a phone scrolls by itself, so the keyboard must be able to reach it.
  return html`<div class="table" role="group" tabindex="0" aria-label="Table: ${clip(oneLine(head.join(", ")), 120)}"><table>
<thead><tr>${head.map((text, i) => html`<th scope="col"${kind(i)}>${line(text)}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map(cell)}</tr>`)}</tbody></table></div>`;
}

export function renderPart(part: Part): Html {
  switch (part.type) {
    case "html":
      return part;
    case "heading":
      return html`<h${part.level}>${line(part.text)}</h${part.level}>`;
    case "paragraph":
      return html`<p>${line(part.text)}</p>`;
    case "notice":
      return html`<p class="notice" role="note">${line(part.text)}</p>`;
    case "list":
      return html`<ul>${part.items.map((item) => html`<li>${line(item)}</li>`)}</ul>`;
    case "table":
      return renderTable(part.head, part.rows);
    case "verbatim":
      // A line must not break between the dashes of a flag.
      return html`<pre><code>${part.text.split(/(--[a-z-]+)/).map((text, i) => (i % 2 ? html`<span>${text}</span>` : text))}</code></pre>`;
  }
}

export const folded = (summary: string, parts: Part[]): Html =>
  html`<details><summary>${line(summary)}</summary>${parts.map(renderPart)}</details>`;

/** Draws a section's first table as charts, and folds the table away beneath them. Without a chart, nothing changes. */
export function charted(blocks: Part[], ...charts: (Html | undefined)[]): Part[] {
  const at = blocks.findIndex(({ type }) => type === "table");
  const table = blocks[at];
  if (!table || !charts.some(Boolean)) return blocks;
  return blocks.with(at, html`${charts}${folded("The figures as a table", [table])}`);
}
