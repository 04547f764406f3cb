import type { Redis } from "ioredis";
import type { Call } from "../../engine/call.ts";
import { KEEP_SECONDS } from "./connection.ts";

const PRESENCE_SECONDS = 15;

const presenceKey = (model: string): string => `moot:model:${model}`;
const SEEING_KEY = "moot:seeing";

/** Whether a worker that takes pictures is up. */
export const anyWorkerSees = async (redis: Redis): Promise<boolean> => (await redis.exists(SEEING_KEY)) > 0;

/** Tells the other workers, until the returned function is called, that one with this model is up, and if it sees. */
export async function announceModel(redis: Redis, model: string, sees = false): Promise<() => void> {
  const keys = sees ? [presenceKey(model), SEEING_KEY] : [presenceKey(model)];
  const announce = () => Promise.all(keys.map((key) => redis.set(key, 1, "EX", PRESENCE_SECONDS).catch(() => {})));
  await announce();
  const timer = setInterval(announce, (PRESENCE_SECONDS * 1000) / 3);
  return () => clearInterval(timer);
}

/** Whether a worker with this model may answer. A card stays with the first model to take it, while that model is up. */
export async function claimCard(redis: Redis, { run, card }: Call, model: string): Promise<boolean> {
  if (card === undefined) return true;
  const cards = `moot:cards:${run}`;
  const [, , owner] = await Promise.all([
    redis.hsetnx(cards, card, model),
    redis.expire(cards, KEEP_SECONDS),
    redis.hget(cards, card),
  ]);
  if (owner === null || owner === model) return true;
  if (await redis.exists(presenceKey(owner))) return false;
  await redis.hset(cards, card, model);
  return true;
}
