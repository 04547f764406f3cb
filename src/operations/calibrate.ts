import fs from "node:fs";
import * as z from "zod";
import { MIN_REAL_ANSWERS } from "../analysis/ppi.ts";
import { randomStream, shuffled } from "../analysis/random.ts";
import type { Field } from "../engine/fields/index.ts";
import type { Study, Variant } from "../engine/study.ts";
import { conclude } from "../kinds/conclude.ts";
import { kindOf, readRun, withRun } from "../kinds/index.ts";
import type { Poll } from "../kinds/poll/definition.ts";
import { comparedPrice, shownVariants, variantNames } from "../kinds/poll/offers.ts";
import { parseRealAnswers } from "../kinds/poll/real-answers.ts";
import {
  answerColumn,
  RUN_COLUMN,
  refuseOtherRun,
  refuseOwnSheet,
  SEEN_COLUMN,
  seenCell,
  variantInSheet,
} from "../kinds/poll/sheet.ts";
import { answersByVariant } from "../kinds/poll/tally/answers.ts";
import { type Calibration, calibrationOf, type RealAnswers, recordsAdding } from "../kinds/poll/tally/calibration.ts";
import { scoringOf, testedFields } from "../kinds/poll/tally/fields.ts";
import { answersOf } from "../kinds/poll/tally/tally.ts";
import { askOf, wordsOf } from "../kinds/poll/tally/words.ts";
import { PANEL } from "../kinds/poll/traits.ts";
import { calibrationMethod, layoutCalibration } from "../kinds/poll/view/calibration.ts";
import { calibrationVerdict, soFar } from "../kinds/poll/view/headline.ts";
import { renderCsv } from "../render/csv.ts";
import { type Doc, notice, paragraph } from "../render/doc.ts";
import type { Context, Result } from "../runner/context.ts";
import { fileOption, option, someText } from "../spec/option.ts";
import { invalidInput, type Rows } from "../spec/source.ts";
import { parseTable, type TableSource } from "../spec/table/table.ts";
import { loadTable } from "../store/documents.ts";
import { writeAtomic } from "../store/files.ts";
import { nextToFinish } from "../store/next-command.ts";
import type { OpenRun } from "../store/open-run.ts";
import { outputPath } from "../store/project.ts";
import { runName } from "../store/runs.ts";
import { encodingInput } from "../store/text.ts";
import { shellWord } from "../text/escape.ts";
import { count, either, inQuotes, quoted, withArticle } from "../text/words.ts";
import { operation } from "./operation.ts";

const input = z.strictObject({
  run: runName,
  real: fileOption<Rows>("a table of real answers, with the columns id and the field; - is standard input"),
  encoding: encodingInput,
  sample: option(z.int().min(MIN_REAL_ANSWERS), "<size>", "draw the people to ask, as a sheet to fill in"),
  out: option(someText, "<file>", "where that sheet goes (default: RUN-sample.csv)"),
  field: option(z.string(), "<name>", "a yes/no or number field (default: the rate, or else the first number)"),
  variant: option(z.string(), "<name>", "the variant or price that the people saw (default: as the sheet says)"),
});

/** The lines of a sheet that draws nobody, but must say what its people see. */
const OPEN_LINES = 50;

type Options = z.infer<typeof input>;

export type CalibrateResult = Result & { run: string } & (
    | { status: "calibrated"; disclosure: string; finding: string; calibration: Calibration; notes: string[] }
    | { status: "sampled"; path: string; field: string; people: number; lines: number; population: string }
  );

function panelOf(study: Study): Poll {
  if (kindOf(study.manifest).poll?.isSample) return study as Poll;
  const { id, kind } = study.manifest;
  throw invalidInput(`${id} is ${withArticle(kind)}. Only a panel stands for people: name one.`);
}

/** The fields that real answers can be given to, the usual one first. */
function usableFields({ definition }: Poll): string[] {
  const tested = testedFields(definition).map(({ field }) => field);
  const names = new Set([...tested, ...Object.keys(definition.answer.fields)]);
  return [...names].filter((name) => {
    const scoring = scoringOf(definition, name);
    return scoring && !scoring.options;
  });
}

