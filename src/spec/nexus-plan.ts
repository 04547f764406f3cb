import * as z from "zod";
import { refuseProblems } from "../error.ts";
import { quoted, suggestion } from "../text/words.ts";
import { type Card, matching, plainName, taskId } from "./card.ts";
import { type CommandSpec, checkSchema, commandSchema } from "./check.ts";
import { parseSource, refuseIn } from "./document.ts";
import { check, type Problem, placeOf } from "./problems.ts";
import { overlaps, portablePath, within } from "./scope.ts";
import { invalidInput, type Source } from "./source.ts";

export const MAX_TASKS = 1000;
export const MAX_PARALLEL = 32;

const oneOrMore = (value: unknown): unknown => (typeof value === "string" ? [value] : value);
const path = z.preprocess((text) => (typeof text === "string" ? text.replace(/^\.\/|\/$/g, "") : text), portablePath);

/** How an exported plan shows the check that every task of a fan-out gets. It runs no command. */
const ANSWER_CHECK = { id: "answer", builtin: "answer" };
const commandsOnly = (checks: unknown): unknown =>
  Array.isArray(checks) ? checks.filter((check) => check?.builtin !== ANSWER_CHECK.builtin) : checks;

const paths = z.preprocess(oneOrMore, z.array(path).max(1000));
const sentences = z.preprocess(oneOrMore, z.array(z.string().min(1).max(8000)).max(1000));
const resources = paths.optional().describe("Files that must stay as they are.");

const executionShape = {
  command: commandSchema.shape.command,
  cwd: commandSchema.shape.cwd,
  input: path.describe("A file that is sent on standard input, after the `instructions` files."),
  instructions: paths.optional().describe("Where several files are sent, each follows a line `--- PATH ---`."),
  resources,
  outputLimitBytes: z.int().min(1024).max(2_097_152).optional().describe("The program is stopped if it prints more."),
};

/** A program that does a task's work, in place of an agent on the run's backend. */
const executionSchema = z.discriminatedUnion("adapter", [
  z.strictObject({
    adapter: z.literal("command"),
    ...executionShape,
    args: commandSchema.shape.args,
    blockedExitCodes: z
      .array(z.int().min(1).max(255))
      .max(10)
      .optional()
      .describe("These block the task until `retry`. Any other code but 0 rejects the attempt."),
  }),
  z.strictObject({
    adapter: z.literal("codex-exec"),
    ...executionShape,
    sandbox: z
      .enum(["read-only", "workspace-write"])
      .default("read-only")
      .describe("For `codex-exec`, which runs `command` as `codex exec` on its own login."),
    model: matching(/^[A-Za-z0-9][\w./:-]{0,119}$/, "the name of a model").optional(),
  }),
]);

const taskFields = z.strictObject({
  id: taskId,
  objective: z.string().min(1),
  scope: z
    .preprocess(oneOrMore, z.array(path).min(1).max(1000))
    .describe("Where the task may write. Scopes may not overlap, or lie in .git or .moot."),
  artifacts: paths.default([]).describe("Paths in the scope that must exist afterwards."),
  checks: z.preprocess(commandsOnly, z.array(checkSchema.extend({ resources })).max(30)).default([]),
  acceptance: sentences.optional().describe("What must be true of the work. Its agent is told."),
  authorizations: sentences.optional().describe("What the user has allowed. Its agent is told."),
  resources,
  execution: executionSchema.optional().describe("A program that does the work, in place of an agent."),
  setup: commandSchema.optional().describe("Replaces the plan's setup."),
  dependsOn: z.preprocess(oneOrMore, z.array(taskId)).default([]).describe("Tasks that must be accepted first."),
  maxAttempts: z.int().min(1).max(10).default(2).describe("The default is 2."),
  idempotent: z
    .boolean()
    .optional()
    .describe("If false, only `retry` repeats an attempt (default: true, but false with `execution`)."),
  deadlineMs: z
    .int()
    .min(1)
    .max(86_400_000)
    .optional()
    .describe("The time limit of an unattended attempt (default: 15 minutes, or an hour for a program)."),
});

/** A program may have effects outside its worktree, so it is not repeated unless the plan allows that. */
const taskSchema = taskFields.transform((task) => ({ ...task, idempotent: task.idempotent ?? !task.execution }));

export const planSchema = z.strictObject({
  schemaVersion: z.literal(1).default(1),
  id: plainName,
  /** The fan-out that the plan was exported from. Each task is one of its units, and must give a valid answer. */
  fanout: matching(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*$/u, "the id of a run").optional(),
  maxParallel: z.int().min(1).max(MAX_PARALLEL).default(4).describe("Tasks at work at once (default: 4)."),
  setup: commandSchema.optional().describe("Prepares each fresh worktree, in place of a copy of your dependencies."),
  sharedChecks: z
    .boolean()
    .optional()
    .describe("Tasks with the same checks need one run of them on the combined work."),
  config: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .optional()
    .describe("Labels of your own, which are stored with the run."),
  tasks: z.array(taskSchema).min(1).max(MAX_TASKS),
});

/** A Nexus plan, as it is written. */
export interface PlanInput extends z.input<typeof planSchema> {}

export type Plan = z.infer<typeof planSchema>;
export type Task = Plan["tasks"][number];
export type Execution = z.infer<typeof executionSchema>;

