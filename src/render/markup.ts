import { inert, oneLine } from "../text/escape.ts";
import { clip } from "../text/words.ts";

/** Markup that is safe to put in a page. A plain string never is. */
export interface Html {
  type: "html";
  markup: string;
}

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
