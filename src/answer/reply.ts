import { messageOf } from "../error.ts";
import type { Reply } from "../plan/call.ts";
import { MAX_REPLY_BYTES } from "../spec/source.ts";
import type { Form } from "./form.ts";
import { type Span, scanObjects } from "./scan.ts";
import { type Addressee, type Reading, validateAnswer } from "./validate.ts";

const MAX_OBJECTS = 1000;

const STOPS = {
  truncated: "truncated: the reply was cut off at the output limit.",
  refused: "refused: the model declined to answer.",
};

const invalid = (problem: string): Reading => ({ problems: [problem] });

function parseJson(json: string): { data?: unknown; problem?: string } {
  try {
    return { data: JSON.parse(json) };
  } catch (error) {
    return { problem: `not valid JSON: ${messageOf(error)}.` };
  }
}

function readSpan(form: Form, { json, repeatedKey }: Span, addressee: Addressee): Reading {
  if (repeatedKey) return invalid(`ambiguous: the key ${repeatedKey.slice(0, 60)} is given twice.`);
  const { data, problem } = parseJson(json);
  return problem ? invalid(problem) : validateAnswer(form, data as Record<string, unknown>, addressee);
}

/** Finds the one answer in a reply. Nothing is patched up, and two different answers are no answer. */
export function parseReply(form: Form, { text, stop }: Reply, addressee: Addressee): Reading {
  if (stop) return invalid(STOPS[stop]);
  if (text.length > MAX_REPLY_BYTES) return invalid("the reply is longer than 1 MiB.");
  if (!text.trim()) return invalid("empty reply.");
  const spans = scanObjects(text);
  if (spans.length > MAX_OBJECTS) return invalid(`ambiguous: the reply holds ${spans.length} JSON objects.`);
  const readings = spans.map((span) => readSpan(form, span, addressee));
  const valid = readings.filter(({ answer }) => answer);
  if (valid.length > 1 && new Set(valid.map(({ answer }) => JSON.stringify(answer))).size > 1) {
    return invalid("ambiguous: the reply holds two different answers.");
  }
  return valid[0] ?? readings.at(-1) ?? invalid("no complete JSON object with fields was found.");
}

/** An answer file holds one JSON object and nothing else. */
export function parseAnswerFile(form: Form, text: string, unit: string): Reading {
  const { data, problem } = parseJson(text);
  if (problem) return invalid(problem);
  if (typeof data !== "object" || data === null || Array.isArray(data))
    return invalid("the file must hold one JSON object.");
  return readSpan(form, { ...scanObjects(text)[0], json: text }, { unit, needsId: true });
}
