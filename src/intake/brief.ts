import { type Answers, type Intake, type Question, questionsOf, type Value } from "../spec/intake.ts";
import { inert, markdownText } from "../text/escape.ts";
import { describeStanding, mustHavesFirst, riskOf, standingOf } from "./standing.ts";

const markOf = ({ id }: Intake): string => `<!-- moot intake ${id}: rendering again replaces this file. -->`;

/** Whether a file is this intake's brief, and so may be replaced. */
export const isBriefOf = (intake: Intake, text: string): boolean => text.split("\n", 2)[1]?.trim() === markOf(intake);

/** Four spaces make every line a code block, in which nothing is markup. */
function indented(value: Value): string {
  const text = Array.isArray(value) ? value.map((item) => `- ${item}`).join("\n") || "(an empty list)" : String(value);
  return inert(text.trim()).replace(/^/gm, "    ");
}

function answerParts(answer: Answers[string] | undefined): string[] {
  if (!answer) return ["Answer: not asked yet."];
  if (answer.status === "unknown") return ["Answer: unknown."];
  return [answer.status === "defaulted" ? "Answer (default, unconfirmed):" : "Answer:", indented(answer.value)];
}

const nameOf = ({ id, must_have }: Question): string => markdownText(id) + (must_have ? " (must-have)" : "");

function questionParts(question: Question, answers: Answers): string[] {
  const feeds = [question.feeds ?? []].flat().join(", ");
  return [
    `### ${nameOf(question)}`,
    markdownText(question.ask),
    ...answerParts(answers[question.id]),
    ...(feeds ? [`Feeds: ${markdownText(feeds)}`] : []),
  ];
}

function openQuestions(intake: Intake, answers: Answers): string {
  const lines = mustHavesFirst(questionsOf(intake)).flatMap((question) => {
    const status = answers[question.id]?.status;
    if (status === "answered" || status === "defaulted") return [];
    const risk = riskOf(question, answers);
    return `- ${nameOf(question)}: ${status ?? "not asked yet"}${risk ? ` — risk: ${markdownText(risk)}` : ""}`;
  });
  return lines.join("\n") || "None.";
}

/** The questions and what was recorded for them, and nothing else. */
export function renderIntakeBrief(intake: Intake, answers: Answers): string {
  const parts = [
    `# ${markdownText(intake.title)}\n${markOf(intake)}`,
    `Status: ${describeStanding(standingOf(intake, answers))}.`,
    ...intake.sections.flatMap(({ title, questions }) => [
      `## ${markdownText(title)}`,
      ...questions.flatMap((question) => questionParts(question, answers)),
    ]),
    "## Open questions",
    openQuestions(intake, answers),
  ];
  return `${parts.join("\n\n")}\n`;
}
