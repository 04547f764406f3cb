import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { MootError, refuseProblems } from "../error.ts";
import { studyOptions } from "../kinds/define.ts";
import { STARTERS } from "../kinds/index.ts";
import { namesFile, type Scaffolder } from "../kinds/scaffold.ts";
import { heading, list, paragraph } from "../render/doc.ts";
import type { Context, Result } from "../runner/context.ts";
import { backendFlags } from "../runner/flags.ts";
import { matching } from "../spec/card.ts";
import { roundsSchema } from "../spec/council.ts";
import { parseIntake, type Question, questionsOf, valueProblems } from "../spec/intake.ts";
import { argument, argumentsOf, grouped, option, pick, size, toggle } from "../spec/option.ts";
import { parseInput } from "../spec/problems.ts";
import { invalidInput } from "../spec/source.ts";
import { loadDocument } from "../store/documents.ts";
import { createAtomic, listFolder, loadFile } from "../store/files.ts";
import { bundled, outputPath } from "../store/project.ts";
import { encodingInput } from "../store/text.ts";
import { shellWord } from "../text/escape.ts";
import { freeName } from "../text/names.ts";
import { operation } from "./operation.ts";

const text = z.string().trim();

const asList = { isList: true };

/** Each answers the question of the same id in scaffolds/KIND/intake.yml. */
const answerInput = {
  ...grouped("Panels, surveys and juries:", {
    pitch: option(text, "<file or text>", "what they read; - is standard input (default: a sample)"),
    question: option(text, "<text>", "the yes-or-no question that is counted"),
    audience: option(text, "<sentence>", "who a panel stands for"),
    draft: toggle("have a model draft the profile from that sentence; naming a backend implies it"),
    n: option(size, "<count>", "a panel's size"),
    lenses: option(z.array(text), "<a,b>", "a jury's angles, one for each juror", asList),
  }),
  ...grouped("Fan-outs:", {
    task: option(text, "<file or text>", "what each agent does in its own file or folder"),
    scopes: option(z.array(text), "<a,b>", "those files or folders, one for each agent", asList),
  }),
  ...grouped("Councils:", {
    topic: option(text, "<text>", "the question to decide"),
    decision: option(text, "<words>", 'the stances to choose from, as in "Ship / Defer / Reject"'),
    agents: option(z.array(text), "<a,b>", "2 to 5 roles; a new one gets a file to edit", asList),
    rounds: option(roundsSchema, "<count>", "1 to 5"),
  }),
};

const BACKEND_NAMING_FLAGS = { backend: true, model: true, baseUrl: true, apiKeyEnv: true, command: true };

type StarterName = keyof typeof STARTERS;

const kindNames = Object.keys(STARTERS) as StarterName[];

const nounFor = (kind: StarterName): string => (kind === "labels" ? "labelling jury" : kind);

const studyName = matching(/^[a-z0-9][a-z0-9-]{0,63}$/, "1 to 64 lowercase letters, digits or -");

const newInput = z.strictObject({
  kind: argument(z.enum(kindNames).default("panel"), "what to start"),
  name: option(studyName, "<name>", "its folder, or a council's preset (default: the kind)"),
  ...answerInput,
  encoding: encodingInput,
  ...backendFlags,
});

type Options = z.output<typeof newInput>;

export interface NewResult extends Result {
  status: "created";
  kind: StarterName;
  name: string;
  files: string[];
  notes: string[];
  next: string;
}

/** The bundled intake of a kind. Without one, it asks for the kind. */
export const newQuestions = (kind = ""): Question[] =>
  questionsOf(parseIntake(loadFile(bundled("scaffolds", kind, "intake.yml"))));

/** The answers that the input gives, checked against the kind's intake. */
function givenAnswers(options: Options): Record<string, unknown> {
  const questions = newQuestions(options.kind);
  const namesBackend = Object.keys(pick(options, BACKEND_NAMING_FLAGS)).length > 0;
  const canDraft = questions.some(({ id }) => id === "draft");
  const implied = canDraft && options.audience && namesBackend ? { draft: true } : {};
  const given = { ...implied, ...pick(options, answerInput) };
  refuseProblems(
    Object.entries(given).flatMap(([id, value]) => {
      const question = questions.find((asked) => asked.id === id);
      if (!question) return `--${id} does not apply to a ${nounFor(options.kind)}. Leave it out, or name another kind.`;
      return valueProblems(question, value).map((problem) => `--${id} ${problem}`);
    }),
  );
  return given;
}

