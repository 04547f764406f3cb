import type { Doc } from "../render/doc.ts";
import { heading, list, paragraph } from "../render/doc.ts";
import type { Question } from "../spec/intake.ts";
import type { IntakeProgress } from "./progress.ts";
import { describeProgress } from "./progress.ts";

function describeQuestion({ id, ask, kind, choices, min, max, must_have, default: proposed }: Question): string {
  const unit = { text: " characters", list: " items" }[kind as string] ?? "";
  const facts = [
    choices ? `${kind}: ${choices.join(" | ")}` : kind,
    min !== undefined && `at least ${min}${unit}`,
    max !== undefined && `at most ${max}${unit}`,
    must_have && "must-have",
    proposed !== undefined && `default ${JSON.stringify(proposed)}`,
  ];
  return `${id} (${facts.filter(Boolean).join(", ")}): ${ask}`;
}

export function viewProgress(result: IntakeProgress): Doc {
  const { intake, pack, ready, counts, openMustHaves, questions, unknown } = result;
  const batch = `${ready ? "Optional, to ask" : "To ask"} next (${questions.length} of ${counts.open} open):`;
  return [
    paragraph(`${intake}${pack ? ` (${pack})` : ""}: ${describeProgress(result)}`),
    ...(ready ? [] : [paragraph(`Must-haves still open: ${openMustHaves.join(", ")}`)]),
    ...(questions.length ? [heading(2, batch), list(questions.map(describeQuestion))] : []),
    ...unknown.map(({ id, risk }) => paragraph(`Unknown: ${id}${risk ? ` — risk: ${risk}` : ""}`)),
  ];
}
