export const STYLE = `
:root {
  color-scheme: light;
  --paper: #fff; --ink: #1a1d24; --muted: #5a6170; --rule: #dfe2e8; --track: #edeff3; --card: #f6f7f9;
  --warn: #fff5dc; --warn-edge: #d99a00; --accent: var(--c0);
  --c0: #2459d6; --c1: #bd4c0a; --c2: #9148c8; --c3: #a17c00; --c4: #0a8594; --c5: #cf3577;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    color-scheme: dark;
    --paper: #13151a; --ink: #e9ebf0; --muted: #a2a9b8; --rule: #30343e; --track: #262a33; --card: #1c1f26;
    --warn: #2e2714; --warn-edge: #c99a2e;
    --c0: #7ba6ff; --c1: #f59a5c; --c2: #c795f2; --c3: #dcc04e; --c4: #4cc6d4; --c5: #f582b2;
  }
}
* { box-sizing: border-box; }
body {
  margin: 0; background: var(--paper); color: var(--ink); overflow-wrap: anywhere;
  font: 1rem/1.55 -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, Inter, Arial, sans-serif;
  -webkit-text-size-adjust: 100%; print-color-adjust: exact;
}
main, .disclosure p, body > footer { max-width: 832px; margin: 0 auto; padding: 0 16px; }
.disclosure { padding: 8px 0; background: var(--warn); border-bottom: 1px solid var(--warn-edge); font-size: .875rem; }
.disclosure p { white-space: pre-line; }
body > footer { margin-top: 40px; padding-bottom: 40px; color: var(--muted); font-size: .8125rem; }
h1, h2, h3, p, li, th, td { unicode-bidi: plaintext; }
h1, h2, h3 { line-height: 1.25; break-after: avoid; }
h1 { margin: 4px 0 2px; font-size: 1.125rem; font-weight: 600; }
h2 { margin: 36px 0 14px; padding-top: 24px; border-top: 1px solid var(--rule); font-size: 1.1875rem; letter-spacing: -.01em; }
h3 { margin: 24px 0 8px; font-size: .9375rem; }
p, ul { margin: 10px 0; }
ul { padding-left: 20px; }
li { margin: 6px 0; }
li::marker { color: var(--muted); }
.report > p, .report header > p { color: var(--muted); font-size: .9375rem; }
.report > h2 + p { color: var(--ink); font-size: 1rem; }
.report header { padding-top: 20px; }
.report header > .tested { margin: 0; }
.report header > .more { margin: 0 0 8px; color: var(--ink); }
.report header > .facts { margin: 0; font-size: .8125rem; }
.report header > .finding {
  margin: 14px 0 8px; color: var(--ink); font-size: clamp(1.25rem, 5vw, 1.5rem); font-weight: 700;
  line-height: 1.2; letter-spacing: -.02em; text-wrap: pretty;
}
.notice { padding: 10px 14px; border-left: 3px solid var(--warn-edge); background: var(--warn); color: var(--ink); }
figure { margin: 16px 0 8px; break-inside: avoid; }
figure + figure { margin-top: 28px; }
figcaption { margin-top: 6px; color: var(--muted); font-size: .8125rem; }
img { display: block; max-width: 100%; max-height: 420px; border: 1px solid var(--rule); }
figure svg { max-width: 680px; }
svg { display: block; width: 100%; height: auto; font-family: inherit; font-variant-numeric: tabular-nums; }
.narrow { display: none; max-width: 420px; }
@media screen and (max-width: 660px) {
  .narrow { display: block; }
  .wide { display: none; }
  .table table { width: max-content; min-width: 100%; }
  .table th, .table td { max-width: 13em; }
}
.c0 { --key: var(--c0); } .c1 { --key: var(--c1); } .c2 { --key: var(--c2); } .c3 { --key: var(--c3); }
.c4 { --key: var(--c4); } .c5 { --key: var(--c5); } .muted { --key: var(--muted); }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; padding: 0; list-style: none; font-size: .8125rem; }
.legend li { margin: 0; }
.legend li::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 3px; background: var(--key); }
summary { padding: 4px 0; color: var(--accent); font-size: .8125rem; cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
.table {
  margin: 10px 0; overflow-x: auto;
  /* A shadow at the right edge, for as long as there is more to scroll to. */
  background: linear-gradient(to left, var(--paper) 50%, transparent) right / 40px 100% no-repeat local,
    linear-gradient(to left, #8886, transparent) right / 14px 100% no-repeat scroll;
}
table { width: 100%; border-collapse: collapse; font-size: .875rem; overflow-wrap: break-word; }
th, td { max-width: 22em; padding: 7px 14px 7px 0; border-bottom: 1px solid var(--rule); font-weight: 400; text-align: left; vertical-align: top; }
tr > :last-child { padding-right: 0; }
thead th { color: var(--muted); font-size: .8125rem; font-weight: 600; vertical-align: bottom; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
td.number { white-space: nowrap; }
.number + :not(.number) { padding-left: 8px; }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(240px, 100%), 1fr)); gap: 0 28px; }
.sides > .for { --key: var(--c0); } .sides > .against { --key: var(--c1); } .sides > .plain { --key: var(--muted); }
.sides ul { margin: 0; padding-left: 18px; font-size: .875rem; line-height: 1.4; }
.sides li { margin: 5px 0; }
.counted { display: grid; grid-template-columns: 1fr auto; gap: 2px 12px; font-size: .9375rem; }
.sides .counted { margin: 0 0 8px -18px; }
.counted strong { font-weight: 600; font-variant-numeric: tabular-nums; white-space: nowrap; }
.counted svg { grid-column: 1 / -1; height: 4px; border-radius: 2px; background: var(--track); fill: var(--key); }
.side { margin: 12px 0 6px; color: var(--key); font-weight: 700; line-height: 1.3; break-after: avoid; }
.plain > .side { color: var(--ink); }
.side span { margin-left: 4px; color: var(--muted); font-size: .875rem; font-weight: 400; }
blockquote { margin: 0 0 8px; padding: 8px 12px; border-left: 3px solid var(--key); background: var(--card); font-size: .9375rem; }
blockquote p { margin: 0 0 2px; line-height: 1.45; }
blockquote footer { color: var(--muted); font-size: .75rem; }
.task { margin: 16px 0; padding: 4px 16px; border: 1px solid var(--rule); border-radius: 8px; font-size: .9375rem; }
.task .title { font-size: 1rem; font-weight: 600; }
.task .open { color: var(--c1); } .task .done { color: var(--muted); }
p > code { padding: 1px 4px; border-radius: 4px; background: var(--card); }
pre { padding: 12px 14px; border-radius: 6px; background: var(--card); white-space: pre-wrap; user-select: all; }
code { font: .8125rem/1.5 ui-monospace, Menlo, Consolas, monospace; }
code span { display: inline-block; max-width: 100%; }
.table, tr, li, img, blockquote, pre, .notice, .sides > div { break-inside: avoid; }
h2 + p, h2 + p + p { break-after: avoid; }
@page { margin: 16mm; }
@media print {
  :root { font-size: 14px; }
  main, body > footer { padding: 0; }
  summary { display: none; }
  details::details-content { content-visibility: visible; }
  .table { overflow: visible; background: none; }
  table { overflow-wrap: anywhere; }
  h2 { margin-top: 20px; padding-top: 16px; }
}
`;
