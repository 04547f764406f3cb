import type { JsonSchema } from "../../engine/call.ts";
import { numberRule } from "./numbers.ts";

/** Every reply begins with this. The prompt ends with it, which also steers a thinking model straight to its answer. */
export const OPENING = '{"';
/** llama.cpp refuses a repetition that expands to 2,000 rules or more. */
const LONGEST_TEXT = 2000;
const MOST_ITEMS = 100;
/** Prose may run a little over and is then cut, since a model that is forced to stop at the limit writes fragments. */
const SHORTEST_PROSE = 40;
const OVERRUN = 16;
const LONGEST_SENTENCE = 240;

const CHARACTERS = String.raw`escape ::= "\\" ["\\n]
char ::= [^"\\\x00-\x1f\x7f] | escape
first ::= [^"\\\x00-\x20\x7f,:{}]
last ::= [^"\\\x00-\x20\x7f]
clause ::= [^"\\\x00-\x1f\x7f.!?] | escape | [0-9] "." [0-9]`;

const literal = (text: string): string => JSON.stringify(text);
const longest = (schema: JsonSchema): number => Math.min(schema.maxLength ?? LONGEST_TEXT, LONGEST_TEXT);

/**
 * Small models ramble up to the limit. Past half of it, the sentence under way is the last.
 * Neither end is white space, which would not count towards the minimum.
 */
function stringRule(schema: JsonSchema): string {
  const max = longest(schema);
  if (max === 0) return literal('""');
  const min = Math.min(max, Math.max(1, schema.minLength ?? 0));
  const half = Math.max(min, Math.ceil(max / 2));
  const rest = max - half + (max >= SHORTEST_PROSE ? OVERRUN : 0);
  const endings = [
    min === 1 && '""',
    half > 1 && `char{${Math.max(0, min - 2)},${half - 2}} last`,
    rest > 0 && `char{${half - 1}} clause{0,${rest - 1}} last`,
  ];
  const empty = schema.minLength ? "" : ` | ${literal('""')}`;
  return `"\\"" first (${endings.filter(Boolean).join(" | ")}) "\\""${empty}`;
}

/**
 * JSON on one line, in the schema's own order. The space after a colon or a comma stays: without it, small models
 * write texts such as ",". The library's converter is not used, since it ignores numeric bounds.
 */
function grammarFor(schema: JsonSchema, isReply: boolean): string {
  const rules: string[] = [];
  const named = (rule: string): string => `r${rules.push(rule) - 1}`;
  const objectRule = ({ properties = {} }: JsonSchema, skipped = 0): string => {
    const keys = Object.entries(properties).map(([key, value], index) => {
      const lead = `${index ? ", " : "{"}${JSON.stringify(key)}: `;
      return `${literal(index ? lead : lead.slice(skipped))} ${valueRule(value)}`;
    });
    return keys.length ? `${keys.join(" ")} "}"` : '"{}"';
  };
  const arrayRule = ({ items = { type: "string" }, maxItems = MOST_ITEMS }: JsonSchema): string => {
    if (maxItems === 0) return '"[]"';
    const item = valueRule(items);
    return `"[" (${item} ${named(`", " ${item}`)}{0,${Math.min(maxItems, MOST_ITEMS) - 1}})? "]"`;
  };
  const typeRule = (type: string, value: JsonSchema): string => {
    if (type === "object") return objectRule(value);
    if (type === "array") return arrayRule(value);
    if (type === "string") return stringRule(value);
    if (type === "boolean") return '"true" | "false"';
    return type === "null" ? '"null"' : numberRule(type === "integer", value.minimum, value.maximum);
  };
  const valueRule = (value: JsonSchema): string => {
    const choices = value.enum?.map((choice) => literal(JSON.stringify(choice)));
    return named((choices ?? [value.type].flat().map((type) => typeRule(type, value))).join(" | "));
  };
  const root = `root ::= ${isReply ? objectRule(schema, OPENING.length) : `" " ${valueRule(schema)}`}`;
  return `${[root, ...rules.map((rule, index) => `r${index} ::= ${rule}`), CHARACTERS].join("\n")}\n`;
}

/** A whole reply, after its `OPENING`. */
export const grammarOf = (schema: JsonSchema): string => grammarFor(schema, true);

/** One value, after a colon. */
export const valueGrammar = (schema: JsonSchema): string => grammarFor(schema, false);

/** One sentence of plain text, after a colon. It opens with a letter, of any script. */
export const sentenceGrammar = (schema: JsonSchema): string =>
  String.raw`root ::= " " [^\x00-\x40\x5b-\x60\x7b-\x7f] part{${Math.min(schema.minLength ?? 0, LONGEST_SENTENCE)},${LONGEST_SENTENCE}} [.!?。]
part ::= [^\x00-\x1f\x7f.!?。] | [0-9] "." [0-9]
`;

/** A text that ran over its limit ends at its last whole sentence, or else shows that it was cut. */
function endText(text: string, schema: JsonSchema): string {
  const max = longest(schema);
  if (text.length <= max) return text;
  const kept = text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "");
  const endings = [/^.{20,}[.!?](?=\s)/s.exec(kept)?.[0], `${kept.replace(/[\s,;:]+\S*$/, "")}…`];
  return endings.find((ending) => ending && ending.length >= (schema.minLength ?? 0)) ?? `${kept}…`;
}

function endTexts(value: unknown, schema: JsonSchema | undefined): unknown {
  if (!schema || schema.enum || value === null) return value;
  if (typeof value === "string") return endText(value, schema);
  if (Array.isArray(value)) return value.map((item) => endTexts(item, schema.items));
  if (typeof value !== "object") return value;
  const fields = Object.entries(value).map(([key, item]) => [key, endTexts(item, schema.properties?.[key])]);
  return Object.fromEntries(fields);
}

/** The reply, from all that the model wrote under `grammarOf(schema)`. */
export const finishReply = (written: string, schema: JsonSchema): string =>
  JSON.stringify(endTexts(JSON.parse(OPENING + written), schema));

export const finishValue = (written: string, schema: JsonSchema): unknown => endTexts(JSON.parse(written), schema);

export const finishSentence = (written: string, schema: JsonSchema): string => endText(written.trim(), schema);
