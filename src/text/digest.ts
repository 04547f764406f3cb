import { createHash } from "node:crypto";

export const sha256 = (data: string | Uint8Array): string => createHash("sha256").update(data).digest("hex");

/** Enough of a hash to tell texts apart. */
export const digest = (data: string | Uint8Array): string => sha256(data).slice(0, 20);
