import { oneLine } from "../text/escape.ts";
import { clip } from "../text/words.ts";
import type { Chart } from "./chart.ts";
import { drawCurve } from "./charts/curve.ts";
import { drawGrid } from "./charts/grid.ts";
import { drawBars, drawIntervals } from "./charts/rows.ts";
import type { Block, ColumnHead, QuoteColumn, TableCharts, TitledList } from "./doc.ts";
import { codePieces } from "./doc.ts";
import { type Html, html, line } from "./markup.ts";

function renderTable(head: string[], rows: string[][]): Html {
  const isFigures = head.map((_, i) => i > 0 && rows.every((row) => /^([-+<$\d].{0,24}|n\/a)$/.test(row[i] ?? "")));
  const align = (i: number): Html | false => isFigures[i] === true && html` class="number"`;
  const cell = (text: string, i: number): Html =>
    i ? html`<td${align(i)}>${line(text)}</td>` : html`<th scope="row">${line(text)}</th>`;
  // A table that is wider than a phone scrolls by itself, so the keyboard must be able to reach it.
  return html`<div class="table" role="group" tabindex="0" aria-label="Table: ${clip(oneLine(head.join(", ")), 120)}"><table>
<thead><tr>${head.map((text, i) => html`<th scope="col"${align(i)}>${line(text)}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map(cell)}</tr>`)}</tbody></table></div>`;
}

const fold = (summary: string, parts: Html[]): Html =>
  html`<details><summary>${line(summary)}</summary>${parts}</details>`;

/** Nothing for a chart that has nothing to show. */
function drawChart(chart: Chart): Html | undefined {
  switch (chart.type) {
    case "intervals":
      return drawIntervals(chart);
    case "bars":
      return drawBars(chart);
    case "curve":
      return drawCurve(chart);
    case "grid":
      return drawGrid(chart);
  }
}

function renderCharted(table: Html, { charts = [], staysOpen }: TableCharts): Html {
  const drawn = charts.flatMap((chart) => drawChart(chart) ?? []);
  if (drawn.length === 0) return table;
  return staysOpen ? html`${drawn}\n${table}` : html`${drawn}${fold("The figures as a table", [table])}`;
}

const inColumn = ({ title, note, side }: ColumnHead, content: Html | Html[]): Html =>
  html`<div class="${side ?? "plain"}"><p class="side">${line(title)}${note && html` <span>${line(note)}</span>`}</p>${content}</div>`;

function renderQuotes(column: QuoteColumn): Html {
  const quoted = column.quotes.map(
    ({ text, by }) => html`<blockquote><p>${line(text)}</p><footer>${line(by)}</footer></blockquote>`,
  );
  return inColumn(column, quoted);
}

function renderItem({ text, figure, share }: TitledList["items"][number]): Html {
  if (figure === undefined) return html`<li>${line(text)}</li>`;
  const bar = html`<svg aria-hidden="true"><rect width="${Math.round(100 * (share ?? 0))}%" height="100%"/></svg>`;
  return html`<li class="counted"><span>${line(text)}</span> <strong>${figure}</strong>${share !== undefined && bar}</li>`;
}

const renderList = (own: TitledList): Html => inColumn(own, html`<ul>${own.items.map(renderItem)}</ul>`);

/** A line must not break between the dashes of a flag. */
const keepFlagsWhole = (text: string): (Html | string)[] =>
  text.split(/(--[a-z-]+)/).map((part, i) => (i % 2 ? html`<span>${part}</span>` : part));

const withCode = (text: string): (Html | string)[] =>
  codePieces(text).map((piece, i) => (i % 2 ? html`<code>${piece}</code>` : piece));

export function renderBlock(block: Block): Html {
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
      return renderCharted(renderTable(block.head, block.rows), block);
    case "verbatim":
      return html`<pre><code>${keepFlagsWhole(block.text)}</code></pre>`;
    case "prose":
      return html`<p>${block.label && html`<b>${block.label}:</b> `}${withCode(block.text)}</p>`;
    case "task":
      return html`<section class="task"><p class="title"><b class="${block.isDone ? "done" : "open"}">${block.label}</b> ${withCode(block.title)}</p>
<p><code>${line(block.place)}</code></p>${block.blocks.map(renderBlock)}</section>`;
    case "details":
      return fold(block.summary, block.blocks.map(renderBlock));
    case "columns":
      return html`<div class="sides">${block.columns.map(renderQuotes)}</div>`;
    case "lists":
      return html`<div class="sides">${block.lists.map(renderList)}</div>`;
    case "picture":
      return html`<img src="data:${block.picture.mediaType};base64,${block.picture.data}" alt="${line(block.description)}">`;
  }
}
