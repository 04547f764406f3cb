import { once } from "node:events";
import type { Job } from "bullmq";
import * as z from "zod";
import type { Call, JsonSchema, Outcome } from "../../engine/call.ts";
import { MAX_PICTURES } from "../../spec/picture.ts";
import type { BackendEnv } from "../contract.ts";
import { announceModel, anyWorkerSees, claimCard } from "./cards.ts";
import { connect, JOB_NAME, QUEUE_NAME } from "./connection.ts";
import { fetchPictures } from "./pictures.ts";

/** A dead worker's jobs go to the others within about twenty seconds. A job that three workers died on is given up. */
const LEASES = { lockDuration: 15_000, stalledInterval: 5000, maxStalledCount: 2 };

/** How long a job waits for its card's model before any worker looks at it again. */
const PASS_ON_MS = 250;

// Whoever can reach the server can write to the queue, so both ends check what they take from it.

const schema: z.ZodType<JsonSchema> = z.lazy(() =>
  z.object({
    type: z.union([z.string(), z.array(z.string())]),
    properties: z.record(z.string(), schema).optional(),
    required: z.array(z.string()).optional(),
    additionalProperties: z.literal(false).optional(),
    items: schema.optional(),
    enum: z.array(z.string().nullable()).optional(),
    minimum: z.number().optional(),
    maximum: z.number().optional(),
    minLength: z.number().optional(),
    maxLength: z.number().optional(),
    maxItems: z.number().optional(),
  }),
);

const question = z.strictObject({
  field: z.string(),
  ask: z.string(),
  wants: z.enum(["shares", "ticks", "reason", "other-reason", "value"]),
  options: z.array(z.string()).optional(),
});

const picture = z.strictObject({
  file: z.string().regex(/^pictures\/[0-9a-f]+\.(png|jpg)$/),
  mediaType: z.enum(["image/png", "image/jpeg"]),
  width: z.int().positive(),
  height: z.int().positive(),
  data: z.literal(""),
});

/** A brief and a schema. A job with any other field, such as a workspace, is refused. */
const queuedCall: z.ZodType<Call> = z.strictObject({
  run: z.string().regex(/^[^./\\][^/\\]{0,255}$/),
  card: z.string().max(1000).optional(),
  brief: z.strictObject({
    shared: z.string(),
    own: z.string(),
    pictures: z.array(picture).max(MAX_PICTURES).optional(),
  }),
  schema,
  interview: z
    .strictObject({
      text: z.string(),
      questions: z.array(question),
      lead: z.string().optional(),
      sides: z.array(z.string()).optional(),
    })
    .optional(),
  maxOutputTokens: z.int().positive(),
  timeoutMs: z.int32().positive(),
  seed: z.number(),
});

export interface Worker {
  /** The model's name, or the backend's where it has none. */
  model: string;
  concurrency: number;
  /** True if its backend takes pictures. */
  pictures?: boolean;
  /** Resolves to nothing to give the job back to the queue. That is only for when `signal` has fired. */
  answer(call: Call): Promise<Outcome | undefined>;
  signal: AbortSignal;
}

export interface QueueConnection {
  address: string;
  /** Answers jobs until the worker's signal fires. */
  work(worker: Worker): Promise<void>;
  close(): void;
}

export async function connectWorker(url: string | undefined, { env, notify }: BackendEnv): Promise<QueueConnection> {
  const { bullmq, redis, address } = await connect(url, env, { maxRetriesPerRequest: null });
  redis.on("ready", () => notify(`The queue at ${address} is back.`));
  redis.once("reconnecting", () => notify(`Lost the queue at ${address}. Waiting for it.`));

  async function handle({ answer, model, pictures }: Worker, job: Job, token?: string): Promise<Outcome> {
    const call = job.name === JOB_NAME && queuedCall.safeParse(job.data).data;
    if (!call) throw new Error("the job is not a brief and a schema in this version's format");
    const cannotSee = call.brief.pictures && !pictures;
    if (cannotSee && !(await anyWorkerSees(redis)))
      throw new Error("the job has a picture, and no worker's backend takes pictures. Start one that does, and resume");
    if (cannotSee || !(await claimCard(redis, call, model))) {
      await job.moveToDelayed(Date.now() + PASS_ON_MS, token);
      throw new bullmq.DelayedError();
    }
    const outcome = await answer(await fetchPictures(redis, call));
    if (outcome) return outcome;
    await job.moveToWait(token);
    throw new bullmq.WaitingError();
  }

  async function work(worker: Worker): Promise<void> {
    const { concurrency, signal } = worker;
    const withdraw = await announceModel(redis, worker.model, worker.pictures);
    const options = { connection: redis, concurrency, ...LEASES };
    const consumer = new bullmq.Worker(QUEUE_NAME, (job, token) => handle(worker, job, token), options);
    // BullMQ reconnects and retries by itself.
    consumer.on("error", () => {});
    if (!signal.aborted) await once(signal, "abort");
    withdraw();
    await consumer.close(redis.status !== "ready");
  }

  return { address, work, close: () => redis.disconnect() };
}
