import path from "node:path";
import { refuseProblems } from "../../../error.ts";
import { fieldName } from "../../../spec/card.ts";
import { refuseIn } from "../../../spec/document.ts";
import { check, type Problem } from "../../../spec/problems.ts";
import { looksLikeCredentials } from "../../../spec/secrets.ts";
import { parsePrices } from "../../../spec/variants.ts";
import { loadInput, type Project, partsInProject } from "../../../store/project.ts";
import { quoted } from "../../../text/words.ts";
import type { Asking } from "../asking.ts";
import { DEFAULT_SEGMENTS, defaultProfiles } from "../cards.ts";
import { type GivenContext, type Showing, showingOf } from "../contexts.ts";
import { PRESET_SIZE } from "../method.ts";
import type { PollInput } from "../options.ts";
import { surveyDefinition, surveyTemplate } from "./compile.ts";
import { parseSurvey, type Survey } from "./file.ts";

const MAX_GROUPINGS = 5;

interface Written {
  file?: string;
  text?: string;
  label?: string;
}

/** On its own, "-" would be standard input. */
const inFolder = (folder: string, file: string): string => path.join(folder, file).replace(/^-$/, "./-");

function contextOf(folder: string, name: string, written: string | Written): GivenContext {
  const { file, text, label }: Written = typeof written === "string" ? { file: written } : written;
  const value = file === undefined ? name : inFolder(folder, file);
  return { name, value, text, label: label ?? file };
}

/** As the file gives it. */
function ownShowing({ show, variants = {}, ladder = {} }: Survey, folder: string): Showing {
  const [prices] = Object.entries(ladder);
  return {
    fixed: Object.entries(show).map(([name, written]) => contextOf(folder, name, written)),
    versions: Object.entries(variants).flatMap(([name, all]) => all.map((written) => contextOf(folder, name, written))),
    ladder: prices && { name: prices[0], rungs: parsePrices(prices[1]) },
  };
}

/** The file's population, unless a flag names another source of cards. `--columns` and `--weight` replace its own. */
function ownPopulation({ population }: Survey, folder: string, flags: PollInput): PollInput {
  if (!population || flags.population || flags.profile) return {};
  const { file, columns, weight } = population;
  return { population: inFolder(folder, file), columns: flags.columns ?? columns, weight: flags.weight ?? weight };
}

/** A survey may come from a cloned repository, so it cannot send the user's secrets. */
function* secretFiles(project: Project, { fixed, versions }: Showing, population?: string): Generator<Problem> {
  const people: GivenContext[] = population ? [{ name: "file", value: population }] : [];
  for (const [key, contexts] of Object.entries({ show: fixed, variants: versions, population: people })) {
    for (const { name, value, text } of contexts) {
      const parts = text === undefined ? partsInProject(project, value) : undefined;
      const message = `names ${quoted(value)}, which looks like a file of credentials. Show another.`;
      if (parts && looksLikeCredentials(parts.join("/"))) yield { path: [key, name], message };
    }
  }
}

/** The flags replace what the file says of the same name. Their versions replace its versions, and their ladder its ladder. */
function overlaid(own: Showing, flags: Showing): Showing {
  const flagged = [...flags.fixed, ...flags.versions, flags.ladder].map((context) => context?.name);
  const isKept = ({ name }: { name: string }): boolean => !flagged.includes(name);
  const versions = flags.versions.length ? flags.versions : own.versions.filter(isKept);
  const ladder = flags.ladder ?? (own.ladder && isKept(own.ladder) ? own.ladder : undefined);
  const varied = [versions[0]?.name, ladder?.name];
  const lost = own.versions[0]?.name;
  if (lost && !varied.includes(lost) && !flagged.includes(lost) && !own.fixed.some(({ name }) => name === lost))
    refuseProblems([
      `The survey has variants of "${lost}", and only one thing can have variants. Choose one of them with --context ${lost}=FILE.`,
    ]);
  const kept = own.fixed.filter(({ name }) => !varied.includes(name) && !flagged.includes(name));
  return { fixed: [...kept, ...flags.fixed], versions, ladder };
}

/** What a file of questions asks. */
export function loadSurvey(project: Project, typed: string, flags: PollInput): Asking {
  refuseProblems(flags.definition || flags.preset ? ["Give --survey alone, without --definition or --preset."] : []);
  const source = loadInput(project, typed);
  const survey = parseSurvey(source);
  const own = ownShowing(survey, path.dirname(typed));
  const people = ownPopulation(survey, path.dirname(typed), flags);
  refuseIn(source, secretFiles(project, own, people.population));
  const showing = overlaid(own, showingOf(flags));
  const given = [...showing.fixed, ...showing.versions].map(({ name }) => name);
  // What is shown keeps the file's order, whatever replaces it.
  const shown = [...new Set([...Object.keys(survey.show).filter((name) => given.includes(name)), ...given])];
  const contexts = { shown, price: showing.ladder?.name };
  const method = flags.method ?? survey.method;
  const written = surveyDefinition(survey, contexts, method);
  const badNames = written.brief.context.flatMap((name) => check(fieldName, name).problems ?? []);
  refuseProblems(badNames.map(({ message }) => `A context's name ${message}`));
  const n = flags.n ?? survey.n ?? PRESET_SIZE[method];
  return {
    source,
    written,
    stock: defaultProfiles(),
    input: { ...flags, ...people, audience: flags.audience ?? survey.audience, n, seed: flags.seed ?? survey.seed },
    showing: () => showing,
    template: () => ({ name: source.name, text: surveyTemplate(survey, contexts) }),
    definition({ segments = [], audience }) {
      const groupBy = audience?.stock ? DEFAULT_SEGMENTS : segments.slice(0, MAX_GROUPINGS);
      return { ...written, tally: { ...written.tally, groupBy } };
    },
  };
}
