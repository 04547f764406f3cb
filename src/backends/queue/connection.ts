import type { Redis, RedisOptions } from "ioredis";
import { messageOf, systemCode } from "../../error.ts";
import type { Env } from "../../process/find.ts";
import { backendError } from "../contract.ts";

export const QUEUE_NAME = "moot";
/** The job's name in BullMQ, which is also the version of its format. */
export const JOB_NAME = "call-1";
/** What no run collects is dropped after a week. */
export const KEEP_SECONDS = 7 * 24 * 3600;

interface RedisConnection {
  bullmq: typeof import("bullmq");
  redis: Redis;
  /** The server's address, without its password. */
  address: string;
}

function parseUrl(given: string | undefined, env: Env): URL {
  const text = given ?? env.MOOT_QUEUE_URL?.trim() ?? "";
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol)) {
    const problem = "The queue needs the address of a Redis or Valkey server, such as redis://127.0.0.1:6379.";
    throw backendError(`${problem} Give it to a run as --base-url and to a worker as --queue, or set MOOT_QUEUE_URL.`);
  }
  if (given && (url.password || url.search)) {
    const fix = "Put the queue's address in MOOT_QUEUE_URL instead.";
    throw backendError(`A password in a flag would show in the process list and the run's files. ${fix}`);
  }
  return url;
}

function explainMissingPeer(cause: unknown): never {
  if (systemCode(cause) !== "ERR_MODULE_NOT_FOUND") throw cause;
  const fix = "Install them beside Moot, adding --global if Moot is global: npm install bullmq@6 ioredis@6";
  throw backendError(`The queue needs two optional packages. ${fix}`, { cause });
}

/** The first connection has to work. Later ones are made again as needed. */
export async function connect(given: string | undefined, env: Env, options: RedisOptions): Promise<RedisConnection> {
  const url = parseUrl(given, env);
  const address = `${url.protocol}//${url.host}${url.pathname}`;
  const [bullmq, { Redis }] = await Promise.all([import("bullmq"), import("ioredis")]).catch(explainMissingPeer);
  const redis = new Redis(url.href, { ...options, lazyConnect: true });
  let firstError: unknown;
  const remember = (error: unknown): void => {
    firstError ??= error;
  };
  redis.on("error", remember);
  await redis.connect().catch(remember);
  if (!firstError) return { bullmq, redis, address };
  redis.disconnect();
  const cause = messageOf(firstError) || systemCode(firstError);
  throw backendError(`Cannot use the queue at ${address}: ${cause}. Check that the server runs, and its password.`);
}
