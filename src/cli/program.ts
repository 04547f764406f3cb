import { Command, InvalidArgumentError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };

export interface CliFlag {
  /** As in "--out <file>". */
  usage: string;
  help: string;
  group: string;
  parser?: keyof typeof PARSERS;
  isRequired?: boolean;
  /** It is taken, and is explained in the help of `run`. */
  isHidden?: boolean;
}

/** A command as plain data, so that `--help` loads no operation and no schema library. */
export interface CliCommand {
  /** One word, or a parent's and its own. */
  name: string;
  summary: string;
  example: string;
  section: string;
  arguments: { usage: string; help: string }[];
  flags: CliFlag[];
}

/** The build puts in what `describeCommands` gives. */
declare const COMMANDS: CliCommand[];

function parseNumber(text: string): number {
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(text)) throw new InvalidArgumentError("Write a plain number, such as 30 or 0.5.");
  return Number(text);
}

const itemsOf = (text: string): string[] => text.split(",").flatMap((item) => item.trim() || []);

function parsePrice(text: string): object {
  const [input, output, cacheRead, ...rest] = itemsOf(text).map(parseNumber);
  if (output === undefined || rest.length)
    throw new InvalidArgumentError("Write INPUT,OUTPUT or INPUT,OUTPUT,CACHED, as in 0.5,2.");
  return { input, output, cacheRead };
}

const PARSERS = {
  number: parseNumber,
  price: parsePrice,
  repeated: (text: string, earlier: string[] = []) => [...earlier, text],
  list: (text: string, earlier: string[] = []) => [...earlier, ...itemsOf(text)],
};

const PARENTS: Record<string, string> = {
  nexus: "follow, retry or commit a fan-out's tasks, or do them by hand",
  intake: "ask a few questions first, and turn the answers into a brief",
  skill: "teach your coding assistant to moderate a run",
};

const EXAMPLES = `
Examples:
  moot ui
  moot run --preset buyer-panel --context pitch=pitch.md
  moot run 2 "Should the trial ask for a card up front?" --preset customer-panel
  moot review

"moot COMMAND --help" says what a command takes.`;

const BORROWED = '\nIt also takes the other flags for backends and money in "moot run --help".\n';

function addCommand(program: Command, spec: CliCommand, words?: string[]): void {
  const [first = "", second] = spec.name.split(" ");
  const borrowed = spec.flags.some(({ isHidden }) => isHidden) ? BORROWED : "";
  const example = `${borrowed}\nExample:\n  moot ${spec.example}`;
  const existing = program.commands.find((command) => command.name() === first);
  const top = existing ?? program.command(first).helpGroup(spec.section).addHelpText("after", example);
  if (second) top.description(PARENTS[first] ?? "");
  const command = second ? top.command(second).addHelpText("after", example) : top;
  command.description(spec.summary);
  // Setting up the flags of every command would take a short one longer than its own work.
  if (words && !words.includes(first)) return;
  for (const { usage, help } of spec.arguments) command.argument(usage, help);
  for (const { usage, help, group, parser, isRequired = false, isHidden = false } of spec.flags) {
    const option = new Option(usage, help).helpGroup(group).makeOptionMandatory(isRequired).hideHelp(isHidden);
    command.addOption(parser ? option.argParser<string[]>(PARSERS[parser] as typeof PARSERS.list) : option);
  }
  command.action(async () => {
    const named = command.registeredArguments.map((argument, i) => [argument.name(), command.processedArgs[i]]);
    const { execute } = await import("./execute.ts");
    await execute(spec.name, { ...command.opts(), ...Object.fromEntries(named) });
  });
}

/** Given the `words` that were typed, only the commands among them are set up in full. */
export function createProgram(commands = COMMANDS, words?: string[]): Command {
  const program = new Command("moot")
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: () => {} })
    .addHelpText("after", EXAMPLES);
  for (const spec of commands) addCommand(program, spec, words);
  program.commandsGroup("Start here:").helpCommand("help [command]", "show what a command takes");
  return program;
}
