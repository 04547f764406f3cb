import fs from "node:fs";
import path from "node:path";
import { loadConfig } from "../../catalog/config.ts";
import { findAgent } from "../../catalog/find.ts";
import { plainSetup } from "../../engine/study.ts";
import { together } from "../../error.ts";
import { baseCommit, commitMessages, currentBranch, defaultBase } from "../../git/base.ts";
import type { Context } from "../../runner/context.ts";
import type { DriveFlags } from "../../runner/flags.ts";
import { newRunOptions } from "../../runner/run-options.ts";
import { cardOf } from "../../spec/agent.ts";
import type { Config } from "../../spec/config.ts";
import { DISMISSED_FILE, type Dismissal, parseDismissals } from "../../spec/dismissals.ts";
import { createMask } from "../../spec/mask.ts";
import { pick } from "../../spec/option.ts";
import { invalidInput, MIB } from "../../spec/source.ts";
import { loadFile } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { digest } from "../../text/digest.ts";
import { count, some } from "../../text/words.ts";
import { callOf, copyFromBase, type ReadChange, readChangeSince, type Scope, withBase } from "../change/read.ts";
import type { Defined } from "../kind.ts";
import { BRIEFS_VERSION } from "./briefs.ts";
import { dismissalOf } from "./defects.ts";
import type { Code, ReviewDefinition } from "./definition.ts";
import { loadGuidelines } from "./guidelines.ts";
import { type Memory, openMemory } from "./memory.ts";
import type { ReviewInput } from "./options.ts";
import { partsOf } from "./parts.ts";
import { summaryOf } from "./summary.ts";

const REVIEWERS = ["logic-reviewer", "caller-reviewer", "safety-reviewer"];
const PART_TOKENS = 16_000;
const CHARACTERS_PER_TOKEN = 3.5;
const MAX_CHANGE_BYTES = 64 * MIB;
const MESSAGES_READ = 30;
const DISCLOSURE =
  "AI models found and checked these findings. They miss defects and report false ones, so read the code before you act.";

export function loadDismissals({ dir }: Project): Dismissal[] {
  const file = path.join(dir, DISMISSED_FILE);
  return fs.existsSync(file) ? parseDismissals(loadFile(file, DISMISSED_FILE)) : [];
}

function scopeOf({ staged, worktree }: ReviewInput): Scope {
  if (staged && worktree)
    throw invalidInput("Give --staged or --worktree, not both. --worktree includes what is staged.");
  if (staged) return "staged";
  return worktree ? "worktree" : "branch";
}

function refuseEmpty({ change, shown }: ReadChange, scope: Scope): void {
  const { base, leftOut, paths = [], uncommitted = [] } = change;
  if (shown.length + leftOut.length > 0) return;
  const where = paths.length ? ` in ${some(paths)}` : "";
  const causes = {
    branch: `HEAD adds nothing to ${base}`,
    staged: "nothing is staged",
    worktree: "nothing has changed",
  };
  const advice = uncommitted.length
    ? ` To review ${some(uncommitted, 3)}, add --worktree.`
    : " Name another base, as in: moot review HEAD~1";
  throw invalidInput(`There is nothing to review${where}: ${causes[scope]}.${advice}`);
}

/** The digests of the files that need no new reading. One whose dismissal has been withdrawn was never checked. */
function stillKnown(
  held: Memory | undefined,
  terms: string,
  dismissals: Dismissal[],
): (file: { path: string; digest: string }) => boolean {
  const settled = new Set(held?.terms === terms ? held.settled : []);
  const withdrawn = held?.findings.filter((own) => own.status === "dismissed" && !dismissalOf(dismissals, own, [own]));
  return (file) => settled.has(file.digest) && !withdrawn?.some((finding) => finding.file === file.path);
}

interface Setting {
  config: Config;
  agents: ReturnType<typeof findAgent>[];
  dismissals: Dismissal[];
}

/** All that judges a change comes from the base. Without a gate, a dismissal counts before it is merged. */
function loadSetting(input: ReviewInput, commit: string, context: Context): Promise<Setting> {
  return withBase(context, commit, async (atBase) => {
    const config = loadConfig(atBase);
    const names = input.agents ?? config.review?.agents ?? REVIEWERS;
    if (input.failOn) await copyFromBase(context, commit, atBase, [DISMISSED_FILE]);
    const agents = together(...names.map((name) => () => findAgent(atBase, name)));
    return { config, agents, dismissals: loadDismissals(input.failOn ? atBase : context) };
  });
}

