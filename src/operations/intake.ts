import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { MootError } from "../error.ts";
import { type AnswerChange, applyChanges, storedAnswerProblems } from "../intake/answers.ts";
import { isReplaceable, renderIntakeBrief } from "../intake/brief.ts";
import { hasComments, yamlWithComments } from "../intake/comments.ts";
import { type IntakeProgress, progressOf } from "../intake/progress.ts";
import type { Context, Result } from "../runner/context.ts";
import { parseSource, refuseIn } from "../spec/document.ts";
import {
  type Answers,
  type AnswersFile,
  type Intake,
  intakeAnswersSchema,
  parseIntake,
  questionsOf,
} from "../spec/intake.ts";
import { parseInput } from "../spec/problems.ts";
import type { Source } from "../spec/source.ts";
import { prettyJson, writeAtomic } from "../store/files.ts";
import { lock } from "../store/lock.ts";
import { loadInput, outputPath, partsInProject, stateFolder } from "../store/project.ts";
import { encodingInput } from "../store/text.ts";
import { shellWord } from "../text/escape.ts";
import { quoted } from "../text/words.ts";

const text = z.string().min(1);

export const intakeCheckInput = z.strictObject({ file: text.describe("An intake file."), encoding: encodingInput });
export const intakePlanInput = z.strictObject({
  intake: text.describe("An intake file."),
  answers: text.describe("Its answers file. One that does not exist yet is empty."),
  encoding: encodingInput,
});
export const intakeRecordInput = intakePlanInput.extend({
  set: z.array(text).default([]).describe("ID=VALUE, or ID=UNKNOWN, for each answer."),
  default: z.array(text).default([]).describe("Questions that take their default."),
  reset: z.array(text).default([]).describe("Questions to open again."),
});
export const intakeRenderInput = intakePlanInput.extend({ out: text.optional().describe("Where to write the brief.") });

type Files = z.output<typeof intakePlanInput>;

export interface IntakeCheckResult extends Result {
  status: "valid";
  intake: string;
  sections: number;
  questions: number;
  mustHaves: number;
}

export interface IntakeResult extends Result, IntakeProgress {
  status: "ready" | "not-ready" | "recorded";
}

export interface IntakeRenderResult extends Result, IntakeProgress {
  status: "rendered";
  brief: string;
  path?: string;
}

function commandFor(verb: string, { intake, answers, encoding }: Files): string {
  const flags = ["--intake", intake, "--answers", answers, ...(encoding ? ["--encoding", encoding] : [])];
  return `moot intake ${verb} ${flags.map(shellWord).join(" ")}`;
}

function nextFor({ ready, questions: [first] }: IntakeProgress, files: Files): string {
  return ready
    ? `${commandFor("render", files)} --out brief.md`
    : `${commandFor("record", files)} --set ${first?.id}=…`;
}

/** A file that Moot is to keep up to date: where it is, and what it holds so far. */
function keptFile(context: Context, typed: string): { file: string; source: Source } {
  const file = path.join(context.dir, ...(partsInProject(context, typed) ?? []));
  if (typed === "-" || (file !== context.dir && fs.existsSync(file)))
    return { file, source: loadInput(context, typed) };
  return { file: outputPath(context, typed), source: { name: typed, text: "" } };
}

function parseAnswers(intake: Intake, source: Source): AnswersFile {
  if (!source.text.trim()) return { schemaVersion: 1, intake: intake.id, answers: {} };
  const stored = parseSource(source, intakeAnswersSchema);
  const message = `is ${quoted(stored.intake)}, not "${intake.id}". Give each intake its own answers file.`;
  refuseIn(source, stored.intake === intake.id ? [] : [{ path: ["intake"], message }]);
  return stored;
}

function load(plain: Context, files: Files): { intake: Intake; answers: Answers } {
  const context = { ...plain, encoding: files.encoding };
  const intake = parseIntake(loadInput(context, files.intake));
  const { source } = keptFile(context, files.answers);
  const { answers } = parseAnswers(intake, source);
  refuseIn(source, [...storedAnswerProblems(intake, answers)]);
  return { intake, answers };
}