/** The name asked for, or else the first of `panel`, `panel-2`… that is free. */
function nameFor({ kind, name }: Options, scaffolder: Scaffolder, context: Context): string {
  const isTaken = (candidate: string): boolean => {
    if (scaffolder.isTaken) return scaffolder.isTaken(candidate, context);
    const folder = path.join(context.dir, candidate);
    return fs.existsSync(folder) && (!fs.statSync(folder).isDirectory() || listFolder(folder).length > 0);
  };
  if (name && isTaken(name))
    throw new MootError("refused", `"${name}" is in use, and nothing is ever overwritten. Choose another --name.`);
  return name ?? freeName(kind, isTaken);
}

/** All of the files or none. */
function createAll(context: Context, files: Record<string, string>): void {
  const placed = Object.entries(files).map(([name, text]) => ({ name, text, file: outputPath(context, name) }));
  for (const [i, { name, text, file }] of placed.entries()) {
    if (createAtomic(file, text)) continue;
    for (const made of placed.slice(0, i)) fs.rmSync(made.file);
    throw new MootError("refused", `${name} exists, and nothing is ever overwritten. Choose another --name.`);
  }
}

export const loadScaffolder = (input: unknown): Promise<Scaffolder> =>
  STARTERS[parseInput(newInput, input).kind].scaffolder?.() as Promise<Scaffolder>;

/** Checks the input as far as it goes. It calls no model and writes nothing. */
export function sketchStudy(input: unknown, scaffolder: Scaffolder, context: Context) {
  const options = parseInput(newInput, input);
  const given = givenAnswers(options);
  const defaults = Object.fromEntries(newQuestions(options.kind).map((question) => [question.id, question.default]));
  const answers = { ...defaults, ...given, name: nameFor(options, scaffolder, context) };
  return { options, given, answers, scaffold: scaffolder.build(answers, { ...context, encoding: options.encoding }) };
}

export const newStudy = operation({
  summary: "start a study of your own, as files to edit",
  example: 'new panel --pitch pitch.md --audience "Parents who cycle to work" --draft',
  section: "start",
  input: newInput,
  async run(input, plain): Promise<NewResult> {
    const { pitch, task, encoding } = input;
    const context = { ...plain, encoding };
    // A file that the run would refuse is refused before anything is written.
    const typed = pitch ?? task;
    const isFile = typed !== undefined && namesFile(typed, context);
    const shown = isFile ? await loadDocument(context, typed, { isCode: typed === task }) : undefined;
    if (shown?.picture && typed === task) throw invalidInput("A fan-out's task must be text.");
    if (shown?.picture && typed === "-")
      throw invalidInput("A picture cannot be piped in here. Copy it into the project, and name it.");
    // What is piped in is saved as its text.
    if (typed === "-" && shown?.note) context.stdin = Buffer.from(shown.text);
    const scaffolder = await loadScaffolder(input);
    const { options, given, answers, scaffold } = sketchStudy(input, scaffolder, context);
    const { name } = answers;
    if (given.draft && !given.audience)
      throw invalidInput('A draft needs a sentence to start from: add --audience "Who they are".');
    const backend = pick(options, backendFlags);
    const drafted = given.draft ? await scaffolder.draft?.(answers, backend, context) : undefined;
    const { files, run, notes: ownNotes } = drafted ?? scaffold;
    const notes = shown?.note ? [shown.note, ...ownNotes] : ownNotes;
    createAll(context, files);
    const command = Array.isArray(backend.command) ? backend.command.map(shellWord).join(" ") : backend.command;
    const words = argumentsOf({ ...run, encoding, ...backend, command, yes: undefined }, studyOptions).map(shellWord);
    const next = `moot run ${words.join(" ")}`;
    return { status: "created", kind: options.kind, name, files: Object.keys(files), notes, next };
  },
  view: ({ kind, files, notes }) => [heading(2, `A new ${nounFor(kind)}:`), list(files), ...notes.map(paragraph)],
});
