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
  const open = having(undefined);
  const unknown = having("unknown");
  const openMustHaves = open.filter((question) => question.must_have).map(({ id }) => id);
  return {
    intake: intake.id,
    pack: intake.pack,
    ready: openMustHaves.length === 0,
    counts: {
      answered: having("answered").length,
      defaulted: having("defaulted").length,
      unknown: unknown.length,
      open: open.length,
    },
    openMustHaves,
    questions: open.slice(0, intake.max_per_message),
    unknown: unknown.map((question) => ({ id: question.id, risk: riskOf(question, answers) })),
  };
}

export const describeProgress = ({ ready, counts }: IntakeProgress): string =>
  `${ready ? "ready" : "not ready"} — ${counts.answered} answered, ${counts.defaulted} defaulted, ${counts.unknown} unknown`;
