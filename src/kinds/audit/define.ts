import { randomInt } from "node:crypto";
import { loadConfig } from "../../catalog/config.ts";
import { askedAsShares } from "../../engine/shares.ts";
import type { Variant } from "../../engine/study.ts";
import { refuseProblems } from "../../error.ts";
import { type Card, type CardValue, unitId } from "../../spec/card.ts";
import { readData } from "../../spec/document.ts";
import { flagName, pick } from "../../spec/option.ts";
import { type PastQuestion, parsePastSurvey } from "../../spec/past-survey.ts";
import { invalidInput } from "../../spec/source.ts";
import { loadAudits } from "../../store/audits.ts";
import { loadTable } from "../../store/documents.ts";
import { loadBundled, type Project } from "../../store/project.ts";
import { type Defined, type KindInput, refuseOtherOptions } from "../kind.ts";
import { type Dealt, dealAudience, defaultProfiles, tellingAudience } from "../poll/cards.ts";
import { parseDefinition } from "../poll/definition.ts";
import { underMethod } from "../poll/method.ts";
import type { PollInput } from "../poll/options.ts";
import { type AskedQuestion, type AuditDefinition, CHOICE, type Product } from "./definition.ts";
import { AUDIENCE_OPTIONS, type AuditOptions } from "./options.ts";

const SURVEY_CARDS = 6;
export const MAX_SURVEY_CARDS = 200;

const DISCLOSURE =
  "Simulated units are not people. An audit can show that a model is not to be believed; it cannot show that it is right.";

type Traits = Record<string, CardValue>;

interface Controls {
  people: Traits[];
  budgets: { tight: Traits; ample: Traits };
  products: { name: string; wordings: string[]; dearer: string; absurd: string }[];
}

type AuditInput = KindInput<AuditOptions> & PollInput;

function controlCards({ people, budgets }: Controls): Card[] {
  const traits = people.flatMap((person) => [budgets.tight, budgets.ample].map((budget) => ({ ...person, ...budget })));
  return traits.map((own, i) => ({ id: unitId("C", i, traits.length), ...own }));
}

/** The texts of a run, each as a variant of its own. `add` gives the variant's place. */
function collectTexts(values: Record<string, string>) {
  const variants: Variant[] = [];
  const contexts: Record<string, string> = {};
  function add(context: string, name: string, text: string): number {
    const key = `${context}-${variants.length + 1}`;
    contexts[key] = text;
    return variants.push({ name, files: { [context]: key }, values }) - 1;
  }
  return { variants, contexts, add };
}

/** The options keep the order in which the people saw them. */
function questionOf({ options, counts }: PastQuestion, variant: number): AskedQuestion {
  const fields = { [CHOICE]: { type: "enum", values: options, description: "What is your answer?" } } as const;
  return { variant, options, counts, answer: askedAsShares({ fields, required: [CHOICE] }, CHOICE) };
}

async function loadBackTest(project: Project, input: AuditInput): Promise<Dealt & { questions: PastQuestion[] }> {
  const { against, n = SURVEY_CARDS } = input;
  if (!against) {
    const given = Object.keys(pick(input, AUDIENCE_OPTIONS));
    const advice = "Add --against FILE, or leave it out.";
    refuseProblems(given.map((key) => `${flagName(key)} is for the cards that answer a past survey. ${advice}`));
    return { cards: [], questions: [] };
  }
  if (n > MAX_SURVEY_CARDS)
    throw invalidInput(`An audit asks each question of ${MAX_SURVEY_CARDS} cards at most. Lower --n.`);
  const { questions, notes } = parsePastSurvey(await loadTable(project, against));
  const dealt = await dealAudience(project, { ...input, n }, "S", defaultProfiles());
  return { ...dealt, questions, notes: [...notes, ...(dealt.notes ?? [])] };
}

/** The controls are put in the buyer panel's own words, so that the audit measures what a panel will get. */
export async function defineAudit(input: AuditInput, project: Project): Promise<Defined<AuditDefinition>> {
  refuseOtherOptions(input, ["audit", "against", ...Object.keys(AUDIENCE_OPTIONS)], "an audit");
  if (input.preset) throw invalidInput("--preset does not apply to an audit. Leave it out.");
  // A damaged audit would keep this one from being saved, so it is refused before anything is paid for.
  loadAudits(project);
  const seed = input.seed ?? randomInt(2 ** 31);
  const backTest = await loadBackTest(project, { ...input, seed });
  const controls = readData(loadBundled("audits", "controls.yml")) as Controls;
  const buyers = underMethod(parseDefinition(loadBundled("presets", "buyer-panel", "definition.yml")), "shares");
  const { variants, contexts, add } = collectTexts(buyers.brief.optional ?? {});
  const products = controls.products.map(
    ({ name, wordings, dearer, absurd }): Product => ({
      name,
      wordings: wordings.map((text, i) => add("pitch", `${name}, wording ${i + 1}`, text)),
      dearer: add("pitch", `${name}, dearer`, dearer),
      absurd: add("pitch", `${name}, absurd`, absurd),
    }),
  );
  const cards = controlCards(controls);
  const calls = cards.length * variants.length + backTest.cards.length * backTest.questions.length;
  const questions = backTest.questions.map((question, i) =>
    questionOf(question, add("question", `question ${i + 1}`, question.text)),
  );
  const asking = loadBundled("audits", "question.md").text;
  const definition: AuditDefinition = {
    kind: "audit",
    id: "audit",
    title: "Audit of a model",
    disclosure: DISCLOSURE,
    controlCards: cards.length,
    products,
    answer: buyers.answer,
    questions,
    questionTemplate: input.audience ? tellingAudience(asking, backTest) : asking,
  };
  const audience = backTest.audience && { ...backTest.audience, sent: backTest.target !== undefined };
  const setup = { seed, variants, repeat: 1, calls, audience, optionOrder: {} };
  const template = loadBundled("presets", "buyer-panel", "brief.md").text;
  const draft = {
    definition,
    template,
    cards: [...cards, ...backTest.cards],
    contexts,
    setup,
    notes: backTest.notes ?? [],
  };
  return { draft, config: loadConfig(project), settled: { audit: true } };
}