/** The files that a task's program reads on stdin, in order. */
export const inputFiles = ({ instructions = [], input }: Execution): string[] => [...instructions, input];

export function executionCommand(execution: Execution): CommandSpec {
  const { command, cwd } = execution;
  if (execution.adapter === "command") return { command, cwd, args: execution.args };
  const model = execution.model ? ["--model", execution.model] : [];
  const unattended = ["--json", "--skip-git-repo-check", "--ignore-user-config", "-c", 'approval_policy="never"'];
  // The other tasks' worktrees lie in the temporary folder, which Codex could otherwise write to.
  const noTemp = (name: string): string[] => ["-c", `sandbox_workspace_write.exclude_${name}=true`];
  const sandbox = ["--sandbox", execution.sandbox, ...noTemp("slash_tmp"), ...noTemp("tmpdir_env_var")];
  return { command, cwd, args: ["exec", ...unattended, ...sandbox, ...model, "-"] };
}

/** Every file that a task declares as a fixed input. */
export function resourcesOf({ resources = [], checks, execution }: Task): string[] {
  const ofChecks = checks.flatMap((check) => check.resources ?? []);
  const ofProgram = execution ? [...inputFiles(execution), ...(execution.resources ?? [])] : [];
  return [...resources, ...ofChecks, ...ofProgram];
}

export const inScope = ({ scope }: Task, file: string): boolean => scope.some((folder) => within(file, folder));

function* taskProblems({ tasks, fanout }: Plan): Generator<Problem> {
  const ids = tasks.map(({ id }) => id);
  const known = new Set(ids);
  for (const [i, task] of tasks.entries()) {
    const at = (key: string, message: string): Problem => ({ path: ["tasks", i, key], message });
    if (ids.indexOf(task.id) < i) yield at("id", `repeats ${quoted(task.id)}. Give each task its own.`);
    for (const id of task.dependsOn)
      if (!known.has(id)) yield at("dependsOn", `names ${quoted(id)}, which is no task.${suggestion(id, ids)}`);
    for (const file of task.artifacts)
      if (!inScope(task, file))
        yield at("artifacts", `has ${file}, which lies outside the task's scope. Add it to the scope.`);
    if (fanout && task.execution)
      yield at("execution", "cannot give the answer that a fan-out's unit owes. Remove it.");
  }
  const claims = tasks.flatMap(({ id, scope }, i) => scope.map((path) => ({ owner: id, path, i })));
  for (const { inner, outer } of overlaps(claims)) {
    const message = `has ${inner.path}, which overlaps ${outer.path} of task ${outer.owner}. Give each path one owner.`;
    yield { path: ["tasks", inner.i, "scope"], message };
  }
  yield* cycleProblems(tasks);
}

function cycleProblems(tasks: readonly Task[]): Problem[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const acyclic = new Set<string>();
  const trail: string[] = [];
  // Once this finds a cycle, `trail` holds the way into it and around it.
  const leadsToCycle = (id: string): boolean => {
    if (acyclic.has(id)) return false;
    const isRepeat = trail.includes(id);
    trail.push(id);
    if (isRepeat || byId.get(id)?.dependsOn.some(leadsToCycle)) return true;
    trail.pop();
    acyclic.add(id);
    return false;
  };
  const i = tasks.findIndex(({ id }) => leadsToCycle(id));
  const cycle = trail.slice(trail.indexOf(trail.at(-1) ?? ""));
  const message = `goes round in a circle: ${cycle.join(" needs ")}. Remove one of these.`;
  return i < 0 ? [] : [{ path: ["tasks", i, "dependsOn"], message }];
}

export function parsePlan(source: Source): Plan {
  const plan = parseSource(source, planSchema);
  refuseIn(source, taskProblems(plan));
  return plan;
}

/** An argument that is exactly `{{card.FIELD}}` becomes that field. A list gives several arguments. */
function fillArguments(args: readonly string[], card: Card): string[] {
  return args.flatMap((argument) => {
    const field = /^\{\{\s*card\.([^{}\s]+)\s*\}\}$/.exec(argument)?.[1];
    if (field === undefined) return argument;
    if (Object.hasOwn(card, field)) return [card[field]].flat().map(String);
    throw invalidInput(`A check uses ${argument}, but unit ${card.id} has no "${field}". Add it.`);
  });
}

/** A fan-out's unit as a task. */
export function taskFor(card: Card, objective: string, shared: Partial<Pick<Task, "checks" | "setup">>): Task {
  const { checks = [], setup } = shared;
  const filled = (spec: CommandSpec): CommandSpec => ({ ...spec, args: fillArguments(spec.args, card) });
  const commands = { checks: checks.map(filled), ...(setup && { setup: filled(setup) }) };
  const { value, problems = [] } = check(taskSchema, { id: card.id, objective, scope: card.scope, ...commands });
  refuseProblems(problems.map(({ path, message }) => `Unit ${card.id}: ${placeOf(path)} ${message}`));
  return value as Task;
}

/** An exported plan's file. */
export function renderPlan(plan: Plan): string {
  const tasks = plan.tasks.map((task) => ({ ...task, checks: [...task.checks, ANSWER_CHECK] }));
  return `${JSON.stringify({ ...plan, tasks }, null, 2)}\n`;
}
