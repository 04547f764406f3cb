import { messageOf } from "../error.ts";
import type { Reply } from "../plan/call.ts";
import { findFlaw } from "../spec/json.ts";
import { MAX_REPLY_BYTES } from "../spec/source.ts";
import { clip, quoted } from "../text/words.ts";
import type { Form } from "./form.ts";
import { scanObjects } from "./scan.ts";
import { type Addressee, type Reading, validateAnswer } from "./validate.ts";

const MAX_OBJECTS = 1000;
const FENCED = /^[`~]{3,9} ?\w{0,10}(\s*\{.*[^`~])[`~]{3,9}$/s;

const STOPS = {
  truncated: "truncated: the reply was cut off at the output limit.",
  refused: "refused: the model declined to answer.",
};

const refusalFor = (category: string): string =>
  `refused: the model declined to answer (category: ${clip(String(category), 60)}).`;

const invalid = (problem: string): Reading => ({ problems: [problem] });

function readObject(form: Form, json: string, addressee: Addressee): Reading {
  const flaw = findFlaw(json);
  if (flaw?.repeatedKey !== undefined) return invalid(`ambiguous: the key ${quoted(flaw.repeatedKey)} is given twice.`);
  if (flaw) return invalid(`not valid JSON: ${flaw.cause}.`);
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch (error) {
    return invalid(`not valid JSON: ${messageOf(error)}.`);
  }
  if (typeof data !== "object" || data === null || Array.isArray(data))
    return invalid("the file must hold one JSON object.");
  return validateAnswer(form, data as Record<string, unknown>, addressee);
}

/** Finds the one answer in a reply. Nothing is patched up, and two different answers are no answer. */
export function parseReply(form: Form, { text, stop, category }: Reply, addressee: Addressee): Reading {
  if (stop === "refused" && category) return invalid(refusalFor(category));
  if (stop) return invalid(STOPS[stop]);
  if (text.length > MAX_REPLY_BYTES) return invalid("the reply is longer than 1 MiB.");
  if (!text.trim()) return invalid("empty reply.");
  const objects = scanObjects(text);
  if (objects.length > MAX_OBJECTS) return invalid(`ambiguous: the reply holds ${objects.length} JSON objects.`);
  const readings = objects.map((json) => readObject(form, json, addressee));
  const valid = readings.filter(({ answer }) => answer);
  if (valid.length > 1 && new Set(valid.map(({ answer }) => JSON.stringify(answer))).size > 1) {
    return invalid("ambiguous: the reply holds two different answers.");
  }
  return valid[0] ?? readings.at(-1) ?? invalid("no complete JSON object with fields was found.");
}

/** An answer file holds one JSON object and nothing else, though a Markdown fence may surround it. */
export function parseAnswerFile(form: Form, text: string, unit: string): Reading {
  const fenced = FENCED.exec(text.trim());
  return readObject(form, fenced?.[1] ?? text, { unit, needsId: true });
}
