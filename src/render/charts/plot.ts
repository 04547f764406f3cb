import { type PlotOptions, plot } from "@observablehq/plot";
import { parseHTML } from "linkedom/worker";
import { oneLine } from "../../text/escape.ts";
import { figure } from "../../text/words.ts";
import { type Caption, COLOURS, type Ticks } from "../chart.ts";
import { signed } from "../figures.ts";
import { type Html, html, line, trusted } from "../markup.ts";

/** A chart is drawn once for a phone and once for a page, so that its text is never scaled down to fit. */
const WIDTHS = { narrow: 328, wide: 680 };
const FONT_SIZE = 13;

export const INK = "var(--ink)";
export const MUTED = "var(--muted)";
export const ACCENT = "var(--accent)";
export const TRACK = "var(--track)";
export const PAPER = "var(--paper)";

const shade = (series: number): string => (series < COLOURS ? `c${series}` : "muted");
export const colour = (series: number): string => `var(--${shade(series)})`;

/** A generous guess, as there is no font to measure with. */
function letterWidth(letter: string): number {
  if (/[ .,:;()il1|']/.test(letter)) return 5;
  if (/[MWmw@%\u1100-\u{10ffff}]/u.test(letter)) return 14;
  return /\p{Lu}/u.test(letter) ? 10 : 7.8;
}

export const textWidth = (text: string): number => [...text].reduce((sum, letter) => sum + letterWidth(letter), 0);

/** Shortens a label in its middle, since file names and groups tend to differ at the end. */
export function shorten(text: string, width: number): string {
  const whole = oneLine(text);
  if (textWidth(whole) <= width) return whole;
  const letters = [...whole];
  for (let kept = Math.min(letters.length, 140); kept > 1; kept--) {
    const short = `${letters.slice(0, Math.ceil(kept / 2)).join("")}…${letters.slice(-Math.floor(kept / 2)).join("")}`;
    if (textWidth(short) <= width) return short;
  }
  return "…";
}

function draw(options: PlotOptions, size: string, width: number): Html {
  const svg = plot({ color: { type: "identity" }, ...options, width, document: parseHTML("<html></html>").document });
  // The page's one style sheet is all that its content security policy allows.
  svg.querySelector("style")?.remove();
  for (const group of svg.querySelectorAll("[aria-label]")) group.removeAttribute("aria-label");
  // The keyboard and screen readers find the same links in the chart's table.
  for (const link of svg.querySelectorAll("a")) link.setAttribute("tabindex", "-1");
  const attributes = { class: size, "font-size": FONT_SIZE, "aria-hidden": true };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, String(value));
  // The DOM escapes text nodes, and outside text is only ever given to text marks.
  return trusted(svg.outerHTML);
}

export const TICK_FORMATS: Record<Ticks, (value: number) => string> = {
  share: (share) => `${Math.round(share * 100)}%`,
  number: figure,
  points: (gap) => (gap ? signed(gap, "rate") : "0"),
  signed: (gap) => (gap ? signed(gap, "mean") : "0"),
};

export function drawFigure({ caption, legend }: Caption, options: (width: number) => PlotOptions): Html {
  const keys = legend?.map((name, i) => html`<li class="${shade(i)}">${line(name)}</li>`);
  const drawings = Object.entries(WIDTHS).map(([size, width]) => draw(options(width), size, width));
  // An image may hold no links.
  const role = drawings.some(({ markup }) => markup.includes("<a ")) ? "group" : "img";
  return html`<figure>${keys && html`<ul class="legend">${keys}</ul>`}
<div role="${role}" aria-label="A chart of the table that follows.">${drawings}</div>
<figcaption>${line(caption)}</figcaption></figure>`;
}
