import * as z from "zod";
import type { Backend } from "../backends/contract.ts";
import { openBackend } from "../backends/open.ts";
import { checked } from "../backends/outcome.ts";
import { connectWorker, type QueueConnection } from "../backends/queue/worker.ts";
import { loadConfig } from "../catalog/config.ts";
import type { Fault } from "../engine/call.ts";
import { MootError } from "../error.ts";
import { backendEnv, type Context, type Result } from "../runner/context.ts";
import { backendFlags } from "../runner/flags.ts";
import { newRunOptions } from "../runner/run-options.ts";
import { choicesOf, targetOf } from "../runner/targets.ts";
import { createWorker } from "../runner/worker.ts";
import { mergeConfig } from "../spec/config.ts";
import { option, someText } from "../spec/option.ts";
import { invalidInput } from "../spec/source.ts";
import { count } from "../text/words.ts";
import { operation } from "./operation.ts";

const input = z.strictObject({
  queue: option(someText, "<url>", "the Redis or Valkey server (default: MOOT_QUEUE_URL)"),
  ...backendFlags,
});

type Options = z.output<typeof input>;

export interface WorkerResult extends Result {
  status: "stopped";
  answered: number;
  failed: number;
}

/** A worker belongs to no project: its flags and the user's own config say who answers. */
async function openOwnBackend({ queue, ...flags }: Options, context: Context): Promise<Backend> {
  const { user } = loadConfig(context);
  const runOptions = newRunOptions(flags, mergeConfig([{ backend: user.backend, model: user.model }], user));
  const [choice, ...more] = choicesOf(runOptions);
  const target = choice?.name && !more.length ? targetOf(choice.name, choice.model, runOptions, user) : undefined;
  if (!target || target.backend === "queue") {
    const message = "A worker answers with one backend and model of its own. Name it, as in --backend local.";
    throw invalidInput(message);
  }
  return openBackend(target, backendEnv(context, flags.yes));
}

async function serve(queue: QueueConnection, backend: Backend, flags: Options, context: Context) {
  const { notify } = backendEnv(context);
  const tally = { answered: 0, failed: 0 };
  const worker = createWorker(backend, {
    ...flags,
    signal: context.signal,
    onOutcome({ run }, outcome) {
      if ("fault" in outcome) notify(`Failed call ${++tally.failed}, of ${run}: ${outcome.fault.message}`);
      else notify(`Answered job ${++tally.answered}, of ${run}.`);
    },
  });
  const jobs = count(worker.concurrency, "job");
  notify(`Answering up to ${jobs} at once from ${queue.address} with ${backend.name}. Ctrl-C stops.`);
  await queue.work(worker);
  const fault = worker.signal.reason as Partial<Fault>;
  if (fault?.kind === "fatal")
    throw new MootError("backend", `${fault.message} This worker's jobs went back to the queue.`);
  return { status: "stopped", ...tally } as const;
}

export const worker = operation({
  summary: "answer the jobs of runs on --backend queue, four at once unless told",
  example: "worker --backend local --queue redis://127.0.0.1:6379",
  section: "serve",
  input,
  async run(options, context): Promise<WorkerResult> {
    const queue = await connectWorker(options.queue, backendEnv(context));
    try {
      if (context.backend) return await serve(queue, checked(context.backend), options, context);
      const backend = await openOwnBackend(options, context);
      return await serve(queue, backend, options, context).finally(() => backend.close?.());
    } finally {
      queue.close();
    }
  },
  view: ({ answered, failed }) =>
    `Stopped after answering ${count(answered, "job")}${failed ? `, with ${count(failed, "failed call")}` : ""}.`,
});
