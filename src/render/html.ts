import { oneLine } from "../text/escape.ts";
import { clip } from "../text/words.ts";
import { type Addresser, addressOf, type Traced } from "./behind.ts";
import type { Chart } from "./chart.ts";
import { drawCurve } from "./charts/curve.ts";
import { drawGrid } from "./charts/grid.ts";
import { drawBars, drawIntervals } from "./charts/rows.ts";
import type { Block, ColumnHead, QuoteColumn, TableCharts, TitledList } from "./doc.ts";
import { codePieces } from "./doc.ts";
import { type Html, html, line } from "./markup.ts";

function linked(text: string, traced: Traced, address?: Addresser): Html | string {
  const to = addressOf(traced, address);
  return to && text ? html`<a href="${to}">${line(text)}</a>` : line(text);
}

function renderTable({ head, rows, behind }: Extract<Block, { type: "table" }>, address?: Addresser): Html {
  const isFigures = head.map((_, i) => i > 0 && rows.every((row) => /^([-+<$\d].{0,24}|n\/a)$/.test(row[i] ?? "")));
  const align = (i: number): Html | false => isFigures[i] === true && html` class="number"`;
  function cell(text: string, row: number, i: number): Html {
    const content = linked(text, { behind: behind?.[row]?.[i] }, address);
    return i ? html`<td${align(i)}>${content}</td>` : html`<th scope="row">${content}</th>`;
  }
  // A table that is wider than a phone scrolls by itself, so the keyboard must be able to reach it.
  return html`<div class="table" role="group" tabindex="0" aria-label="Table: ${clip(oneLine(head.join(", ")), 120)}"><table>
<thead><tr>${head.map((text, i) => html`<th scope="col"${align(i)}>${line(text)}</th>`)}</tr></thead>
<tbody>${rows.map((texts, row) => html`<tr>${texts.map((text, i) => cell(text, row, i))}</tr>`)}</tbody></table></div>`;
}

const fold = (summary: string, parts: Html): Html =>
  html`<details><summary>${line(summary)}</summary>${parts}</details>`;

/** Nothing for a chart that has nothing to show. */
function drawChart(chart: Chart, address?: Addresser): Html | undefined {
  switch (chart.type) {
    case "intervals":
      return drawIntervals(chart, address);
    case "bars":
      return drawBars(chart, address);
    case "curve":
      return drawCurve(chart, address);
    case "grid":
      return drawGrid(chart);
  }
}

function renderCharted(table: Html, { charts = [], staysOpen }: TableCharts, address?: Addresser): Html {
  const drawn = charts.flatMap((chart) => drawChart(chart, address) ?? []);
  if (drawn.length === 0) return table;
  return staysOpen ? html`${drawn}\n${table}` : html`${drawn}${fold("The figures as a table", table)}`;
}

function inColumn(head: ColumnHead, content: Html | Html[], address?: Addresser): Html {
  const { title, note, side } = head;
  return html`<div class="${side ?? "plain"}"><p class="side">${linked(title, head, address)}${note && html` <span>${line(note)}</span>`}</p>${content}</div>`;
}

function renderQuotes(column: QuoteColumn, address?: Addresser): Html {
  const quoted = column.quotes.map(
    (quote) =>
      html`<blockquote><p>${line(quote.text)}</p><footer>${linked(quote.by, quote, address)}</footer></blockquote>`,
  );
  return inColumn(column, quoted, address);
}

function renderItem(item: TitledList["items"][number], address?: Addresser): Html {
  const { figure, share } = item;
  const text = linked(item.text, item, address);
  if (figure === undefined) return html`<li>${text}</li>`;
  const bar = html`<svg aria-hidden="true"><rect width="${Math.round(100 * (share ?? 0))}%" height="100%"/></svg>`;
  return html`<li class="counted"><span>${text}</span> <strong>${figure}</strong>${share !== undefined && bar}</li>`;
}

const renderList = (own: TitledList, address?: Addresser): Html =>
  inColumn(own, html`<ul>${own.items.map((item) => renderItem(item, address))}</ul>`, address);

/** A line must not break between the dashes of a flag. */
const keepFlagsWhole = (text: string): (Html | string)[] =>
  text.split(/(--[a-z-]+)/).map((part, i) => (i % 2 ? html`<span>${part}</span>` : part));

const withCode = (text: string): (Html | string)[] =>
  codePieces(text).map((piece, i) => (i % 2 ? html`<code>${piece}</code>` : piece));

export function renderBlock(block: Block, address?: Addresser): Html {
  switch (block.type) {
    case "heading":
      return html`<h${block.level}>${line(block.text)}</h${block.level}>`;
    case "paragraph":
      return html`<p>${line(block.text)}</p>`;
    case "notice":
      return html`<p class="notice" role="note">${line(block.text)}</p>`;
    case "list":
      return html`<ul>${block.items.map((item) => html`<li>${line(item)}</li>`)}</ul>`;
    case "table":
      return renderCharted(renderTable(block, address), block, address);
    case "verbatim":
      return html`<pre><code>${keepFlagsWhole(block.text)}</code></pre>`;
    case "prose":
      return html`<p>${block.label && html`<b>${block.label}:</b> `}${withCode(block.text)}</p>`;
    case "task":
      return html`<section class="task"><p class="title"><b class="${block.isDone ? "done" : "open"}">${block.label}</b> ${withCode(block.title)}</p>
<p><code>${line(block.place)}</code></p>${renderBlocks(block.blocks, address)}</section>`;
    case "details":
      return fold(block.summary, renderBlocks(block.blocks, address));
    case "columns":
      return html`<div class="sides">${block.columns.map((column) => renderQuotes(column, address))}</div>`;
    case "lists":
      return html`<div class="sides">${block.lists.map((own) => renderList(own, address))}</div>`;
    case "picture":
      return html`<img src="data:${block.picture.mediaType};base64,${block.picture.data}" alt="${line(block.description)}">`;
  }
}

export const renderBlocks = (blocks: Block[], address?: Addresser): Html =>
  html`${blocks.map((block) => renderBlock(block, address))}`;
