import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { MootError, refuseProblems } from "../error.ts";
import { studyOptions } from "../kinds/define.ts";
import type { KindName } from "../kinds/index.ts";
import { KINDS, kindOf } from "../kinds/index.ts";
import type { Scaffolder } from "../kinds/scaffold.ts";
import { namesFile } from "../kinds/scaffold.ts";
import type { Context, Result } from "../runner/context.ts";
import { backendFlags } from "../runner/flags.ts";
import { matching } from "../spec/card.ts";
import { size } from "../spec/config.ts";
import { roundsSchema } from "../spec/council.ts";
import { parseIntake, type Question, questionsOf, valueProblems } from "../spec/intake.ts";
import { argumentsOf, pick } from "../spec/option.ts";
import { parseInput } from "../spec/problems.ts";
import { loadDocument } from "../store/documents.ts";
import { createAtomic, listFolder, loadFile } from "../store/files.ts";
import { bundled, outputPath } from "../store/project.ts";
import { encodingInput } from "../store/text.ts";
import { shellWord } from "../text/escape.ts";

const text = z.string().trim();

const answerInput = {
  pitch: text.optional().describe("What a panel or a jury reads: a file, or the text itself."),
  question: text.optional().describe("The yes-or-no question that is counted."),
  audience: text.optional().describe("Who a panel stands for, in one sentence."),
  draft: z.boolean().optional().describe("Have a backend draft the profile from that sentence."),
  n: size.optional().describe("A panel's size."),
  lenses: z.array(text).optional().describe("A jury's angles."),
  task: text.optional().describe("What each agent of a fan-out does."),
  scopes: z.array(text).optional().describe("A file or folder for each agent of a fan-out."),
  topic: text.optional().describe("The question put to a council."),
  decision: text.optional().describe('The stances to choose from: "Proceed / Defer / Reject".'),
  agents: z.array(text).optional().describe("A council's roles."),
  rounds: roundsSchema.optional(),
};

const ADDRESS = { backend: true, model: true, baseUrl: true, apiKeyEnv: true, command: true };

const kindNames = Object.keys(KINDS).filter((kind) => kindOf({ kind }).scaffolder) as KindName[];

export const newInput = z.strictObject({
  kind: z.enum(kindNames).default("panel"),
  name: matching(/^[a-z0-9][a-z0-9-]{0,63}$/, "1 to 64 lowercase letters, digits or -")
    .optional()
    .describe("The folder, or a council's preset."),
  encoding: encodingInput,
  ...answerInput,
  ...backendFlags,
});

type Options = z.output<typeof newInput>;

export interface NewResult extends Result {
  status: "created";
  kind: KindName;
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
  const namesBackend = Object.keys(pick(options, ADDRESS)).length > 0;
  const canDraft = questions.some(({ id }) => id === "draft");
  const implied = canDraft && options.audience && namesBackend ? { draft: true } : {};
  const given = { ...implied, ...pick(options, answerInput) };
  refuseProblems(
    Object.entries(given).flatMap(([id, value]) => {
      const question = questions.find((one) => one.id === id);
      if (!question) return `--${id} does not apply to a ${options.kind}. Leave it out, or name another kind.`;
      return valueProblems(question, value).map((problem) => `--${id} ${problem}`);
    }),
  );
  return given;
}

/** The name asked for, or else the first of `panel`, `panel-2`… that is free. */
function freeName({ kind, name }: Options, scaffolder: Scaffolder, context: Context): string {
  const isTaken = (candidate: string): boolean => {
    if (scaffolder.isTaken) return scaffolder.isTaken(candidate, context);
    const folder = path.join(context.dir, candidate);
    return fs.existsSync(folder) && (!fs.statSync(folder).isDirectory() || listFolder(folder).length > 0);
  };
  if (name && isTaken(name))
    throw new MootError("refused", `"${name}" is in use, and nothing is ever overwritten. Choose another --name.`);
  let free = name ?? kind;
  for (let n = 2; isTaken(free); n++) free = `${kind}-${n}`;
  return free;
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
  kindOf(parseInput(newInput, input)).scaffolder?.() as Promise<Scaffolder>;

/** Checks the input as far as it goes. It calls no model and writes nothing. */
export function sketchStudy(input: unknown, scaffolder: Scaffolder, context: Context) {
  const options = parseInput(newInput, input);
  const given = givenAnswers(options);
  const defaults = Object.fromEntries(newQuestions(options.kind).map((question) => [question.id, question.default]));
  const answers = { ...defaults, ...given, name: freeName(options, scaffolder, context) };
  return { options, given, answers, scaffold: scaffolder.build(answers, { ...context, encoding: options.encoding }) };
}

/** Writes a study as short commented files, and gives the command that runs it. */
export async function newStudy(input: z.input<typeof newInput>, plain: Context): Promise<NewResult> {
  const { pitch, task, encoding } = parseInput(newInput, input);
  const context = { ...plain, encoding };
  // A file that the run would refuse is refused before anything is written.
  for (const typed of [pitch, task]) if (typed && namesFile(typed, context)) await loadDocument(context, typed);
  const scaffolder = await loadScaffolder(input);
  const { options, given, answers, scaffold } = sketchStudy(input, scaffolder, context);
  const { name } = answers;
  if (given.draft && !given.audience)
    throw new MootError("invalid-input", 'A draft needs a sentence to start from: add --audience "Who they are".');
  const backend = pick(options, backendFlags);
  const drafted = given.draft ? await scaffolder.draft?.(answers, backend, context) : undefined;
  const { files, run, notes } = drafted ?? scaffold;
  createAll(context, files);
  const command = Array.isArray(backend.command) ? backend.command.map(shellWord).join(" ") : backend.command;
  const words = argumentsOf({ ...run, encoding, ...backend, command, yes: undefined }, studyOptions).map(shellWord);
  const next = `moot run ${words.join(" ")}`;
  return { status: "created", kind: options.kind, name, files: Object.keys(files), notes, next };
}
