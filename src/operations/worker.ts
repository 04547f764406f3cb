import * as z from "zod";
import type { Backend } from "../backends/contract.ts";
import { openBackend } from "../backends/open.ts";
import { checked } from "../backends/outcome.ts";
import { openPost, type Post } from "../backends/queue/worker.ts";
import { startShift } from "../dispatch/shift.ts";
import { MootError } from "../error.ts";
import type { Fault } from "../plan/call.ts";
import { parseInput } from "../spec/problems.ts";
import { loadConfig } from "../store/config.ts";
import { count } from "../text/words.ts";
import { type Context, type Result, surroundings } from "./context.ts";
import { driveInput } from "./drive-input.ts";
import { newRoute } from "./route.ts";
import { choicesOf, targetOf } from "./targets.ts";

export const workerInput = z.strictObject({
  ...driveInput.pick({
    backend: true,
    model: true,
    baseUrl: true,
    apiKeyEnv: true,
    command: true,
    concurrency: true,
    timeoutMs: true,
    yes: true,
  }).shape,
  queue: z.string().min(1).optional().describe("The address of a Redis or Valkey server."),
});

type Options = z.output<typeof workerInput>;

export interface WorkerResult extends Result {
  status: "stopped";
  answered: number;
  failed: number;
}

/** A worker belongs to no project: its flags and the user's own config say who answers. */
async function openOwnBackend({ queue, ...flags }: Options, context: Context): Promise<Backend> {
  const { user } = loadConfig(context);
  const route = newRoute(flags, { backend: user.backend, model: user.model, user } as ReturnType<typeof loadConfig>);
  const [choice, ...more] = choicesOf(route);
  const target = choice?.name && !more.length ? targetOf(choice.name, choice.model, route, user) : undefined;
  if (!target || target.backend === "queue") {
    throw new MootError(
      "invalid-input",
      "A worker answers with one backend and model of its own. Name it, as in --backend local.",
    );
  }
  return openBackend(target, surroundings(context, flags.yes));
}

async function serve(post: Post, backend: Backend, options: Options, context: Context): Promise<WorkerResult> {
  const { notify } = surroundings(context);
  const tally = { answered: 0, failed: 0 };
  const shift = startShift(backend, {
    ...options,
    signal: context.signal,
    onOutcome({ run }, outcome) {
      if ("fault" in outcome) notify(`Failed call ${++tally.failed}, of ${run}: ${outcome.fault.message}`);
      else notify(`Answered job ${++tally.answered}, of ${run}.`);
    },
  });
  notify(
    `Answering up to ${count(shift.concurrency, "job")} at once from ${post.address} with ${backend.name}. Ctrl-C stops.`,
  );
  await post.work(shift);
  const fault = shift.signal.reason as Partial<Fault>;
  if (fault?.kind === "fatal")
    throw new MootError("backend", `${fault.message} This worker's jobs went back to the queue.`);
  return { status: "stopped", ...tally };
}

/** Answers a queue's jobs with this machine's own backend and credentials, until the context's signal fires. */
export async function worker(input: z.input<typeof workerInput>, context: Context): Promise<WorkerResult> {
  const options = parseInput(workerInput, input);
  const post = await openPost(options.queue, surroundings(context));
  try {
    if (context.backend) return await serve(post, checked(context.backend), options, context);
    const backend = await openOwnBackend(options, context);
    return await serve(post, backend, options, context).finally(() => backend.close?.());
  } finally {
    post.close();
  }
}
