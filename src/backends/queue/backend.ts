import type { Job, Queue } from "bullmq";
import type { Fault, Outcome } from "../../engine/call.ts";
import { messageOf } from "../../error.ts";
import type { Env } from "../../process/find.ts";
import { asBackend, type Batch, indexOf, labelOf, type Receive, type Tracking } from "../batch-backend.ts";
import { type Adapter, type Backend, type BackendEnv, notReady, type Readiness, type Target } from "../contract.ts";
import { briefBytes } from "../http/server-support.ts";
import { checkOutcome } from "../outcome.ts";
import { connect, JOB_NAME, KEEP_SECONDS, QUEUE_NAME } from "./connection.ts";
import { storePictures } from "./pictures.ts";

const KEEP = { age: KEEP_SECONDS };
const NO_WORKER = "No worker is connected. Start one on any machine: moot worker --backend NAME --queue URL";

function outcomeOf({ returnvalue, failedReason }: Job): Outcome {
  const reason = failedReason ?? "its reply is in an unknown format. Use the same version of Moot on every machine";
  const { value } = checkOutcome(returnvalue);
  // One worker's fatal fault must not pause the run, since the others may work.
  if (value && !("fault" in value && value.fault.kind === "fatal")) return value;
  return { fault: { kind: "failed", message: `A worker gave up: ${reason}.` } };
}

/** Each outcome leaves the queue only once `receive` has taken it. */
async function collect(queue: Queue, batch: Batch, receive: Receive): Promise<Tracking> {
  // Counted first: if the queue was idle then, whatever is not among the finished jobs is lost.
  const busy = await queue.getJobCountByTypes("waiting", "active", "delayed");
  const finished = await queue.getRanges(["completed", "failed"], 0, -1, true);
  const ours = finished.filter((label) => indexOf(batch, label) !== undefined);
  const jobs = (await Promise.all(ours.map((label) => queue.getJob(label)))).filter((job) => job !== undefined);
  for (const job of jobs) receive(indexOf(batch, job.id) as number, outcomeOf(job));
  await Promise.all(jobs.map((job) => job.remove()));
  return { state: busy ? "open" : "ended" };
}

async function openQueue(target: Target, env: Env) {
  const { bullmq, redis, address } = await connect(target.baseUrl, env, { maxRetriesPerRequest: 8 });
  const queue = new bullmq.Queue(QUEUE_NAME, { connection: redis });
  // The commands that an error stops report it themselves.
  queue.on("error", () => {});
  await queue.waitUntilReady();
  return { queue, redis, address, close: () => queue.close().finally(() => redis.disconnect()) };
}

/** Hands calls to whichever workers listen on a Redis or Valkey server. Leases and redelivery are BullMQ's. */
async function open(target: Target, { env, notify }: BackendEnv): Promise<Backend> {
  const { queue, redis, address, close } = await openQueue(target, env);
  if (target.model) notify(`Each worker uses its own model, so "${target.model}" has no effect.`);
  if ((await queue.getWorkersCount()) === 0) notify(NO_WORKER);
  function lost(error: unknown): Fault {
    return { kind: "passing", message: `Lost the queue at ${address}: ${messageOf(error)}` };
  }
  return asBackend({
    name: "queue",
    address,
    pictures: true,
    timeoutMs: 600_000,
    // Each job carries its whole brief, so only a window of them waits in the server's memory.
    limits: { calls: 500, bytes: 32e6, underWay: 2000 },
    pollMs: 100,
    bytesOf: briefBytes,
    async submit(batch, calls) {
      try {
        const jobs = (await storePictures(redis, calls)).map((data, index) => ({
          name: JOB_NAME,
          data,
          opts: { jobId: labelOf(batch, index), removeOnComplete: KEEP, removeOnFail: KEEP },
        }));
        await queue.addBulk(jobs);
        return { ticket: batch.id };
      } catch (error) {
        return { fault: lost(error), unsure: true };
      }
    },
    collect: (batch, receive) =>
      collect(queue, batch, receive).catch((error) => ({ state: "unknown", fault: lost(error) })),
    close,
  });
}

async function probe(target: Target, env: Env): Promise<Readiness> {
  const { queue, address, close } = await openQueue(target, env);
  const workers = await queue.getWorkersCount().finally(close);
  if (workers) return { ready: true, detail: `Workers at ${address}: ${workers}.` };
  return { ready: false, detail: `No worker is connected to ${address}.`, fix: `moot worker --queue ${address}` };
}

export const queue: Adapter = { open, probe: (target, { env }) => probe(target, env).catch(notReady) };
