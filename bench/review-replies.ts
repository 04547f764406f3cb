// What the mock provider says when it is asked about code.

/** A name that stands for a defect. */
export const MARK = "leakedSpan";

const SENTENCE =
  "Each changed function now opens a span before its work, but the early returns leave it open, so a trace of a failed request never ends.";
const sentences = (count: number, n: number): string[] =>
  Array.from({ length: count }, (_, i) => `Point ${n}.${i}: ${SENTENCE}`);

/** A finding for each marked line that the change adds. */
function findingsIn(brief: string): object[] {
  return brief.split(/^## /m).flatMap((section) => {
    const [, line, quote] = new RegExp(`^(\\d+)\\+ *(const ${MARK} .*)`, "m").exec(section) ?? [];
    if (!quote) return [];
    const said = { title: "The span is never closed", detail: SENTENCE.repeat(2), fix: "End it in a `finally`." };
    return { file: section.split(/\s/)[0], line: Number(line), quote, severity: "medium", ...said };
  });
}

/** The fields that replace a sample's. A council's notes come to about 600 tokens. */
export function aboutCode(fields: object, brief: string, n: number): object {
  if ("findings" in fields) return { findings: findingsIn(brief) };
  if ("verdict" in fields && "reason" in fields) return { reason: SENTENCE, verdict: "confirmed" };
  if (!("objections" in fields)) return {};
  const lists = { reasoning: 5, objections: 4, risks: 4, openQuestions: 2 };
  const notes = Object.entries(lists).map(([name, count]) => [name, sentences(count, n)]);
  return { recommendation: SENTENCE, ...Object.fromEntries(notes) };
}
