import { parseHTML } from "linkedom";
import { invalidInput } from "../source.ts";
import { picture, type Reading, raised, singleLine, struckOut, table } from "./reading.ts";
import { appliesOnScreen, type Look, looksOf } from "./styles.ts";

/** The text of a style sheet or a frame that was saved with the page, by the address that the page has for it. */
type SavedFiles = (address: string) => string | undefined;

interface Reader {
  looks: Map<Element, Look>;
  saved: SavedFiles;
  parse(html: string): Document;
  leftOut: Set<string>;
}

/** In a page and its frames together. Each takes a few kB of memory. */
export const MAX_ELEMENTS = 200_000;
const OPENING_TAG = /<[a-z]/gi;
const TEXT_NODE = 3;
const NEVER_SHOWN = /^(head|title|script|style|noscript|datalist|desc|defs|metadata|rp)$/;
const PARAGRAPH = /^(p|blockquote|section|article|header|footer|nav|main|aside|figure|form|dl|hr|details|address)$/;
const BLOCK = /^(div|li|dt|dd|tr|td|th|caption|figcaption|summary|fieldset|legend|center|dialog|text)$/;
/** Stand-ins that outlast the tidying of white space. The page's own text is cleared of them. */
const LINE = "\x01";
const GAP = "\x02";
const INDENT = "\x03";

const nameOf = (element: Element): string => element.localName.toLowerCase();
const displayOf = (element: Element | null, { looks }: Reader): string =>
  (element && looks.get(element)?.display?.value) ?? "";

/** However many blocks end and begin in one place, they make one break. */
function withBreaks(text: string): string {
  const breakOf = (space: string): string => {
    if (space.includes(GAP)) return "\n\n";
    return space.includes(LINE) ? "\n" : " ";
  };
  return text.replace(new RegExp(`[ ${LINE}${GAP}]+`, "g"), breakOf).trim();
}

function isHidden(element: Element, reader: Reader): boolean {
  const display = displayOf(element, reader);
  const isClosed = nameOf(element) === "dialog" && !element.hasAttribute("open");
  const hidden = display === "none" || element.hasAttribute("hidden") || (!display && isClosed);
  if (hidden && element.textContent?.trim()) reader.leftOut.add("hidden text");
  return hidden;
}

const contentOf = (parent: Node, reader: Reader): string =>
  [...parent.childNodes].map((node) => textOf(node, reader)).join("");

const lineOf = (element: Element, reader: Reader): string => singleLine(withBreaks(contentOf(element, reader)));

function listText(list: Element, reader: Reader): string {
  let number = Number(list.getAttribute("start") ?? 1) - 1;
  const items = [...list.childNodes].map((node) => {
    const text = withBreaks(textOf(node, reader)).replace(/\n+/g, LINE + INDENT.repeat(2));
    if (!text || node.nodeName.toLowerCase() !== "li") return text && LINE + INDENT.repeat(2) + text;
    number = Number((node as Element).getAttribute("value") ?? number + 1);
    return `${LINE}${nameOf(list) === "ol" ? `${number}.` : "-"} ${text}`;
  });
  return GAP + items.join("") + GAP;
}

/** Emails and old pages use tables to lay out everything. Those are read as blocks. */
function tableText(element: Element, reader: Reader): string {
  const shown = (parent: Element, names: RegExp): Element[] =>
    [...parent.children].filter((inner) => names.test(nameOf(inner)) && !isHidden(inner, reader));
  const rows = shown(element, /^(tr|thead|tbody|tfoot)$/).flatMap((part) =>
    nameOf(part) === "tr" ? [part] : shown(part, /^tr$/),
  );
  const cells = rows.map((row) => shown(row, /^t[dh]$/));
  const isLayout = element.getAttribute("role") === "presentation" || element.querySelector("table");
  if (isLayout || cells.every((row) => row.length < 2)) return GAP + contentOf(element, reader) + GAP;
  const cellOf = (cell: Element) => ({
    text: withBreaks(contentOf(cell, reader)).replaceAll(INDENT, ""),
    columns: Number(cell.getAttribute("colspan")),
    rows: Number(cell.getAttribute("rowspan")),
  });
  const others = [...element.children].filter((part) => !/^(tr|thead|tbody|tfoot)$/.test(nameOf(part)));
  const caption = others.map((part) => textOf(part, reader)).join("");
  return GAP + caption + table(cells.map((row) => row.map(cellOf))).replaceAll("\n", LINE) + GAP;
}

/** A button or a field of a form. */
const control = (label: string): string => ` [${label}] `;

const optionsOf = (select: Element): string[] =>
  [...select.querySelectorAll("option")].map((option) => singleLine(option.textContent ?? ""));

function inputText(input: Element): string {
  const type = input.getAttribute("type")?.toLowerCase();
  if (type === "hidden") return "";
  if (type === "checkbox" || type === "radio") return input.hasAttribute("checked") ? "☒ " : "☐ ";
  const typed = type === "password" ? "" : (input.getAttribute("value") ?? input.textContent);
  return control(singleLine(typed || input.getAttribute("placeholder") || "…"));
}

