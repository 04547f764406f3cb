import type { Actions } from "../../actions/index.ts";
import { call, type InputOf, type OutputOf } from "../parts/api.ts";

const MOST_KEPT = 8;

const recent = new Map<string, unknown>();

/** Asks for what only changes with a run's `version`. Going back to a view of a large run then needs no new count. */
export async function callOnce<N extends keyof Actions>(
  name: N,
  input: InputOf<N>,
  version: string,
): Promise<OutputOf<N>> {
  const key = JSON.stringify([name, input, version]);
  const output = (recent.get(key) as OutputOf<N> | undefined) ?? (await call(name, input));
  recent.delete(key);
  recent.set(key, output);
  for (const oldest of [...recent.keys()].slice(0, -MOST_KEPT)) recent.delete(oldest);
  return output;
}
