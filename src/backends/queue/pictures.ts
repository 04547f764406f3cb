import type { Redis } from "ioredis";
import type { Call } from "../../engine/call.ts";
import type { Picture } from "../../spec/picture.ts";
import { KEEP_SECONDS } from "./connection.ts";

// A picture waits on the server once, however many jobs show it. In a job, its `data` is empty.

const keyOf = ({ file }: Picture): string => `moot:${file}`;

const withPictures = (call: Call, pictures?: Picture[]): Call => ({ ...call, brief: { ...call.brief, pictures } });

/** Stores the calls' pictures, and gives the calls without their bytes. */
export async function storePictures(redis: Redis, calls: Call[]): Promise<Call[]> {
  const all = calls.flatMap(({ brief }) => brief.pictures ?? []);
  const distinct = new Map(all.map((picture) => [keyOf(picture), picture.data]));
  for (const [key, data] of distinct) {
    const isStored = await redis.expire(key, KEEP_SECONDS);
    if (!isStored) await redis.set(key, data, "EX", KEEP_SECONDS);
  }
  const emptied = (picture: Picture): Picture => ({ ...picture, data: "" });
  return calls.map((call) => withPictures(call, call.brief.pictures?.map(emptied)));
}

/** Puts the bytes back into a job's pictures. */
export async function fetchPictures(redis: Redis, call: Call): Promise<Call> {
  if (!call.brief.pictures) return call;
  const filled = async (picture: Picture): Promise<Picture> => {
    const data = await redis.get(keyOf(picture));
    if (!data) throw new Error("the job's picture is no longer on the queue's server");
    return { ...picture, data };
  };
  return withPictures(call, await Promise.all(call.brief.pictures.map(filled)));
}
