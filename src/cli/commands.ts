import * as z from "zod";
import { loadOperations } from "../operations/index.ts";
import type { Declaration } from "../operations/operation.ts";
import { driveFlags } from "../runner/flags.ts";
import { type Flag, flagFor, flagName, type OptionSchemas } from "../spec/option.ts";
import type { CliCommand, CliFlag } from "./program.ts";

/** In the order of help. */
const SECTIONS: Record<Declaration["section"], string> = {
  start: "Start here:",
  run: "Go on with a run:",
  read: "Read results:",
  host: "Let your assistant's sub-agents answer:",
  edit: "Edit files, verified:",
  prepare: "Prepare:",
  serve: "Serve:",
};

/** These groups of flags stand first in help. The others follow as they are declared. */
const FIRST_GROUPS = ["Panels, juries and fan-outs:", "Councils:", "A jury over many items:", "Options:"];

/** The help of `run` has every flag for backends and money. That of other commands has these, and points to it. */
const SHOWN_EVERYWHERE = ["backend", "model", "dryRun", "maxCost", "approved"];

const isBorrowed = (command: string, key: string, schema: z.ZodType): boolean =>
  !["run", "worker"].includes(command) && Object(driveFlags)[key] === schema && !SHOWN_EVERYWHERE.includes(key);

const COMMON: CliFlag[] = [
  { usage: "-d, --dir <folder>", help: "the project folder (default: the current one)", group: "Common options:" },
  { usage: "--json", help: "print one JSON object", group: "Common options:" },
];
const QUIET = { usage: "--quiet", help: "one line per event, even on a terminal", group: "Backend:" };
const DEFAULTS = {
  usage: "--defaults",
  help: "ask nothing on a terminal: what no flag answers takes its default",
  group: "Options:",
};

const MCP: CliCommand = {
  name: "mcp",
  summary: "serve these operations to an MCP client over stdio",
  example: "mcp -d /path/to/project",
  section: SECTIONS.serve,
  arguments: [],
  flags: COMMON,
};

const UI: CliCommand = {
  name: "ui",
  summary: "compose, run and read studies in your browser",
  example: "ui --port 4200",
  section: SECTIONS.start,
  arguments: [],
  flags: [
    {
      usage: "--port <number>",
      help: "the port on 127.0.0.1 (default: any that is free)",
      group: "Options:",
      parser: "number",
    },
    { usage: "--no-open", help: "only print the address", group: "Options:" },
    ...COMMON,
  ],
};

const PARSER_BY_TYPE: Record<string, CliFlag["parser"]> = {
  integer: "number",
  number: "number",
  array: "repeated",
  object: "price",
};

const isOptional = (schema: z.ZodType): boolean => schema.safeParse(undefined).success;

function describeFlag(key: string, schema: z.ZodType, flag: Flag): CliFlag[] {
  const { value, group = "Options:", negated } = flag;
  const parser = flag.isList ? "list" : PARSER_BY_TYPE[String(z.toJSONSchema(schema, { io: "input" }).type)];
  const help = parser === "repeated" ? `${flag.help}; repeatable` : flag.help;
  const usage = `${flagName(key)} ${value}`.trim();
  const spec = { usage, help, group, parser, isRequired: flag.isRequired ?? !isOptional(schema) };
  return negated ? [spec, { usage: flagName(key).replace("--", "--no-"), help: negated, group }] : [spec];
}

function describeCommand(name: string, { summary, example, section, input }: Declaration): CliCommand {
  const spec: CliCommand = { name, summary, example, section: SECTIONS[section], arguments: [], flags: [] };
  for (const [key, schema] of Object.entries(input.shape as OptionSchemas)) {
    const flag = flagFor(schema);
    if (!flag) throw new Error(`"${key}" of ${name} is not declared as an option.`);
    const usage = isOptional(schema) ? `[${key}${flag.value}]` : `<${key}${flag.value}>`;
    if (flag.isArgument) spec.arguments.push({ usage, help: flag.help });
    if (flag.isArgument || flag.programOnly) continue;
    const isHidden = isBorrowed(name, key, schema);
    spec.flags.push(...describeFlag(key, schema, flag).map((own) => ({ ...own, isHidden })));
  }
  if ("concurrency" in input.shape)
    spec.flags.push({ ...QUIET, isHidden: spec.flags.some(({ isHidden }) => isHidden) });
  if (name === "new") spec.flags.push(DEFAULTS);
  spec.flags.push(...COMMON);
  const groups = [...FIRST_GROUPS, ...spec.flags.map(({ group }) => group)];
  spec.flags.sort((a, b) => groups.indexOf(a.group) - groups.indexOf(b.group));
  return spec;
}

/** The command line, made from the operations. */
export async function describeCommands(): Promise<CliCommand[]> {
  const all = [UI, ...(await loadOperations()).map(([name, operation]) => describeCommand(name, operation)), MCP];
  const sections = Object.values(SECTIONS);
  return all.sort((a, b) => sections.indexOf(a.section) - sections.indexOf(b.section));
}
