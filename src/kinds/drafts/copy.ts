import path from "node:path";
import { REASONS } from "../../engine/shares.ts";
import type { Study } from "../../engine/study.ts";
import { MootError } from "../../error.ts";
import { renderCsv } from "../../render/csv.ts";
import { type Card, cardText } from "../../spec/card.ts";
import type { MemoryFile } from "../../spec/source.ts";
import { fieldsOf } from "../../spec/table/columns.ts";
import { overviewOf } from "../../spec/table/overview.ts";
import { loadTable } from "../../store/documents.ts";
import { newDraftId } from "../../store/drafts.ts";
import { loadManifest, loadStudy } from "../../store/frozen.ts";
import { loadBytes, type Project } from "../../store/project.ts";
import { findRun } from "../../store/runs.ts";
import { readablePath } from "../../store/study-files.ts";
import { spokenName } from "../../text/words.ts";
import type { Council } from "../council/definition.ts";
import { dealAudience, defaultProfiles } from "../poll/cards.ts";
import type { Definition, Poll } from "../poll/definition.ts";
import type { PollInput } from "../poll/options.ts";
import { languageIn } from "../poll/survey/compile.ts";
import { MAX_SHOWN_TEXT, type WrittenQuestion } from "../poll/survey/file.ts";
import type { QuestionType, SurveyQuestion } from "../poll/survey/question.ts";
import { pointsOf, topOf, trailingOptions } from "../poll/survey/scale.ts";
import { createDraft, type StudyDraft } from "./draft.ts";
import type { CouncilForm, FormPiece, SurveyForm } from "./form.ts";
import { formOf } from "./survey-form.ts";
import { keepUpload } from "./uploads.ts";

// A copy is made from what the run froze, since the files that it was made from may have changed.

/** Stores a file with the new draft, and gives its name there. */
type Keep = (file: MemoryFile) => string;

const OWN_BRIEF =
  "That panel had instructions of its own. This copy asks its questions as a survey, so its results may differ.";
const OWN_CARDS = "The audience here is the list of cards that the run was dealt, since their source cannot be copied.";

const REPEATED = "That run asked each card several times. This copy asks each once.";
const UNTIL_SETTLED = "That council stopped once no stance moved. This copy holds every round.";

const TYPES: Record<string, QuestionType> = {
  boolean: "yesno",
  share: "yesno",
  enum: "choice",
  "option-shares": "choice",
  integer: "number",
  number: "number",
};

function pieceOf({ contexts, pictures = {} }: Study, key: string, label: string, keep: Keep): FormPiece {
  const [picture, text = ""] = [pictures[key], contexts[key]];
  if (!picture && text.length <= MAX_SHOWN_TEXT) return { label, text };
  const bytes = picture ? Buffer.from(picture.data, "base64") : Buffer.from(text);
  return {
    label,
    text: "",
    file: keep({ name: (picture ? "picture" : "text") + path.extname(picture?.file ?? "a.txt"), bytes }),
  };
}

function materialOf(study: Poll, keep: Keep): SurveyForm["material"] {
  const { variants } = study.manifest;
  return Object.keys(variants[0]?.files ?? {}).map((name) => {
    const labels = new Map(variants.map(({ files, offer, name: own }) => [files[name] ?? "", offer?.version ?? own]));
    const versions = [...labels].map(([key, label]) =>
      pieceOf(study, key, labels.size > 1 ? label.slice(-80) : "", keep),
    );
    return { name, versions };
  });
}

/** A run holds a scale with its defaults filled in. In a copy they would be ticks that nobody chose. */
function withoutDefaults(question: SurveyQuestion): SurveyQuestion {
  if (question.type !== "scale") return question;
  const isUsual = (marked: string[], usual: string[]): boolean =>
    marked.length === usual.length && marked.every((option) => usual.includes(option));
  const { options, last, top = [] } = question;
  return {
    ...question,
    last: isUsual(last, trailingOptions(options)) ? [] : last,
    top: isUsual(top, topOf(pointsOf(question))) ? undefined : top,
  };
}

/** A panel's answer fields as questions. A survey asks for reasons by itself. */
function questionsOf({ questions, answer }: Definition): WrittenQuestion[] {
  if (questions) return questions.map(withoutDefaults) as WrittenQuestion[];
  const reasons: string[] = Object.values(REASONS).flat();
  const fields = Object.entries(answer.fields).filter(([id]) => !reasons.includes(id));
  return fields.map(([id, field]) => {
    const { values: options, ordered, last, min, max } = Object(field);
    const type = ordered ? "scale" : (TYPES[field.type] ?? "text");
    const bounds = type === "number" ? { min, max } : {};
    return { id, ask: field.description ?? spokenName(id), type, options, last, ...bounds } as WrittenQuestion;
  });
}

