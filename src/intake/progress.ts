import { type Doc, heading, list, paragraph } from "../render/doc.ts";
import { type Answers, type Intake, type Question, questionsOf } from "../spec/intake.ts";

/** How far an intake has come, and what to ask next. */
export interface IntakeProgress {
  intake: string;
  pack?: string;
  /** Every must-have is answered or recorded as unknown. */
  ready: boolean;
  counts: Record<"answered" | "defaulted" | "unknown" | "open", number>;
  openMustHaves: string[];
  /** The next message's questions, must-haves first. */
  questions: Question[];
  unknown: { id: string; risk?: string }[];
}

export const mustHavesFirst = (questions: readonly Question[]): Question[] =>
  questions.toSorted((a, b) => Number(b.must_have ?? 0) - Number(a.must_have ?? 0));

export function riskOf({ id, risk_if_unknown: risk }: Question, answers: Answers): string | undefined {
  const answer = answers[id];
  return risk ?? ((answer?.status === "unknown" && answer.risk) || undefined);
}

export function progressOf(intake: Intake, answers: Answers): IntakeProgress {
  const all = mustHavesFirst(questionsOf(intake));
  const having = (status?: string): Question[] => all.filter(({ id }) => answers[id]?.status === status);
  const answered = having("answered");
  const defaulted = having("defaulted");
  const open = having(undefined);
  const unknown = having("unknown");
  const openMustHaves = open.filter((question) => question.must_have).map(({ id }) => id);
  return {
    intake: intake.id,
    pack: intake.pack,
    ready: openMustHaves.length === 0,
    counts: { answered: answered.length, defaulted: defaulted.length, unknown: unknown.length, open: open.length },
    openMustHaves,
    questions: open.slice(0, intake.max_per_message),
    unknown: unknown.map((question) => ({ id: question.id, risk: riskOf(question, answers) })),
  };
}

export const describeProgress = ({ ready, counts }: IntakeProgress): string =>
  `${ready ? "ready" : "not ready"} — ${counts.answered} answered, ${counts.defaulted} defaulted, ${counts.unknown} unknown`;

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
