import { call, type OutputOf } from "../parts/api.ts";

export type Backends = OutputOf<"doctor">;

const NAMES = new Map([
  ["local", "A small model on this computer"],
  ["claude", "Claude Code"],
  ["codex", "Codex"],
  ["opencode", "OpenCode"],
  ["rovo", "Rovo Dev"],
  ["anthropic", "Anthropic's API"],
  ["openai", "OpenAI's API"],
  ["openrouter", "OpenRouter"],
  ["google", "Google's API"],
  ["ollama", "Ollama"],
  ["command", "Your own program"],
  ["host", "Your assistant"],
]);

export const backendLabel = (name: string): string => NAMES.get(name) ?? name;

let known: Backends | undefined;

/** Checking starts each agent's program, so the last answer is used again unless `isFresh`. */
export async function loadBackends(isFresh = false): Promise<Backends> {
  if (isFresh || !known) known = await call("doctor", {});
  return known;
}

export const allBackends = ({ checks }: Backends): Backends["checks"] =>
  checks.filter(({ area }) => area === "backend");

/** The local model can always be chosen, since it downloads itself. */
export const usableBackends = (backends: Backends): Backends["checks"] =>
  allBackends(backends).filter(({ name, state }) => state === "ok" || name === "local");
