import path from "node:path";
import picomatch from "picomatch";
import { parseArgsStringToArgv } from "string-argv";
import { type Draft, plainSetup } from "../../engine/study.ts";
import { refuseProblems } from "../../error.ts";
import { listFiles, lstat } from "../../nexus/workspace/listing.ts";
import type { Context } from "../../runner/context.ts";
import type { Card } from "../../spec/card.ts";
import { checkSchema } from "../../spec/check.ts";
import { MAX_TASKS } from "../../spec/nexus-plan.ts";
import { check } from "../../spec/problems.ts";
import { invalidInput } from "../../spec/source.ts";
import { oneLine } from "../../text/escape.ts";
import { freeName, idOfPath } from "../../text/names.ts";
import { clip, quoted } from "../../text/words.ts";
import type { Definition } from "../poll/definition.ts";
import { REPORT_REQUEST, reportingDefinition } from "./reporting.ts";

type Check = NonNullable<Definition["checks"]>[number];

const TEMPLATE = `# Task {{unit.id}}

{{card.objective}}

Do this for one file: {{card.scope}}. Other agents do the other files. If yours needs no change, leave it: you are done.

${REPORT_REQUEST}
`;

const FILE_ARGUMENT = "{{card.scope}}";
const SHELL_SYNTAX = /^(&&?|\|\|?|;|\d?>>?(&\d)?|<)$/;

/** Whether a check is given its task's file. */
export const isForOneFile = ({ args }: Check): boolean => args.includes(FILE_ARGUMENT);

function parseCheck(line: string, index: number): Check {
  const [command = "", ...words] = parseArgsStringToArgv(line);
  const subject = `--check ${quoted(line)}`;
  if (/^\w+=/.test(command) || words.some((word) => SHELL_SYNTAX.test(word)))
    throw invalidInput(
      `${subject} needs a shell, and checks run without one. Give a --check for each command, or use sh -c '…'.`,
    );
  const args = words.map((word) => (word === "{}" ? FILE_ARGUMENT : word));
  const { value, problems = [] } = check(checkSchema, { id: String(index + 1), command, args });
  refuseProblems(problems.map(({ path: [part], message }) => `${subject}: its ${String(part)} ${message}`));
  return value as Check;
}

/** The project's files that the globs choose. Links, and what git ignores, are left out. */
async function matchingFiles({ dir, env }: Context, globs: readonly string[]): Promise<string[]> {
  const wanted = globs.filter((glob) => !glob.startsWith("!"));
  const ignore = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  if (wanted.length === 0)
    throw invalidInput(`--each only leaves files out. Add one that chooses some, as in --each 'src/**'.`);
  const { files } = await listFiles(dir, [], env);
  const isFile = (name: string): boolean => lstat(path.join(dir, name))?.isFile() === true;
  const matches = wanted.map((glob) => {
    const isMatch = picomatch(glob, { ignore: ignore.filter(Boolean) });
    return files.filter((name) => isMatch(name) && isFile(name));
  });
  const advice = `It is relative to ${dir}, and skips what git ignores. For a folder's files, use 'FOLDER/**'.`;
  const empty = wanted.filter((_, i) => matches[i]?.length === 0);
  refuseProblems(empty.map((glob) => `--each ${quoted(glob)} matches no file. ${advice}`));
  const all = [...new Set(matches.flat())].sort();
  if (all.length > MAX_TASKS)
    throw invalidInput(`--each matches ${all.length} files, and a fan-out takes ${MAX_TASKS} at most. Narrow it.`);
  return all;
}

/** Each task is named after its file. */
function cardsFor(files: readonly string[], objective: string): Card[] {
  const taken = new Set<string>();
  return files.map((file) => {
    const id = freeName(idOfPath(file) || "file", (name) => taken.has(name));
    taken.add(id);
    return { id, scope: [file], objective };
  });
}

/** A fan-out that does one task to each file. */
export async function draftForEach(
  { task, each, check: lines = [] }: { task: string; each: string[]; check?: string[] },
  context: Context,
): Promise<Draft<Definition>> {
  const checks = lines.map(parseCheck);
  const cards = cardsFor(await matchingFiles(context, each), task);
  const unchecked = "No --check was given, so nothing has tested this work.";
  const definition = reportingDefinition({
    id: "fanout",
    title: clip(oneLine(task), 150),
    checks,
    disclosure: `An agent changed each file by itself. ${checks.length > 0 ? "Read the changes before you merge them." : unchecked}`,
  });
  return { definition, template: TEMPLATE, cards, contexts: {}, setup: plainSetup(null, cards.length), notes: [] };
}
