import * as z from "zod";
import { mapValues } from "../analysis/describe.ts";
import { loadOperations } from "../operations/index.ts";
import type { Declaration, DeclaredOperation } from "../operations/operation.ts";
import { type Flag, flagFor, type OptionSchemas } from "../spec/option.ts";

const SUMMARIES: Record<NonNullable<Declaration["tool"]>, string> = {
  moot_run:
    "Put one question to many AI agents on a backend, and count their answers by code: a panel of simulated buyers, a jury, " +
    "a fan-out that edits files, or a council that debates. Give a preset or definition with its context files, or a topic " +
    "with a council preset. ask puts a follow-up to those who answered, and themes sorts a run's open answers. " +
    'A survey: {"show":{"pitch":"pitch.md"},"questions":[{"id":"buys","ask":"Would you buy it?","type":"yesno"}]}. ' +
    "review finds and checks defects in a git branch, or in staged or uncommitted work: see review.findings. " +
    "fanout does one task to each file that a glob matches; the user is asked before its checks run. " +
    "A long run answers `running`: follow it with moot_wait. Report the disclosure before any figure.",
  moot_host:
    "Moderate a run with your own sub-agents: init, then briefs (one sub-agent for each brief file), check, and briefs again " +
    "until none is owed. Before the tally, moot_run's themes adds sorting jobs to that loop, as its ask adds follow-ups. " +
    "For a code review, moot_run's review with the backend host takes the place of init. " +
    "save files a reply that a sub-agent printed. Never answer for a unit or edit a brief.",
  moot_result:
    "Count a run (tally; `finding` is the result in words; a council's is its synthesis, a review's is review.findings), list the answers behind a figure, write its HTML report, CSV or a review's SARIF, compare two runs, " +
    "or calibrate one against real answers. dismiss records a review's finding as a false alarm: use it only on the user's word.",
  moot_look:
    "List presets, agents or runs, say how a run stands (inspect), show what one unit was sent and replied, or check which backends are ready (doctor).",
  moot_nexus:
    "Verified file edits: export a fan-out as a plan, create a Nexus run from it, then start each task and finish it with done (record, verify and accept), or run them all unattended. commit puts accepted work on a new branch.",
  moot_intake:
    "Ask before acting: plan gives the next questions of an intake file, record files the user's own answers, and render writes the brief.",
};

/** Several operations under one name. An action is named by the last word of its command. */
export interface Tool {
  name: string;
  description: string;
  input: z.ZodObject;
  actions: Record<string, DeclaredOperation>;
  /** By action: its whole command. */
  commands: Record<string, string>;
}

const optionsFor = ({ input }: DeclaredOperation): [string, z.ZodType][] =>
  Object.entries(input.shape as OptionSchemas).filter(([, schema]) => !flagFor(schema)?.personOnly);

const TEXT = { type: "string" };
const OBJECT = { type: "object" };

/** Only the outline of a value is given, so that the tools stay short. The operation checks it. */
const OUTLINES: Record<NonNullable<Flag["takes"]>, object> = {
  data: { anyOf: [TEXT, OBJECT, { type: "array", items: {} }] },
  texts: { type: "array", items: { anyOf: [TEXT, OBJECT] } },
  namedTexts: { anyOf: [{ type: "array", items: TEXT }, OBJECT] },
};

const VALUES_HELP = " In place of an input file, give its content: the object, a table's rows, or {name?, text}.";
const NAMED_HELP = " context also takes {NAME: path or {text}}, and variant a list under NAME.";

/** An option has no default and is never required here, since another action of the same tool may not take it. */
function offered(schema: z.ZodType): z.ZodType {
  const { takes, help = "" } = flagFor(schema) ?? {};
  if (takes) return z.optional(z.unknown()).meta({ description: help, ...OUTLINES[takes] });
  if (schema instanceof z.ZodDefault) return z.optional(schema.unwrap()).describe(schema.description ?? "");
  return schema.optional();
}

const valueOptions = (actions: Tool["actions"]): [string, z.ZodType][] =>
  Object.values(actions)
    .flatMap(optionsFor)
    .filter(([, schema]) => flagFor(schema)?.takes);

function helpOnValues(actions: Tool["actions"]): string {
  const keys = valueOptions(actions).map(([key]) => key);
  return (keys.length ? VALUES_HELP : "") + (keys.includes("context") ? NAMED_HELP : "");
}

function inputOf(actions: Tool["actions"]): z.ZodObject {
  // Of two options with one name, that which takes a value is offered, since it takes a path too.
  const options = [...Object.values(actions).flatMap(optionsFor), ...valueOptions(actions)];
  return z.strictObject({
    action: z.enum(Object.keys(actions)),
    ...mapValues(Object.fromEntries(options), offered),
    page: z.int().min(1).optional().describe("Which page of long lists, where a result has `paged`."),
  });
}

function usageOf([action, operation]: [string, DeclaredOperation]): string {
  const keys = optionsFor(operation).map(([key, schema]) => (schema.safeParse(undefined).success ? `${key}?` : key));
  return `${action}(${keys.join(", ")})`;
}

const actionOf = (command: string): string => command.replace(/.* /, "");

/** The tools, made from the operations. */
export async function loadTools(): Promise<Tool[]> {
  const operations = await loadOperations();
  return Object.entries(SUMMARIES).map(([name, summary]) => {
    const own = operations.filter(([, { tool }]) => tool === name);
    const actions = Object.fromEntries(own.map(([command, operation]) => [actionOf(command), operation]));
    const commands = Object.fromEntries(own.map(([command]) => [actionOf(command), command]));
    const usage = Object.entries(actions).map(usageOf).join("; ");
    const description = `${summary}\nActions: ${usage}. Paths are relative to the project.${helpOnValues(actions)}`;
    return { name, description, input: inputOf(actions), actions, commands };
  });
}
