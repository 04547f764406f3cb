import { loadConfig } from "../../catalog/config.ts";
import { findAgent } from "../../catalog/find.ts";
import { together } from "../../error.ts";
import { commitMessages, currentBranch, defaultBase, removedPaths } from "../../git/base.ts";
import type { Context } from "../../runner/context.ts";
import type { Config } from "../../spec/config.ts";
import { DISMISSED_FILE, type Dismissal } from "../../spec/dismissals.ts";
import type { Mask } from "../../spec/mask.ts";
import { invalidInput, MIB } from "../../spec/source.ts";
import { loadDismissals } from "../../store/dismissals.ts";
import {
  callOf,
  copyFromBase,
  type ReadChange,
  readChangeSince,
  type Scope,
  sidesOf,
  withCommit,
} from "../change/read.ts";
import { afterRenames } from "./dismissed.ts";
import { type Guideline, loadGuidelines } from "./guidelines.ts";
import type { ReviewInput } from "./options.ts";

// What a review reads from the repository.

const REVIEWERS = ["logic-reviewer", "caller-reviewer", "safety-reviewer"];
export const MAX_CHANGE_BYTES = 64 * MIB;
const MESSAGES_READ = 30;

interface Setting {
  config: Config;
  agents: ReturnType<typeof findAgent>[];
  dismissals: Dismissal[];
}

export interface Gathered extends Setting, ReadChange {
  scope: Scope;
  branch?: string;
  rules: Guideline[];
  messages: string[];
}

function scopeOf({ staged, worktree }: ReviewInput): Scope {
  if (staged && worktree)
    throw invalidInput("Give --staged or --worktree, not both. --worktree includes what is staged.");
  if (staged) return "staged";
  return worktree ? "worktree" : "branch";
}

/** All that judges a change comes from the base. Without a gate, a dismissal counts before it is merged. */
function loadSetting(input: ReviewInput, commit: string, context: Context): Promise<Setting> {
  return withCommit(context, commit, async (atBase) => {
    const config = loadConfig(atBase);
    const names = input.agents ?? config.review?.agents ?? REVIEWERS;
    if (input.failOn) await copyFromBase(context, commit, atBase, [DISMISSED_FILE]);
    const agents = together(...names.map((name) => () => findAgent(atBase, name)));
    return { config, agents, dismissals: loadDismissals(input.failOn ? atBase : context) };
  });
}

export async function gather(input: ReviewInput, context: Context, mask: Mask): Promise<Gathered> {
  const scope = scopeOf(input);
  const call = callOf(context);
  const base = input.base ?? (scope === "branch" ? await defaultBase(call) : "HEAD");
  const sides = await sidesOf(call, base, scope, `The base ${base}`);
  const setting = await loadSetting(input, sides.baseCommit, context);
  const { exclude = [], guidelines } = setting.config.review ?? {};
  const narrowing = {
    paths: input.path ?? [],
    exclude: [`**/${DISMISSED_FILE}`, ...exclude, ...(input.exclude ?? [])],
  };
  const read = await readChangeSince(context, sides, scope, { ...narrowing, maxBytes: MAX_CHANGE_BYTES }, mask);
  const paths = read.shown.map(({ path }) => path);
  const rules = await loadGuidelines(call, sides.baseCommit, paths, guidelines, mask);
  const messages = await mask(await commitMessages(call, sides.from, sides.headCommit, MESSAGES_READ));
  // A message or a rule may have shown that a value in the code is secret.
  for (const file of read.shown) file.hunks = mask.repeats(file.hunks);
  for (const own of [...read.shown, ...rules]) own.text = mask.repeats(own.text);
  const removed = setting.dismissals.length ? await removedPaths(call, sides.from, sides.headCommit) : [];
  const dismissals = setting.dismissals.map((own) => afterRenames(own, read.shown, removed));
  return { ...setting, ...read, dismissals, scope, branch: await currentBranch(call), rules, messages };
}