const traitsOf = (cards: Card[]): string => JSON.stringify(cards.map(({ id: _, ...traits }) => traits));

/** Whether this audience, as it is today, deals the very cards that the run has. */
async function dealsAgain(project: Project, { manifest, cards }: Poll, audience: PollInput): Promise<boolean> {
  try {
    const population = audience.population && `./${readablePath(project, audience.population)}`;
    const input = { ...audience, population, n: cards.length, seed: manifest.seed ?? 0 };
    return traitsOf((await dealAudience(project, input, "R", defaultProfiles())).cards) === traitsOf(cards);
  } catch (error) {
    if (error instanceof MootError) return false;
    throw error;
  }
}

async function audienceOf(project: Project, study: Poll, keep: Keep) {
  const { audience: told, population } = study.manifest;
  const audience = told?.sent ? told.text : "";
  if (told?.stock && (await dealsAgain(project, study, {}))) return { audience: "" };
  if (audience && (await dealsAgain(project, study, { audience }))) return { audience };
  const { file = "", columns: fields = [], weight = "" } = population ?? {};
  if (file && (await dealsAgain(project, study, { population: file, columns: fields, weight }))) {
    const headers = overviewOf(await loadTable(project, file)).columns.map(({ name }) => name);
    const headerOf = (typed: string): string => headers[fieldsOf(headers).indexOf(fieldsOf([typed])[0] ?? "")] ?? typed;
    const list = {
      file: keep(loadBytes(project, file)),
      columns: fields.map(headerOf),
      weight: weight && headerOf(weight),
    };
    return { audience, list };
  }
  const columns = Object.keys(study.cards[0] ?? {}).filter((field) => field !== "id");
  const csv = renderCsv([columns, ...study.cards.map((card) => columns.map((field) => cardText(card[field])))]);
  const list = { file: keep({ name: "cards.csv", bytes: Buffer.from(csv) }), columns, weight: "" };
  return { audience, list, note: OWN_CARDS };
}

async function copyPanel(project: Project, study: Poll, keep: Keep) {
  const { definition, manifest, template } = study;
  const { title, method = "votes", tally } = definition;
  const { note, ...audience } = await audienceOf(project, study, keep);
  const priceName = manifest.ladder?.context ?? "price";
  const prices = manifest.ladder ? manifest.variants.map(({ values }) => values[priceName] ?? "") : [];
  const form: SurveyForm = {
    ...formOf({ title, method, show: {}, n: manifest.n, questions: questionsOf(definition) }),
    ...audience,
    seed: manifest.seed ?? undefined,
    material: materialOf(study, keep),
    priceName,
    prices: [...new Set(prices)],
    language: languageIn(template) ?? "",
    primary: tally.primary ?? tally.rate ?? "",
  };
  return {
    form,
    notes: [definition.questions ? [] : OWN_BRIEF, note ?? [], manifest.repeat > 1 ? REPEATED : []].flat(),
  };
}

function copyCouncil(study: Study<Council>, keep: Keep) {
  const { topic, rounds, resolve, untilSettled, goal = "", decision = "" } = study.definition;
  const docs = study.definition.docs.map(({ key, name }) => pieceOf(study, key, path.parse(name).name, keep));
  const agents = study.cards.map(({ id }) => id);
  const form: CouncilForm = { kind: "council", topic, agents, docs, decision, goal, rounds, resolve };
  return { form, notes: untilSettled ? [UNTIL_SETTLED] : [] };
}

/** A new draft that asks what a past panel, survey or council asked. */
export async function copyRun(project: Project, run: string): Promise<StudyDraft> {
  const folder = findRun(project, run);
  const study = loadStudy(folder, loadManifest(folder));
  const { kind } = study.manifest;
  const isCouncil = kind === "council" && !(study.definition as Council).diff;
  if (kind !== "panel" && !isCouncil)
    throw new MootError(
      "refused",
      "Only a survey, a panel, or a council that reviewed no code can be copied into a new study.",
    );
  const id = newDraftId();
  const keep: Keep = (file) => keepUpload(project, { id }, file);
  const copy = isCouncil ? copyCouncil(study as Study<Council>, keep) : await copyPanel(project, study as Poll, keep);
  return createDraft(project, copy.form, { ...copy, id, isChanged: true });
}