function frameText(frame: Element, reader: Reader): string {
  const html = frame.getAttribute("srcdoc") ?? reader.saved(frame.getAttribute("src") ?? "");
  if (html === undefined) reader.leftOut.add("frames");
  return GAP + keepingSpaces(pageText(html ?? "", reader)) + GAP;
}

const keepingSpaces = (text: string): string => text.replace(/[ \t]/g, INDENT).replace(/\r?\n/g, LINE);

/** Its label stands for an icon. A drawing with words is read. */
function drawingText(svg: Element, reader: Reader): string {
  if (svg.querySelector("text")) return contentOf(svg, reader);
  const label = svg.getAttribute("aria-label") ?? svg.querySelector("title")?.textContent;
  const shown = picture(label, reader.leftOut);
  // In a table, a tick with no label still differs from an empty cell.
  return label || svg.closest("td") ? ` ${shown} ` : "";
}

function elementText(element: Element, reader: Reader): string {
  const name = nameOf(element);
  switch (name) {
    // A saved page holds the parts of its web components in templates.
    case "template":
      return element.matches("[shadowmode], [shadowrootmode]") ? contentOf(element, reader) : "";
    case "br":
      return LINE;
    case "ul":
    case "ol":
      return listText(element, reader);
    case "table":
      return tableText(element, reader);
    case "pre":
      return GAP + keepingSpaces(element.textContent ?? "") + GAP;
    case "img":
    case "video":
    case "canvas":
    case "embed":
      return element.getAttribute("alt") === "" ? "" : ` ${picture(element.getAttribute("alt"), reader.leftOut)} `;
    case "svg":
      return drawingText(element, reader);
    case "iframe":
    case "frame":
      return frameText(element, reader);
    case "input":
    case "textarea":
      return inputText(element);
    case "select":
      return control(optionsOf(element).join(" / "));
    case "button":
      return control(lineOf(element, reader) || (element.getAttribute("aria-label") ?? "…"));
    case "sup":
      return raised(contentOf(element, reader));
    default:
      if (!/^h[1-6]$/.test(name)) return contentOf(element, reader);
      return `${GAP}${"#".repeat(Number(name[1]))} ${lineOf(element, reader)}${GAP}`;
  }
}

/** What keeps an element's text apart from its neighbours'. */
function borderOf(element: Element, reader: Reader): string {
  const name = nameOf(element);
  const display = displayOf(element, reader);
  if (PARAGRAPH.test(name)) return GAP;
  if (BLOCK.test(name) || /^(block|flex|grid|table|list-item)/.test(display)) return LINE;
  const standsApart = /flex|grid/.test(displayOf(element.parentElement, reader)) || display.startsWith("inline-");
  const followsLink = name === "a" && element.previousSibling?.nodeName.toLowerCase() === "a";
  return standsApart || followsLink ? " " : "";
}

function textOf(node: Node, reader: Reader): string {
  if (node.nodeType === TEXT_NODE) return (node.textContent ?? "").replace(/[\s\p{Cc}]+/gu, " ");
  const element = node as Element;
  if (!element.localName || NEVER_SHOWN.test(nameOf(element)) || isHidden(element, reader)) return "";
  const text = elementText(element, reader);
  const decoration = reader.looks.get(element)?.["text-decoration"]?.value;
  const isStruck = decoration ? decoration.includes("line-through") : /^(s|del|strike)$/.test(nameOf(element));
  const border = borderOf(element, reader);
  return border + (isStruck ? struckOut(text) : text) + border;
}

function pageText(html: string, reader: Omit<Reader, "looks">): string {
  const document = reader.parse(html);
  const sheets = [...document.querySelectorAll("style, link[rel~=stylesheet i]")].map((sheet) => {
    if (sheet.closest("noscript, template") || !appliesOnScreen(sheet.getAttribute("media") ?? "")) return "";
    return (nameOf(sheet) === "style" ? sheet.textContent : reader.saved(sheet.getAttribute("href") ?? "")) ?? "";
  });
  const looks = looksOf(document, sheets);
  // A page may hide all of itself until its scripts have run.
  for (const whole of document.querySelectorAll("html, body")) looks.delete(whole);
  return withBreaks(contentOf(document.documentElement, { ...reader, looks })).replaceAll(INDENT, " ");
}

/** Reads a page as a laptop shows it before any script runs. Nothing is fetched. */
export function readWebPage(name: string, page: string, saved: SavedFiles = () => undefined): Reading {
  let elements = 0;
  const parse = (html: string): Document => {
    for (const _ of html.matchAll(OPENING_TAG)) {
      elements += 1;
      if (elements > MAX_ELEMENTS)
        throw invalidInput(`${name} has more than ${MAX_ELEMENTS} HTML elements. Save only the part that matters.`);
    }
    // The parser does not close a head by itself, and takes only one element for the document.
    return parseHTML(`<html>${html.replace(/<\/?head(\s[^<>]*)?>|<!doctype[^<>]*>/gi, "")}</html>`).document;
  };
  const leftOut = new Set<string>();
  return { text: pageText(page, { saved, parse, leftOut }), leftOut };
}