/** Checks an intake file. */
export async function intakeCheck(
  input: z.input<typeof intakeCheckInput>,
  context: Context,
): Promise<IntakeCheckResult> {
  const { file, encoding } = parseInput(intakeCheckInput, input);
  const intake = parseIntake(loadInput({ ...context, encoding }, file));
  const questions = questionsOf(intake);
  return {
    status: "valid",
    intake: intake.id,
    sections: intake.sections.length,
    questions: questions.length,
    mustHaves: questions.filter((question) => question.must_have).length,
    next: commandFor("plan", { intake: file, answers: "answers.json", encoding }),
  };
}

/** Says what to ask next. It writes nothing. */
export async function intakePlan(input: z.input<typeof intakePlanInput>, context: Context): Promise<IntakeResult> {
  const files = parseInput(intakePlanInput, input);
  const { intake, answers } = load(context, files);
  const standing = progressOf(intake, answers);
  return { status: standing.ready ? "ready" : "not-ready", ...standing, next: nextFor(standing, files) };
}

function changesIn(options: z.output<typeof intakeRecordInput>, context: Context): AnswerChange[] {
  const settings = options.set.map((typed): AnswerChange => {
    const [, id, value] = /^([^=]+)=(.*)$/s.exec(typed) ?? [];
    if (!id) throw new MootError("invalid-input", `--set takes ID=VALUE, not ${quoted(typed)}.`);
    return { verb: "set", id: id.trim(), text: value === "-" ? loadInput(context, "-").text : (value ?? "") };
  });
  const others = (["default", "reset"] as const).flatMap((verb) => options[verb].map((id) => ({ verb, id })));
  if (settings.length + others.length) return [...settings, ...others];
  throw new MootError("invalid-input", "Say what to record: --set ID=VALUE, --default ID or --reset ID.");
}

function renderAnswers(data: AnswersFile, { name, text }: Source): string {
  const isYaml = /\.ya?ml$/i.test(name) || (!/\.json$/i.test(name) && hasComments(text));
  return isYaml ? yamlWithComments(data, text) : prettyJson(data);
}

/** Records answers, and says what to ask next. */
export async function intakeRecord(input: z.input<typeof intakeRecordInput>, plain: Context): Promise<IntakeResult> {
  const options = parseInput(intakeRecordInput, input);
  const context = { ...plain, encoding: options.encoding };
  if (options.answers === "-") throw new MootError("invalid-input", "Answers are recorded in a file. Name one.");
  const intake = parseIntake(loadInput(context, options.intake));
  const changes = changesIn(options, context);
  // An assistant may record several answers at once, each in its own process.
  const release = await lock(stateFolder(context, "locks"));
  try {
    const { file, source } = keptFile(context, options.answers);
    const stored = parseAnswers(intake, source);
    const answers = applyChanges(intake, stored.answers, changes);
    refuseIn(source, [...storedAnswerProblems(intake, answers)]);
    writeAtomic(file, renderAnswers({ ...stored, answers }, source), { durable: true });
    const standing = progressOf(intake, answers);
    return { status: "recorded", ...standing, next: nextFor(standing, options) };
  } finally {
    release();
  }
}

/** Renders the answers as a Markdown brief. It replaces only its own, and only if nobody has edited it. */
export async function intakeRender(
  input: z.input<typeof intakeRenderInput>,
  context: Context,
): Promise<IntakeRenderResult> {
  const { out, ...files } = parseInput(intakeRenderInput, input);
  const { intake, answers } = load(context, files);
  const standing = progressOf(intake, answers);
  const result = { status: "rendered", ...standing, brief: renderIntakeBrief(intake, answers) } as const;
  if (!out || out === "-") return result;
  const { file, source } = keptFile(context, out);
  if (source.text && !isReplaceable(intake, source.text, result.brief)) {
    const message = `${out} exists, and is not an unedited brief of "${intake.id}", so replacing it could erase your words. Name another --out, or move that file.`;
    throw new MootError("refused", message);
  }
  writeAtomic(file, result.brief);
  return {
    ...result,
    path: out,
    next: standing.ready ? `moot new jury --pitch ${shellWord(out)}` : commandFor("plan", files),
  };
}
