import { draftedProfile, fillYaml, questionValues } from "../../intake/scaffold.ts";
import type { Context } from "../../runner/context.ts";
import { invalidInput, MAX_DOCUMENT_BYTES } from "../../spec/source.ts";
import { loadBytes, loadInput } from "../../store/project.ts";
import { namesFile, type Scaffold, type Scaffolder, scaffoldText } from "../scaffold.ts";
import { DEFAULT_SEGMENTS, defaultProfiles } from "./cards.ts";
import type { DraftedProfile } from "./draft-profile.ts";

interface PitchAnswers {
  name: string;
  pitch?: string;
  question: string;
}

type PanelAnswers = PitchAnswers & { audience?: string; n: number };

/** What the units read. A file of the project is read where it lies; typed or piped text gets a file. */
export function materialScaffold(key: string, name: string, typed: string, context: Context): Scaffold {
  const empty = (what: string) => invalidInput(`${what} is empty. Put the ${key} in it.`);
  if (typed !== "-" && namesFile(typed, context)) {
    const { bytes } = loadBytes(context, typed, MAX_DOCUMENT_BYTES);
    if (!new TextDecoder().decode(bytes).trim()) throw empty(typed);
    return { files: {}, run: { context: `${key}=${typed}` }, notes: [] };
  }
  const source = typed === "-" ? loadInput(context, typed) : { name: `--${key}`, text: typed };
  if (!source.text.trim()) throw empty(source.name);
  const file = `${name}/${key}.md`;
  return { files: { [file]: `${source.text.trimEnd()}\n` }, run: { context: `${key}=${file}` }, notes: [] };
}

export const pitchScaffold = ({ name, pitch }: Omit<PitchAnswers, "question">, context: Context): Scaffold => ({
  ...materialScaffold("pitch", name, pitch ?? scaffoldText("pitch.md"), context),
  notes: pitch ? [] : [`${name}/pitch.md is a sample. Put your own text in it.`],
});

/** Adds the definition, with these values in it, and the template. */
export function pollScaffold(kind: string, name: string, values: Record<string, unknown>, rest: Scaffold): Scaffold {
  const definition = `${name}/definition.yml`;
  const files = {
    [definition]: fillYaml(scaffoldText(`${kind}/definition.yml`), values),
    [`${name}/brief.md`]: scaffoldText(`${kind}/brief.md`),
    ...rest.files,
  };
  return { files, run: { definition, ...rest.run }, notes: rest.notes };
}

interface StartingProfile {
  text: string;
  /** The fields to group by. */
  segments: string[];
  /** What the user should know of the file. */
  about: string;
}

function startingProfile(audience?: string, drafted?: DraftedProfile): StartingProfile {
  if (drafted)
    return {
      text: draftedProfile(scaffoldText("panel/profile.yml"), drafted.profile, drafted.by),
      segments: drafted.profile.dimensions.map(({ name }) => name),
      about: `is model-drafted, by ${drafted.by}. Its groups and shares are guesses: read it before you run it.`,
    };
  const { profile, anyAudience } = defaultProfiles();
  if (audience)
    return {
      text: fillYaml(anyAudience.text, { target: audience }),
      segments: ["money", "outlook"],
      about: "has placeholder groups. Put in what you know of your audience.",
    };
  return {
    text: profile.text,
    segments: DEFAULT_SEGMENTS,
    about: "follows the real shares of US adults. Edit it if your audience is narrower.",
  };
}

function buildPanel(answers: PanelAnswers, context: Context, drafted?: DraftedProfile): Scaffold {
  const { name, question, audience, n } = answers;
  const pitch = pitchScaffold(answers, context);
  const file = `${name}/profile.yml`;
  const { text, segments, about } = startingProfile(audience, drafted);
  const files = { [file]: text, ...pitch.files };
  const rest = { files, run: { profile: file, ...pitch.run, n }, notes: [...pitch.notes, `${file} ${about}`] };
  return pollScaffold("panel", name, { ...questionValues(name, question), "tally.groupBy": segments }, rest);
}

export const panelScaffolder: Scaffolder<PanelAnswers> = {
  build: buildPanel,
  async draft(answers, flags, context) {
    const { draftProfile } = await import("./draft-profile.ts");
    return buildPanel(answers, context, await draftProfile(answers.audience ?? "", flags, context));
  },
};

export const juryScaffolder: Scaffolder<PitchAnswers & { lenses: string[] }> = {
  build(answers, context) {
    const { name, question, lenses } = answers;
    const values = { ...questionValues(name, question), "units.list": lenses.map((lens) => ({ lens })) };
    return pollScaffold("jury", name, values, pitchScaffold(answers, context));
  },
};

export const labelsScaffolder: Scaffolder<{ name: string; lenses: string[] }> = {
  build({ name, lenses }) {
    const items = `${name}/items.csv`;
    const notes = [`${items} is a sample. Give --items your own file, and put your labels in ${name}/definition.yml.`];
    const rest = { files: { [items]: scaffoldText("labels/items.csv") }, run: { items }, notes };
    return pollScaffold("labels", name, { id: name, "units.list": lenses.map((lens) => ({ lens })) }, rest);
  },
};
