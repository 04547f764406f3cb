import fs from "node:fs";
import path from "node:path";
import { findAgent } from "../catalog/find.ts";
import { MootError } from "../error.ts";
import { agentName, draftedProfile, fillYaml, questionValues, unitsFor } from "../intake/scaffold.ts";
import type { Context } from "../runner/context.ts";
import { decisionWords, rosterSchema } from "../spec/council.ts";
import { parseInput } from "../spec/problems.ts";
import { loadFile } from "../store/files.ts";
import { bundled, loadInput } from "../store/project.ts";
import { quoted } from "../text/words.ts";
import type { DraftedProfile } from "./poll/draft-profile.ts";

/** The answers to a kind's intake. Each kind has its own few, and every one but the pitch has a default. */
export interface Wishes {
  name: string;
  pitch?: string;
  question: string;
  audience: string;
  draft: boolean;
  n: number;
  lenses: string[];
  task: string;
  scopes: string[];
  topic: string;
  decision: string;
  agents: string[];
  rounds: number;
}

export interface Scaffold {
  /** By path in the project. */
  files: Record<string, string>;
  /** The input of `moot run`. */
  run: Record<string, unknown>;
  notes: string[];
}

type Builder = (wishes: Wishes, context: Context, drafted?: DraftedProfile) => Scaffold;

const template = (file: string): string => loadFile(bundled("scaffolds", file)).text;

/** One word, or a line that ends like a document's name, is meant as a file. */
const FILE_NAME = /^([!-~]+|.*\.(md|txt|html?|pdf|docx?|rtf))$/i;

export const namesFile = (typed: string, { dir }: Context): boolean =>
  FILE_NAME.test(typed) || fs.existsSync(path.resolve(dir, typed));

/** What the units read. A file of the project is read where it lies; typed or piped text gets a file. */
function material(key: string, name: string, typed: string, context: Context): Scaffold {
  const isFile = namesFile(typed, context);
  const source = isFile ? loadInput(context, typed) : { name: `--${key}`, text: typed };
  if (!source.text.trim()) throw new MootError("invalid-input", `${source.name} is empty. Put the ${key} in it.`);
  const file = isFile && typed !== "-" ? typed : `${name}/${key}.md`;
  const files = file === typed ? {} : { [file]: `${source.text.trimEnd()}\n` };
  return { files, run: { context: `${key}=${file}` }, notes: [] };
}

const pitchOf = ({ name, pitch }: Wishes, context: Context): Scaffold => ({
  ...material("pitch", name, pitch ?? template("pitch.md"), context),
  notes: pitch ? [] : [`${name}/pitch.md is a sample. Put your own text in it.`],
});

/** The definition and the template that every kind but a council has, around what is read. */
const poll = (kind: string, name: string, values: Record<string, unknown>, rest: Scaffold): Scaffold => ({
  files: {
    [`${name}/definition.yml`]: fillYaml(template(`${kind}/definition.yml`), values),
    [`${name}/brief.md`]: template(`${kind}/brief.md`),
    ...rest.files,
  },
  run: { definition: `${name}/definition.yml`, ...rest.run },
  notes: rest.notes,
});

const panel: Builder = (wishes, context, drafted) => {
  const { name, question, audience, n } = wishes;
  const pitch = pitchOf(wishes, context);
  const [file, plain] = [`${name}/profile.yml`, template("panel/profile.yml")];
  const profile = drafted ? draftedProfile(plain, drafted.profile, drafted.by) : fillYaml(plain, { target: audience });
  const grouping = drafted && { "tally.groupBy": drafted.profile.dimensions.map((dimension) => dimension.name) };
  const note = drafted
    ? `${file} is model-drafted, by ${drafted.by}. Its groups and shares are guesses: read it before you run it.`
    : `${file} has placeholder groups. Put in what you know of your audience.`;
  const rest = { files: { [file]: profile, ...pitch.files }, run: { profile: file, ...pitch.run, n } };
  return poll(
    "panel",
    name,
    { ...questionValues(name, question), ...grouping },
    { ...rest, notes: [...pitch.notes, note] },
  );
};

const jury: Builder = (wishes, context) => {
  const { name, question, lenses } = wishes;
  const values = { ...questionValues(name, question), "units.list": lenses.map((lens) => ({ lens })) };
  return poll("jury", name, values, pitchOf(wishes, context));
};

const fanout: Builder = ({ name, task, scopes }, context) => {
  const units = `${name}/units.yml`;
  const { files, run } = material("task", name, task, context);
  files[units] = fillYaml(template("fanout/units.yml"), { units: unitsFor(scopes) });
  const notes = ["A fan-out edits files, so it needs a git repository and an agent CLI, such as Claude Code or Codex."];
  return poll("fanout", name, { id: name }, { files, run: { units, ...run }, notes });
};

/** What the catalog says of a role that it lacks; nothing if it has it. */
function absence(context: Context, name: string): string | undefined {
  try {
    return void findAgent(context, name);
  } catch (error) {
    if (error instanceof MootError && error.code === "not-found") return error.message;
    throw error;
  }
}

const council: Builder = ({ name, topic, decision, agents: roles, rounds }, context) => {
  if (!decisionWords(decision).length)
    throw new MootError(
      "invalid-input",
      `--decision must list stances, as in "Ship / Defer", not ${quoted(decision)}.`,
    );
  const agents = parseInput(rosterSchema, roles.map(agentName));
  const files = { [`.moot/presets/${name}.yml`]: fillYaml(template("council/preset.yml"), { name, agents, decision }) };
  const notes: string[] = [];
  for (const agent of agents) {
    const missing = absence(context, agent);
    if (!missing) continue;
    const persona = `Your role on this council: ${agent.replace(/[-_]/g, " ")}.`;
    files[`.moot/agents/${agent}.yml`] = fillYaml(template("council/agent.yml"), { name: agent, persona });
    notes.push(`${agent} is a new role: say in its file what it looks for.${/ Did you.*?\?/.exec(missing) ?? ""}`);
  }
  // A space, which is trimmed again, keeps a topic that starts with a dash from being read as a flag.
  return { files, run: { rounds, topic: topic.replace(/^-/, " -"), preset: name }, notes };
};

export const BUILDERS = { panel, jury, fanout, council };
