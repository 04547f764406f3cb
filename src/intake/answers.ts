import { refuseProblems } from "../error.ts";
import { type Answers, type Intake, type Question, questionsOf, type Value, valueProblems } from "../spec/intake.ts";
import type { Problem } from "../spec/problems.ts";
import { quoted, some, suggestion } from "../text/words.ts";

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, y: true, false: false, no: false, n: false }));

/** The listed choice that was meant, whatever its letter case. */
function chosen({ choices = [] }: Question, text: string): string | number | undefined {
  const alike = choices.filter((choice) => String(choice).toLowerCase() === text.toLowerCase());
  return alike.length === 1 ? alike[0] : alike.find((choice) => choice === text);
}

/** `a, b`, one item a line, or a JSON list where an item holds a comma. */
function itemsIn(text: string): unknown[] {
  try {
    if (text.startsWith("[")) return JSON.parse(text);
  } catch {
    text = text.replace(/^\[(.*)\]$/s, "$1");
  }
  return text.split(text.includes("\n") ? "\n" : ",").flatMap((item) => item.trim() || []);
}

/** Typed text as a value of the question's kind. What cannot be read stays text, for `valueProblems` to name. */
export function readValue(question: Question, typed: string): Value {
  const text = typed.replaceAll("\r\n", "\n").trim();
  switch (question.kind) {
    case "text":
      return text;
    case "choice":
      return chosen(question, text) ?? text;
    case "number":
      return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : text;
    case "boolean":
      return BOOLEANS.get(text.toLowerCase()) ?? text;
    case "list":
      return itemsIn(text).map((item) => String(chosen(question, String(item)) ?? item));
  }
}

const byId = (intake: Intake): Map<string, Question> =>
  new Map(questionsOf(intake).map((question) => [question.id, question]));

function noSuchQuestion(id: string, questions: Map<string, Question>): string {
  const ids = [...questions.keys()];
  return `the intake has no question ${quoted(id)}.${suggestion(id, ids) || ` It has ${some(ids, 30)}.`}`;
}

function answerProblems(question: Question, answer: Answers[string]): string[] {
  if (answer.status === "defaulted" && question.default === undefined)
    return ["is marked as defaulted, but the question has no default."];
  return answer.status === "unknown" ? [] : valueProblems(question, answer.value);
}

/** Where stored answers no longer fit the questions, as after an edit to either file. */
export function* storedAnswerProblems(intake: Intake, answers: Answers): Generator<Problem> {
  const questions = byId(intake);
  for (const [id, answer] of Object.entries(answers)) {
    const question = questions.get(id);
    const messages = question ? answerProblems(question, answer) : [`is left over: ${noSuchQuestion(id, questions)}`];
    for (const message of messages)
      yield { path: ["answers", id], message: `${message} "moot intake record --reset ${id}" clears it.` };
  }
}

export type AnswerChange = { id: string } & ({ verb: "set"; text: string } | { verb: "default" | "reset" });

/** The answer that a change gives, or what is wrong with it. */
function answerFor(question: Question, change: AnswerChange): Answers[string] | string {
  if (change.verb !== "set") {
    if (question.default !== undefined) return { status: "defaulted", value: question.default };
    return `it has no default. Ask the user, or record --set ${question.id}=UNKNOWN.`;
  }
  const text = change.text.trim();
  if (text === "UNKNOWN" || (/^unknown$/i.test(text) && chosen(question, text) === undefined))
    return { status: "unknown", risk: question.risk_if_unknown ?? null };
  const value = readValue(question, text);
  const [problem] = valueProblems(question, value);
  return problem ? `the answer ${problem}` : { status: "answered", value };
}

/** All the changes or none. Only `reset` may name a question that the intake no longer has. */
export function applyChanges(intake: Intake, before: Answers, changes: readonly AnswerChange[]): Answers {
  const questions = byId(intake);
  const answers = new Map(Object.entries(before));
  const touched = new Set<string>();
  const problems: string[] = [];
  for (const change of changes) {
    const { id, verb } = change;
    const question = questions.get(id);
    if (touched.has(id)) problems.push(`--${verb} ${id}: it is changed twice in one command. Keep one.`);
    else if (verb === "reset" && (question || answers.has(id))) answers.delete(id);
    else {
      const answer = question ? answerFor(question, change) : noSuchQuestion(id, questions);
      if (typeof answer === "string") problems.push(`--${verb} ${id}: ${answer}`);
      else answers.set(id, answer);
    }
    touched.add(id);
  }
  refuseProblems(problems);
  return Object.fromEntries(answers);
}
