import { withTemporaryFolder } from "../../disk/temporary.ts";
import { MootError } from "../../error.ts";
import type { Env } from "../../process/find.ts";
import { type GitCall, gitLine, gitSucceeds } from "../../process/git.ts";
import type { Task } from "../../spec/nexus-plan.ts";
import { inert, oneLine } from "../../text/escape.ts";
import { clip, paragraphs, some } from "../../text/words.ts";
import { describeCombinedFailure, tasksToRecheck } from "../checks/combined.ts";
import type { TaskState } from "../state.ts";
import type { Nexus } from "../store.ts";
import { nextCommand, refusal, taskOf } from "../tasks/order.ts";
import { ignoredIn, withoutGitState } from "../workspace/listing.ts";
import { findRepository } from "../workspace/repository.ts";
import { versionFile } from "../workspace/versions.ts";
import { checkBranchName, createBranch, identityOf } from "./branch.ts";
import { BranchTree } from "./tree.ts";

export interface Commits {
  commits: { task: string; commit: string; files: string[] }[];
  /** The accepted tasks that changed nothing which git keeps. */
  empty: string[];
  /** The accepted tasks whose work cannot be committed by itself. */
  leftOut: { task: string; reason: string }[];
  warnings: string[];
}

interface CommitRequest {
  branch: string;
  /** What a task was to do. */
  objectiveOf(task: Task): string;
  env: Env;
}

/** A branch that is being written. `head` and `tree` move on with each commit. */
interface Writing extends Commits, Pick<CommitRequest, "objectiveOf"> {
  nexus: Nexus;
  call: GitCall;
  prefix: string;
  files: BranchTree;
  head: string | null;
  tree: string;
}

const BY_GIT = "The accepted work is in your files: commit it with git.";
const SUBJECT_MAX = 72;

function messageOf({ nexus, objectiveOf }: Writing, task: Task): string {
  const objective = inert(objectiveOf(task)).trim();
  const label = task.scope.length === 1 ? task.scope[0] : task.id;
  const subject = `${label}: ${clip(oneLine(objective), SUBJECT_MAX)}`;
  const body = !subject.endsWith(objective) && objective;
  return `${paragraphs(subject, body, `Moot-Run: ${nexus.id}\nMoot-Task: ${task.id}`)}\n`;
}

/** Commits one task's work, or gives the reason why that cannot be done. */
async function commitTask(writing: Writing, taskState: TaskState): Promise<string | undefined> {
  const { nexus, call, prefix, files } = writing;
  const { task, acceptedAt, acceptedChanges } = taskState;
  const needed = writing.leftOut.find((other) => task.dependsOn.includes(other.task));
  if (needed) return `It depends on ${needed.task}, which is left out.`;
  const all = acceptedChanges.map((change) => ({ ...change, path: prefix + change.path }));
  const names = [...new Set(all.map((change) => change.path))];
  const nested = names.filter(files.isInSubmodule);
  if (nested.length > 0) return `It changed a submodule: ${some(nested)}.`;
  const ignored = await files.ignored(names);
  if (ignored.size > 0) writing.warnings.push(`Not committed, since git ignores it: ${some([...ignored])}.`);
  const changes = all.filter((change) => !ignored.has(change.path));
  const applied = await files.apply(changes, (side) => versionFile(nexus, taskState, side));
  if ("clashes" in applied)
    return `Its change to ${some(applied.clashes)} rests on work of yours that was not committed when the run began.`;
  if (applied.tree === writing.tree) {
    writing.empty.push(task.id);
    return undefined;
  }
  // With the time of acceptance, the same work gives the same commit.
  const env = { ...call.env, GIT_AUTHOR_DATE: acceptedAt, GIT_COMMITTER_DATE: acceptedAt };
  const parent = writing.head ? ["-p", writing.head] : [];
  writing.head = await gitLine(["commit-tree", ...parent, applied.tree], {
    ...call,
    env,
    stdin: messageOf(writing, task),
  });
  writing.tree = applied.tree;
  writing.commits.push({ task: task.id, commit: writing.head, files: names.filter((name) => !ignored.has(name)) });
  return undefined;
}

/** In the order of their acceptance, so each comes after those that it depends on. */
function acceptedTasks(nexus: Nexus): TaskState[] {
  const { id, state } = nexus;
  const accepted = [...state.acceptanceOrder]
    .map((task) => taskOf(nexus, task))
    .filter(({ phase }) => phase === "accepted");
  if (accepted.length === 0) throw refusal(`${id} has no accepted work to commit.`, nextCommand(nexus));
  const [failure] = state.combinedFailures;
  if (failure) throw refusal(`Nothing is committed. ${describeCombinedFailure(failure)}`, `moot nexus inspect ${id}`);
  return accepted;
}

async function baseOf({ id, base, dir }: Nexus, env: Env): Promise<string | null> {
  if (base === undefined)
    throw new MootError("refused", `${id} is from an earlier Moot, which did not keep what a commit needs. ${BY_GIT}`);
  if (!(await ignoredIn(dir, env)))
    throw new MootError("refused", `${dir} is not a git repository, so it can have no branch.`);
  if (base && !(await gitSucceeds(["cat-file", "-e", base], { cwd: dir, env: withoutGitState(env) })))
    throw new MootError("not-found", `${id} began at the commit ${base}, which this repository lacks. ${BY_GIT}`);
  return base;
}

/** Puts each accepted task's changes in a commit on a new branch. Only objects and that one ref are written. */
export async function commitWork(nexus: Nexus, request: CommitRequest): Promise<Commits & { isNew: boolean }> {
  const { branch, objectiveOf, env } = request;
  const base = await baseOf(nexus, env);
  const tasks = acceptedTasks(nexus);
  const { root, prefix } = await findRepository(nexus.dir, env);
  const plain = { cwd: root, env: withoutGitState(env) };
  await checkBranchName(branch, plain);
  const identity = await identityOf(plain, env);
  const call = { cwd: root, env: { ...plain.env, ...identity.env } };
  const made: Commits = { commits: [], empty: [], leftOut: [], warnings: [] };
  if (identity.isStandIn) made.warnings.push("Git has no user.name and user.email, so the author is Moot.");
  if (tasksToRecheck(nexus.state).length > 0) made.warnings.push("The checks have not yet run on the combined work.");
  await withTemporaryFolder("moot-commit-", async (scratch) => {
    const files = new BranchTree(call, scratch);
    const writing = { ...made, nexus, call, prefix, objectiveOf, files, head: base, tree: await files.start(base) };
    for (const taskState of tasks) {
      const reason = await commitTask(writing, taskState);
      if (reason) made.leftOut.push({ task: taskState.task.id, reason });
    }
  });
  const last = made.commits.at(-1);
  return { ...made, isNew: last !== undefined && (await createBranch(branch, last.commit, call)) };
}
