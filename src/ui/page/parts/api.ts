import type { Failure } from "../../../failure.ts";
import type { Actions } from "../../actions/index.ts";

export type InputOf<N extends keyof Actions> = Parameters<Actions[N]>[0];
export type OutputOf<N extends keyof Actions> = Awaited<ReturnType<Actions[N]>>;

const STOPPED = 'Moot does not answer. If "moot ui" was stopped, start it again and open the address that it prints.';

/** A request that failed. Its cause is the server's own account, where there is one. */
export class RequestError extends Error {
  declare readonly cause?: Failure["error"];
}

/** Asks the server for one of its actions. The page's own query holds the token. */
export async function call<N extends keyof Actions>(name: N, input: InputOf<N>): Promise<OutputOf<N>> {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(input) };
  const response = await fetch(`/api/${name}${location.search}`, request).catch(() => undefined);
  const body = await response?.json().catch(() => undefined);
  if (response?.ok && body) return body;
  throw new RequestError(body?.error?.message ?? STOPPED, { cause: body?.error });
}

/** A file's bytes, as an action takes them. */
export function base64Of(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:.*?(;base64,|$)/s, ""));
    reader.onerror = () => reject(new Error("That file cannot be read. Choose a file, not a folder."));
    reader.readAsDataURL(file);
  });
}