function fieldOf(study: Poll, typed?: string): string {
  const usable = usableFields(study);
  const name = typed ?? usable[0];
  if (name && usable.includes(name)) return name;
  if (usable.length === 0)
    throw invalidInput("Calibration needs a yes/no or number field, and this panel's answer has none.");
  throw invalidInput(`--field must be ${either(usable)}, not ${quoted(typed)}.`);
}

/** With versions and a ladder, a version's name means that version at the compared price. */
function variantOf({ manifest }: Poll, typed?: string): number {
  const { variants } = manifest;
  if (variants.length === 1 && typed !== undefined)
    throw invalidInput("This run has no variants. Leave out --variant.");
  if (variants.length === 1) return 0;
  const names = variantNames(manifest);
  const index = variants.findIndex(({ name }, place) => name === typed || names[place] === typed);
  if (index >= 0) return index;
  const shown = shownVariants(manifest).map((place) => shellWord(names[place] as string));
  const price = comparedPrice(manifest);
  const example = shellWord(variants.at(-1)?.name as string);
  const others = price ? ` That means at ${price.name}. For another ${price.context}, write it as in ${example}.` : "";
  throw invalidInput(`Say which version the people saw: --variant ${either(shown)}.${others}`);
}

/** What the people saw. The sheet and the user must agree, where both say. */
function variantSeen(study: Poll, source: TableSource, column: string, typed?: string): number {
  const { id, variants } = study.manifest;
  const sheet = parseTable(source, [column]);
  refuseOtherRun(source.name, sheet, id);
  const written = variantInSheet(source.name, sheet, variants);
  if (written !== undefined && typed === undefined) return written;
  const chosen = variantOf(study, typed);
  if (written === undefined || written === chosen) return chosen;
  const [own, other] = [written, chosen].map((place) => inQuotes((variants[place] as Variant).name));
  throw invalidInput(`${source.name} is for ${own}, but you chose ${other}. Choose ${own}, or use another sheet.`);
}

export interface CalibrationChoices {
  /** `takes` is what a cell may hold. */
  fields: { id: string; ask: string; takes: string }[];
  variants: string[];
  fewest: number;
  /** Given where the cards were dealt from a list of people: its file, and how many can be drawn. */
  population?: { file: string; most: number };
}

/** Nothing for a run that cannot be calibrated. */
export function calibrationChoices(study: Study): CalibrationChoices | undefined {
  if (!kindOf(study.manifest).poll?.isSample) return undefined;
  const { definition, manifest } = panelOf(study);
  const fields = usableFields(panelOf(study)).map((id) => {
    const options = definition.questions?.find((question) => question.id === id)?.options ?? [];
    const plain = scoringOf(definition, id)?.measure === "mean" ? "a number" : "yes or no";
    return { id, ask: askOf(definition, id), takes: either(options) || plain };
  });
  const variants = manifest.variants.length > 1 ? manifest.variants.map(({ name }) => name) : [];
  const population = manifest.population && { file: manifest.population.file, most: manifest.n };
  return fields.length ? { fields, variants, fewest: MIN_REAL_ANSWERS, population } : undefined;
}

/** The sheet to fill in: a line for each person drawn, or with no `sample` lines for anyone. It shows no simulated answer, so nobody is led. */
export function sheetOf(study: Study, options: Pick<Options, "sample" | "field" | "variant">) {
  const { id, n, seed, population, variants } = study.manifest;
  const { sample } = options;
  const field = fieldOf(panelOf(study), options.field);
  const variant = variants[variantOf(panelOf(study), options.variant)] as Variant;
  const hasVariants = variants.length > 1;
  const head = hasVariants ? [SEEN_COLUMN, field] : [field];
  const line = hasVariants ? [seenCell(variant), ""] : [""];
  if (!sample) return { field, people: 0, text: renderCsv([head, ...Array(hasVariants ? OPEN_LINES : 0).fill(line)]) };
  if (!population)
    throw invalidInput(
      `${id} was dealt from a profile, so its cards are nobody to ask. Deal a panel with --population.`,
    );
  if (sample > n) throw invalidInput(`${id} has ${count(n, "unit")}. Use --sample ${n} or less.`);
  const drawn = new Set(shuffled(study.cards, randomStream(`${seed}:sample`)).slice(0, sample));
  const rows = study.cards.flatMap((card, i) => (drawn.has(card) ? [[card.id, population.rows[i], id, ...line]] : []));
  return {
    field,
    people: new Set(rows.map(([, row]) => row)).size,
    text: renderCsv([["id", "row", RUN_COLUMN, ...head], ...rows]),
  };
}

