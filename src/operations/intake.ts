import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { MootError } from "../error.ts";
import { type AnswerChange, applyChanges, storedAnswerProblems } from "../intake/answers.ts";
import { isReplaceable, renderIntakeBrief } from "../intake/brief.ts";
import { hasComments, yamlWithComments } from "../intake/comments.ts";
import { type IntakeProgress, progressOf, viewProgress } from "../intake/progress.ts";
import type { Context, Result } from "../runner/context.ts";
import { parseSource, refuseIn } from "../spec/document.ts";
import type { IntakeAnswersInput, IntakeInput } from "../spec/intake.ts";
import { type AnswersFile, type Intake, intakeAnswersSchema, parseIntake, questionsOf } from "../spec/intake.ts";
import { argument, fileFlag, flag, option, pathOr, someText } from "../spec/option.ts";
import { invalidInput, type Source } from "../spec/source.ts";
import { prettyJson, writeAtomic } from "../store/files.ts";
import { lock } from "../store/lock.ts";
import { loadInput, outputPath, partsInProject, stateFolder } from "../store/project.ts";
import { encodingInput } from "../store/text.ts";
import { shellWord } from "../text/escape.ts";
import { count, quoted } from "../text/words.ts";
import { operation } from "./operation.ts";

const ANSWERS_HELP = "the answers so far; it need not exist yet";

const filesInput = z.strictObject({
  intake: fileFlag<IntakeInput>("the questions, in YAML or JSON"),
  answers: fileFlag<IntakeAnswersInput>(ANSWERS_HELP),
  encoding: encodingInput,
});

const texts = z.array(someText).default([]);
const recordInput = filesInput.extend({
  // This file is written, so no value can stand for it.
  answers: flag(someText, "<file>", ANSWERS_HELP),
  set: flag(texts, "<id=value>", "an answer as ID=VALUE; the value may be UNKNOWN, or - for standard input"),
  default: flag(texts, "<id>", "take the question's default, unconfirmed"),
  reset: flag(texts, "<id>", "open a question again"),
});

const INTAKE = { section: "prepare", tool: "moot_intake" } as const;

type Files = z.output<typeof filesInput>;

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
  if (ready) return `${commandFor("render", files)} --out brief.md`;
  return `${commandFor("record", files)} --set ${first?.id}=…`;
}

/** A file that Moot is to keep up to date: where it is, and what it holds so far. */
function openFile(context: Context, typed: string): { file: string; source: Source } {
  const file = path.join(context.dir, ...(partsInProject(context, typed) ?? []));
  if (typed === "-" || context.files?.has(typed) || (file !== context.dir && fs.existsSync(file)))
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

function load(plain: Context, files: Files): { intake: Intake; answers: AnswersFile["answers"] } {
  const context = { ...plain, encoding: files.encoding };
  const intake = parseIntake(loadInput(context, files.intake));
  const { source } = openFile(context, files.answers);
  const { answers } = parseAnswers(intake, source);
  refuseIn(source, [...storedAnswerProblems(intake, answers)]);
  return { intake, answers };
}

export const intakeCheck = operation({
  ...INTAKE,
  summary: "check an intake file",
  example: "intake check intake.yml",
  isRepeatable: true,
  input: z.strictObject({
    file: argument(pathOr<IntakeInput>(), "an intake file", { takes: "data" }),
    encoding: encodingInput,
  }),
  async run({ file, encoding }, context): Promise<IntakeCheckResult> {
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
  },
  view: ({ intake, sections, questions, mustHaves }) =>
    `${intake}: valid, with ${count(questions, "question")} (${count(mustHaves, "must-have")}) in ${count(sections, "section")}.`,
});

export const intakePlan = operation({
  ...INTAKE,
  summary: "list what to ask next; exit 2 while a must-have is open",
  example: "intake plan --intake intake.yml --answers answers.json",
  isRepeatable: true,
  input: filesInput,
  async run(files, context): Promise<IntakeResult> {
    const { intake, answers } = load(context, files);
    const progress = progressOf(intake, answers);
    return { status: progress.ready ? "ready" : "not-ready", ...progress, next: nextFor(progress, files) };
  },
  view: (result) => viewProgress(result),
});

function changesIn(options: z.output<typeof recordInput>, context: Context): AnswerChange[] {
  const settings = options.set.map((typed): AnswerChange => {
    const [, id, value] = /^([^=]+)=(.*)$/s.exec(typed) ?? [];
    if (!id) throw invalidInput(`--set takes ID=VALUE, not ${quoted(typed)}.`);
    return { verb: "set", id: id.trim(), text: value === "-" ? loadInput(context, "-").text : (value ?? "") };
  });
  const others = (["default", "reset"] as const).flatMap((verb) => options[verb].map((id) => ({ verb, id })));
  if (settings.length + others.length) return [...settings, ...others];
  throw invalidInput("Say what to record: --set ID=VALUE, --default ID or --reset ID.");
}

function renderAnswers(data: AnswersFile, { name, text }: Source): string {
  const isYaml = /\.ya?ml$/i.test(name) || (!/\.json$/i.test(name) && hasComments(text));
  return isYaml ? yamlWithComments(data, text) : prettyJson(data);
}

export const intakeRecord = operation({
  ...INTAKE,
  summary: "record answers",
  example:
    'intake record --intake intake.yml --answers answers.json --set reader="Shop owners" --set budget=UNKNOWN --default tone',
  input: recordInput,
  async run(options, plain): Promise<IntakeResult> {
    const context = { ...plain, encoding: options.encoding };
    if (options.answers === "-") throw invalidInput("Answers are recorded in a file. Name one.");
    const intake = parseIntake(loadInput(context, options.intake));
    const changes = changesIn(options, context);
    // An assistant may record several answers at once, each in its own process.
    const release = await lock(stateFolder(context, "locks"));
    try {
      const { file, source } = openFile(context, options.answers);
      const stored = parseAnswers(intake, source);
      const answers = applyChanges(intake, stored.answers, changes);
      refuseIn(source, [...storedAnswerProblems(intake, answers)]);
      writeAtomic(file, renderAnswers({ ...stored, answers }, source), { durable: true });
      const progress = progressOf(intake, answers);
      return { status: "recorded", ...progress, next: nextFor(progress, options) };
    } finally {
      release();
    }
  },
  view: (result) => viewProgress(result),
});

export const intakeRender = operation({
  ...INTAKE,
  summary: "write the answers as a Markdown brief",
  example: "intake render --intake intake.yml --answers answers.json --out brief.md",
  isRepeatable: true,
  input: filesInput.extend({ out: option(someText, "<file>", "where to write it (default: print it)") }),
  async run({ out, ...files }, context): Promise<IntakeRenderResult> {
    const { intake, answers } = load(context, files);
    const progress = progressOf(intake, answers);
    const result = { status: "rendered", ...progress, brief: renderIntakeBrief(intake, answers) } as const;
    if (!out || out === "-") return result;
    const { file, source } = openFile(context, out);
    if (source.text && !isReplaceable(intake, source.text, result.brief)) {
      const message = `${out} exists, and is not an unedited brief of "${intake.id}", so replacing it could erase your words. Name another --out, or move that file.`;
      throw new MootError("refused", message);
    }
    writeAtomic(file, result.brief);
    const next = progress.ready ? `moot new jury --pitch ${shellWord(out)}` : commandFor("plan", files);
    return { ...result, path: out, next };
  },
  view({ brief, path, ready }) {
    if (!path) return brief.trimEnd();
    return `Brief written to ${path} (${Buffer.byteLength(brief)} bytes); the intake is ${ready ? "ready" : "not ready"}.`;
  },
});
