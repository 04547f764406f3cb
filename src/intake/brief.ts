import { type Answers, type Intake, type Question, questionsOf, type Value } from "../spec/intake.ts";
import { digest } from "../text/digest.ts";
import { inert, markdownText } from "../text/escape.ts";
import { describeProgress, mustHavesFirst, progressOf, riskOf } from "./progress.ts";

/** A brief without its second line, the mark. An editor's line endings and trailing spaces change nothing. */
function contentOf(text: string): string {
  const lines = text.trimEnd().split("\n").toSpliced(1, 1);
  return lines.map((line) => line.trimEnd()).join("\n");
}

const markOf = ({ id }: Intake, text: string): string =>
  `<!-- moot intake ${id}: rendering again replaces this file, unless it was edited. ${digest(contentOf(text))} -->`;

/** Whether `next` can replace a file with nothing lost: it is this intake's brief as rendered, or it says the same. */
export function isReplaceable(intake: Intake, text: string, next: string): boolean {
  const mark = text.split("\n", 2)[1]?.trim() ?? "";
  if (mark === markOf(intake, text)) return true;
  return /^<!-- moot intake [^>]*-->$/.test(mark) && contentOf(text) === contentOf(next);
}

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
  const parts = [`### ${nameOf(question)}`, markdownText(question.ask), ...answerParts(answers[question.id])];
  return feeds ? [...parts, `Feeds: ${markdownText(feeds)}`] : parts;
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
    `Status: ${describeProgress(progressOf(intake, answers))}.`,
    ...intake.sections.flatMap(({ title, questions }) => [
      `## ${markdownText(title)}`,
      ...questions.flatMap((question) => questionParts(question, answers)),
    ]),
    "## Open questions",
    openQuestions(intake, answers),
  ];
  const marked = (mark: string): string => `# ${markdownText(intake.title)}\n${mark}\n\n${parts.join("\n\n")}\n`;
  return marked(markOf(intake, marked("")));
}
