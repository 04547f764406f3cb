import { MootError } from "../../error.ts";
import { draftedProfile, fillYaml, questionValues } from "../../intake/scaffold.ts";
import type { Context } from "../../runner/context.ts";
import { loadInput } from "../../store/project.ts";
import { namesFile, type Scaffold, type Scaffolder, scaffoldText } from "../scaffold.ts";
import type { DraftedProfile } from "./draft-profile.ts";

interface PitchAnswers {
  name: string;
  pitch?: string;
  question: string;
}

type PanelAnswers = PitchAnswers & { audience: string; n: number };

/** What the units read. A file of the project is read where it lies; typed or piped text gets a file. */
export function materialScaffold(key: string, name: string, typed: string, context: Context): Scaffold {
  const isFile = namesFile(typed, context);
  const source = isFile ? loadInput(context, typed) : { name: `--${key}`, text: typed };
  if (!source.text.trim()) throw new MootError("invalid-input", `${source.name} is empty. Put the ${key} in it.`);
  const file = isFile && typed !== "-" ? typed : `${name}/${key}.md`;
  const files = file === typed ? {} : { [file]: `${source.text.trimEnd()}\n` };
  return { files, run: { context: `${key}=${file}` }, notes: [] };
}

const pitchScaffold = ({ name, pitch }: PitchAnswers, context: Context): Scaffold => ({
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

function buildPanel(answers: PanelAnswers, context: Context, drafted?: DraftedProfile): Scaffold {
  const { name, question, audience, n } = answers;
  const pitch = pitchScaffold(answers, context);
  const file = `${name}/profile.yml`;
  const plain = scaffoldText("panel/profile.yml");
  const profile = drafted ? draftedProfile(plain, drafted.profile, drafted.by) : fillYaml(plain, { target: audience });
  const grouping = drafted && { "tally.groupBy": drafted.profile.dimensions.map((dimension) => dimension.name) };
  const note = drafted
    ? `${file} is model-drafted, by ${drafted.by}. Its groups and shares are guesses: read it before you run it.`
    : `${file} has placeholder groups. Put in what you know of your audience.`;
  const files = { [file]: profile, ...pitch.files };
  const rest = { files, run: { profile: file, ...pitch.run, n }, notes: [...pitch.notes, note] };
  return pollScaffold("panel", name, { ...questionValues(name, question), ...grouping }, rest);
}

export const panelScaffolder: Scaffolder<PanelAnswers> = {
  build: buildPanel,
  async draft(answers, flags, context) {
    const { draftProfile } = await import("./draft-profile.ts");
    return buildPanel(answers, context, await draftProfile(answers.audience, flags, context));
  },
};

export const juryScaffolder: Scaffolder<PitchAnswers & { lenses: string[] }> = {
  build(answers, context) {
    const { name, question, lenses } = answers;
    const values = { ...questionValues(name, question), "units.list": lenses.map((lens) => ({ lens })) };
    return pollScaffold("jury", name, values, pitchScaffold(answers, context));
  },
};
