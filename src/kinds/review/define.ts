import { groupBy } from "../../analysis/describe.ts";
import { plainSetup } from "../../engine/study.ts";
import type { Context } from "../../runner/context.ts";
import type { DriveFlags } from "../../runner/flags.ts";
import { newRunOptions } from "../../runner/run-options.ts";
import { cardOf } from "../../spec/agent.ts";
import type { Card } from "../../spec/card.ts";
import { createMask } from "../../spec/mask.ts";
import { pick } from "../../spec/option.ts";
import { invalidInput } from "../../spec/source.ts";
import { digest } from "../../text/digest.ts";
import { count, some } from "../../text/words.ts";
import { callOf } from "../change/read.ts";
import type { Defined } from "../kind.ts";
import { BRIEFS_VERSION } from "./briefs.ts";
import type { Code, MemoryPlace, ReviewDefinition, ReviewedFile } from "./definition.ts";
import { earlierOf } from "./earlier.ts";
import { type Gathered, gather } from "./gather.ts";
import { loadMemory, memoryName, sealFor } from "./memory.ts";
import type { ReviewInput } from "./options.ts";
import { type CodePart, partsOf } from "./parts.ts";
import { intentOf, summaryOf } from "./summary.ts";
import { unreadIn } from "./unread.ts";

const PART_TOKENS = 16_000;
const CHARACTERS_PER_TOKEN = 3.5;
const DISCLOSURE =
  "AI models found and checked these findings. They miss defects and report false ones, so read the code before you act.";

function refuseEmpty({ change, shown, scope }: Gathered): void {
  const { base, leftOut, paths = [], uncommitted = [] } = change;
  if (shown.length + leftOut.length > 0) return;
  const where = paths.length ? ` in ${some(paths)}` : "";
  const causes = {
    branch: `HEAD ${paths.length ? "changes nothing there since" : "adds nothing to"} ${base}`,
    staged: "nothing is staged",
    worktree: "nothing has changed",
  };
  const advice = uncommitted.length
    ? ` To review ${some(uncommitted, 3)}, add --worktree.`
    : " To review the last commit: moot review HEAD~1";
  throw invalidInput(`There is nothing to review${where}: ${causes[scope]}.${advice}`);
}

function titleOf({ scope, branch, change }: Gathered): string {
  if (scope === "branch") return `Review of ${branch ?? change.headCommit.slice(0, 12)} against ${change.base}`;
  return `Review of ${scope === "staged" ? "staged" : "uncommitted"} work`;
}

function memoryPlace(read: Gathered, cards: Card[], flags: DriveFlags, context: Context): MemoryPlace {
  const options = newRunOptions(flags, read.config);
  const judges = pick(options, { backend: 1, model: 1, baseUrl: 1, command: 1, readRepo: 1 });
  const own = context.backend && [context.backend.name, context.backend.model];
  const name = memoryName(context, [read.branch, read.scope, read.change.paths]);
  return {
    name,
    seal: sealFor(context, name, read.to),
    terms: digest(JSON.stringify([BRIEFS_VERSION, cards, judges, own])),
    hasNamedBackend: judges.backend !== undefined,
  };
}

/** By path: the digest of a changed file and the rules for it. A secret's number is left out, since other files shift it. */
function digestsOf({ shown, rules }: Gathered): Map<string, string> {
  const ruleDigests = rules.map(({ folder, text }) => ({ folder, of: digest(text) }));
  const pairs = shown.map(({ path, note, text, hunks }): [string, string] => {
    const applying = ruleDigests.filter(({ folder }) => path.startsWith(folder));
    const facts = JSON.stringify([path, note, text, hunks, applying]);
    return [path, digest(facts.replace(/⟦secret \d+⟧/g, "⟦secret⟧"))];
  });
  return new Map(pairs);
}

function reviewedFiles(digests: Map<string, string>, parts: CodePart[]): ReviewedFile[] {
  const places = parts.flatMap(({ paths }, part) => paths.map((path) => ({ path, part })));
  const byPath = groupBy(places, ({ path }) => path);
  return [...digests].map(([path, digest]) => ({
    path,
    digest,
    parts: byPath.get(path)?.map(({ part }) => part) ?? [],
  }));
}

function notesOn({ files, parts, earlier }: ReviewDefinition, cards: Card[]): string[] {
  const known = files.filter((file) => file.parts.length === 0).length;
  const work = `${count(files.length - known, "file")} in ${count(parts.length, "part")}`;
  const notes = [`${count(cards.length, "reviewer")} read ${work}, and each finding is then checked.`];
  if (known) notes.push(`Unchanged since ${earlier?.run}, and not sent again: ${count(known, "file")}.`);
  return notes;
}

const ruleKey = (place: number): string => `rules-${place + 1}`;

function contextsOf({ shown, change, messages, rules }: Gathered, code: Code): Record<string, string> {
  return {
    code: JSON.stringify(code),
    summary: summaryOf(shown, change.leftOut, messages),
    intent: intentOf(messages),
    ...Object.fromEntries(rules.map(({ text }, i) => [ruleKey(i), text])),
  };
}

/** Reads the change and all that its reviewers are to be told. Nothing is written in the project. */
export async function defineReview(
  input: ReviewInput,
  flags: DriveFlags,
  context: Context,
): Promise<Defined<ReviewDefinition>> {
  const mask = createMask();
  const read = await gather(input, context, mask);
  const { config, agents, change, scope, branch } = read;
  const cards = agents.map(({ agent }) => cardOf(agent));

  const memory = memoryPlace(read, cards, flags, context);
  const remembered = loadMemory(context, memory.name);
  const hasSameTerms = !input.fresh && remembered?.terms === memory.terms;
  const digests = digestsOf(read);
  const owed = unreadIn(read, digests, hasSameTerms ? remembered : undefined);
  const { unread } = owed;
  const now = { ...read, ...owed, hasSameTerms, isDetached: scope === "branch" && !branch };
  const earlier = remembered && (await earlierOf(callOf(context), remembered, now, mask));
  if (scope !== "branch" || !earlier?.reverted.length) refuseEmpty(read);

  const partSize = (input.partTokens ?? config.review?.partTokens ?? PART_TOKENS) * CHARACTERS_PER_TOKEN;
  const parts = partsOf(unread, partSize);
  const definition: ReviewDefinition = {
    kind: "review",
    id: "review",
    title: titleOf(read),
    disclosure: DISCLOSURE,
    change,
    scope,
    branch,
    from: read.from,
    target: read.to,
    failOn: input.failOn,
    files: reviewedFiles(digests, parts),
    parts: parts.map(({ paths }) => paths),
    partSize,
    guidelines: read.rules.map(({ path, folder }, i) => ({ path, folder, key: ruleKey(i) })),
    dismissals: read.dismissals,
    earlier,
    memory,
  };
  const contexts = contextsOf(read, { parts: parts.map(({ text }) => text), files: unread });
  const notes = [...agents.flatMap(({ warnings }) => warnings), ...notesOn(definition, cards)];
  const setup = plainSetup(null, cards.length * parts.length);
  return { config, draft: { definition, template: "", cards, contexts, setup, notes } };
}
