import type { Redis } from "ioredis";
import type { Call } from "../../engine/call.ts";

const PRESENCE_SECONDS = 15;
const KEEP_SECONDS = 7 * 24 * 3600;

const presenceKey = (model: string): string => `moot:model:${model}`;

/** Tells the other workers, until the returned function is called, that one with this model is up. */
export async function announceModel(redis: Redis, model: string): Promise<() => void> {
  const announce = () => redis.set(presenceKey(model), 1, "EX", PRESENCE_SECONDS).catch(() => {});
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