/** Reads the change and all that its reviewers are to be told. Nothing is written in the project. */
export async function defineReview(
  input: ReviewInput,
  flags: DriveFlags,
  context: Context,
): Promise<Defined<ReviewDefinition>> {
  const scope = scopeOf(input);
  const call = callOf(context);
  const base = input.base ?? (scope === "branch" ? await defaultBase(call) : "HEAD");
  const commit = await baseCommit(call, base, `The base ${base}`);
  const { config, agents, dismissals } = await loadSetting(input, commit, context);
  const mask = createMask();
  const narrowing = { paths: input.path ?? [], exclude: [...(config.review?.exclude ?? []), ...(input.exclude ?? [])] };
  const read = await readChangeSince(context, base, scope, { ...narrowing, maxBytes: MAX_CHANGE_BYTES }, mask);
  refuseEmpty(read, scope);
  const { change, shown } = read;
  const rules = await loadGuidelines(
    call,
    commit,
    shown.map((file) => file.path),
    config.review?.guidelines,
    mask,
  );
  const messages = await mask(await commitMessages(call, read.from, change.headCommit, MESSAGES_READ));
  const branch = await currentBranch(call);
  const cards = agents.map(({ agent }) => cardOf(agent));

  const judges = pick(newRunOptions(flags, config), { backend: 1, model: 1, baseUrl: 1, command: 1, readRepo: 1 });
  const own = context.backend && [context.backend.name, context.backend.model];
  const terms = digest(JSON.stringify([BRIEFS_VERSION, cards, judges, own]));
  const { held, ...memory } = openMemory(context, [branch, scope, narrowing.paths]) ?? {};
  const isKnown = stillKnown(input.fresh ? undefined : held, terms, dismissals);
  const files = shown.map((file) => {
    const applying = rules.filter(({ folder }) => file.path.startsWith(folder)).map(({ text }) => digest(text));
    return { ...file, digest: digest(JSON.stringify([file.path, file.note, file.text, file.hunks, applying])) };
  });
  const unread = files
    .filter((file) => !isKnown(file))
    .map(({ path, note, text, hunks }) => ({ path, note, text, hunks }));
  const partSize = (input.partTokens ?? config.review?.partTokens ?? PART_TOKENS) * CHARACTERS_PER_TOKEN;
  const parts = partsOf(unread, partSize);
  const placesOf = new Map<string, number[]>();
  for (const [place, { paths }] of parts.entries())
    for (const file of paths) placesOf.set(file, [...(placesOf.get(file) ?? []), place]);

  const definition: ReviewDefinition = {
    kind: "review",
    id: "review",
    title:
      scope === "branch"
        ? `Review of ${branch ?? change.headCommit.slice(0, 12)} against ${base}`
        : `Review of ${scope === "staged" ? "staged" : "uncommitted"} work`,
    disclosure: DISCLOSURE,
    ...{ change, scope, branch, target: read.to, failOn: input.failOn, partSize, dismissals },
    files: files.map((file) => ({ path: file.path, digest: file.digest, parts: placesOf.get(file.path) ?? [] })),
    parts: parts.map(({ paths }) => paths),
    guidelines: rules.map(({ path, folder }, i) => ({ path, folder, key: `rules-${i + 1}` })),
    earlier: held && { run: held.run, findings: held.findings },
    memory: "name" in memory ? { ...memory, terms, hasNamedBackend: judges.backend !== undefined } : undefined,
  };
  const code: Code = { parts: parts.map(({ text }) => text), files: unread };
  const contexts = {
    code: JSON.stringify(code),
    summary: summaryOf(shown, change.leftOut, messages),
    ...Object.fromEntries(rules.map(({ text }, i) => [`rules-${i + 1}`, text])),
  };
  const known = files.length - unread.length;
  const notes = [
    ...agents.flatMap(({ warnings }) => warnings),
    `${count(cards.length, "reviewer")} read ${count(unread.length, "file")} in ${count(parts.length, "part")}, and each finding is then checked.`,
    ...(known ? [`Unchanged since ${held?.run}, and not sent again: ${count(known, "file")}.`] : []),
  ];
  return {
    config,
    draft: { definition, template: "", cards, contexts, setup: plainSetup(null, cards.length * parts.length), notes },
  };
}