function drawSample(context: Context, study: Poll, size: number, options: Options): CalibrateResult {
  const { id, population, variants } = study.manifest;
  const { field, people, text } = sheetOf(study, options);
  const variant = variants[variantOf(study, options.variant)]?.name;
  const typed = options.out ?? `${id}-sample.csv`;
  const path = outputPath(context, typed);
  if (fs.existsSync(path)) throw invalidInput(`${typed} exists, and may hold answers. Name another file with --out.`);
  writeAtomic(path, text);
  const flags = [...(options.field ? ["--field", field] : []), ...(variant ? ["--variant", variant] : [])];
  const next = ["moot", "calibrate", id, "--real", typed, ...flags].map(shellWord).join(" ");
  return { status: "sampled", run: id, path, field, people, lines: size, population: population?.file ?? "", next };
}

async function takeAnswers(context: Context, run: OpenRun, file: string, options: Options): Promise<CalibrateResult> {
  const study = panelOf(run.study);
  const { id, population } = study.manifest;
  const field = fieldOf(study, options.field);
  const people = population && new Map(study.cards.map((card, i) => [card.id, population.rows[i] as number]));
  const source = await loadTable({ ...context, encoding: options.encoding }, file);
  if (people) refuseOwnSheet(source, [...people.keys()]);
  const column = answerColumn(source, field, askOf(study.definition, field));
  const variant = variantSeen(study, source, column, options.variant);
  const { questions, answer } = study.definition;
  const scale = questions?.find(({ id, type }) => id === field && ["scale", "nps"].includes(type));
  const { notes, ...given } = parseRealAnswers(source, column, scale ?? (answer.fields[field] as Field), people);
  const real: RealAnswers = { version: 1, field, variant, ...given };
  if (real.answers.length < MIN_REAL_ANSWERS) {
    const held = count(real.answers.length, "answer");
    throw invalidInput(
      `${source.name} has ${held} for ${field}. Fill in at least ${MIN_REAL_ANSWERS}; 50 is far better.`,
    );
  }
  const calibration = calibrationOf(study, answersByVariant(study, run.state), real);
  if (!calibration)
    throw invalidInput(`No unit of ${id} has given ${field} yet. Finish the run first: moot inspect ${id}`);
  const { name, offer } = study.manifest.variants[variant] as Variant;
  if (offer) notes.push(`The people are taken to have seen ${name}.`);
  for (const record of recordsAdding(run.state, real)) run.append(record);
  await conclude(run, context);
  const { disclosure } = study.definition;
  const finding = soFar(calibrationVerdict(wordsOf(study, PANEL), calibration), answersOf(study, run.state));
  const next = nextToFinish(run) ?? `moot tally ${id}`;
  return { status: "calibrated", run: id, disclosure, finding, calibration, notes, next };
}

function view(result: CalibrateResult): Doc | string {
  if (result.status === "calibrated") {
    const { disclosure, finding, calibration, notes } = result;
    return [
      notice(disclosure),
      paragraph(finding),
      ...layoutCalibration(calibration),
      ...calibrationMethod([calibration]),
      ...notes.map(paragraph),
    ];
  }
  return (
    `Drew ${result.people} people at random: ${result.path}\n` +
    `"row" is each person's row in ${result.population}, where the header is row 1. Ask them all, and fill in "${result.field}". ` +
    "Leave it blank for whoever does not reply; ask nobody in their place." +
    (result.lines > result.people ? " Ask a person who is on several lines once: the answer counts for each." : "")
  );
}

export const calibrate = operation({
  summary: "check and correct a panel with real people's answers",
  example: "calibrate latest --real answers.csv",
  section: "read",
  tool: "moot_result",
  isRepeatable: true,
  input,
  async run(options, context): Promise<CalibrateResult> {
    const { run, real, sample, out } = options;
    if (sample && !real) return drawSample(context, panelOf(readRun(context, run).study), sample, options);
    if (real && !sample && !out) return withRun(context, run, (open) => takeAnswers(context, open, real, options));
    throw invalidInput(
      "Give either --sample N [--out FILE] to draw the people to ask, or --real FILE with their answers.",
    );
  },
  view,
});
