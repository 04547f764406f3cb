import { mean, sum, tidied } from "../../analysis/describe.ts";
import type { Scores } from "../../analysis/pairs.ts";
import { totalVariation } from "../../analysis/shares.ts";
import type { AuditFigures } from "../../engine/audit.ts";
import type { OptionCounts } from "../../engine/fields/enum.ts";
import type { AnswerValue } from "../../engine/fields/field-type.ts";
import { PEOPLE } from "../../engine/fields/share.ts";
import { type Provenance, provenanceOf } from "../../engine/provenance.ts";
import { isOwed, type State } from "../../engine/state.ts";
import type { Card } from "../../spec/card.ts";
import { given } from "../poll/tally/answers.ts";
import { type Control, controlsOf, rewordingEffect } from "./controls.ts";
import { type AskedQuestion, type AuditStudy, BUYS, CHOICE, jobId } from "./definition.ts";
import { auditProcedure } from "./procedure.ts";

/** More than three quarters, so that a model which fails one kind of control on every product does not pass. */
const PASS_MARK = 0.8;

/** One question of the past survey. The lists are in the order of its options. */
export interface BackTest {
  text: string;
  options: string[];
  /** How many cards answered. */
  cards: number;
  people: number[];
  simulated: number[];
  /** The total variation from the people's shares: of the model's, and of equal ones. */
  error: number;
  uniformError: number;
}

/** audit.json. */
export interface Audit extends AuditFigures, Provenance {
  schemaVersion: 1;
  run: string;
  disclosure: string;
  /** Null unless exactly one model answered. The model is null too where it is not known, as for a host. */
  backend: string | null;
  model: string | null;
  /** False while answers are still owed. */
  complete: boolean;
  answers: { planned: number; valid: number; owed: number };
  results: Control[];
  /** Only the questions that got an answer. */
  backTest: BackTest[];
}

const valuesFor = (state: State, cards: Card[], variant: number, field: string): (AnswerValue | undefined)[] =>
  cards.map(({ id }) => state.jobs.get(jobId(id, variant))?.answer?.[field]);

function backTestOf(study: AuditStudy, state: State, question: AskedQuestion): BackTest[] {
  const { definition, cards, manifest, contexts } = study;
  const { variant, options, counts } = question;
  const answers = given(valuesFor(state, cards.slice(definition.controlCards), variant, CHOICE)) as OptionCounts[];
  if (answers.length === 0) return [];
  const people = counts.map((times) => tidied(times / sum(counts)));
  const simulated = options.map((option) => tidied(mean(answers.map((answer) => answer[option] ?? 0)) / PEOPLE));
  const error = tidied(totalVariation(simulated, people));
  const uniform = options.map(() => 1 / options.length);
  const uniformError = tidied(totalVariation(uniform, people));
  const text = contexts[manifest.variants[variant]?.files.question ?? ""] ?? "";
  return [{ text, options, cards: answers.length, people, simulated, error, uniformError }];
}

export function summarizeAudit(study: AuditStudy, state: State): Audit {
  const { manifest, definition, cards } = study;
  const sharesFor = (variant: number): Scores =>
    valuesFor(state, cards.slice(0, definition.controlCards), variant, BUYS).map((value) =>
      value === undefined ? value : Number(value) / PEOPLE,
    );
  const results = definition.products.flatMap((product) => controlsOf(product, sharesFor));
  const controls = { passed: results.filter(({ passed }) => passed).length, of: results.length };
  const backTest = definition.questions.flatMap((question) => backTestOf(study, state, question));
  const meanOf = (key: "error" | "uniformError"): number | null =>
    backTest.length ? tidied(mean(backTest.map((own) => own[key]))) : null;
  const jobs = [...auditProcedure(study).jobs(0)].map(({ id }) => state.jobs.get(id));
  const answers = {
    planned: jobs.length,
    valid: jobs.filter((job) => job?.answer).length,
    owed: jobs.filter(isOwed).length,
  };
  const provenance = provenanceOf(study, state);
  const [only] = provenance.answeredBy.length === 1 ? provenance.answeredBy : [];
  return {
    schemaVersion: 1,
    run: manifest.id,
    disclosure: definition.disclosure,
    backend: only?.backend ?? null,
    model: only?.model ?? null,
    at: manifest.createdAt,
    complete: answers.owed === 0,
    answers,
    passed: answers.owed === 0 && controls.passed >= PASS_MARK * controls.of,
    controls,
    rewording: rewordingEffect(definition.products, sharesFor),
    error: meanOf("error"),
    uniformError: meanOf("uniformError"),
    questions: backTest.length,
    results,
    backTest,
    ...provenance,
  };
}
