type Content = string | { text: string; cache_control?: object; prompt_cache_breakpoint?: object }[];

export interface Prompt {
  system?: Content;
  messages: { content: Content }[];
  prompt_cache_options?: { mode: string };
}

export interface Bill {
  tokens: number;
  read: number;
  written: number;
  /** To be called when the response begins: no other call can read the entry before that. */
  publish(): void;
}

export const WRITE_PRICE = 1.25;
export const READ_PRICE = 0.1;
export const CHARACTERS_PER_TOKEN = 4;
/** The highest minimum of any model. */
const SHORTEST_PREFIX = 4096;

const blocksOf = (content: Content = []) => (typeof content === "string" ? [{ text: content }] : content);
const tokensOf = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

export const textsOf = ({ system, messages }: Prompt): string[] =>
  [system, ...messages.map(({ content }) => content)].flatMap(blocksOf).map(({ text }) => text);

/**
 * Anthropic caches up to the last marker. So does OpenAI from GPT-5.6 on, in explicit mode; otherwise it marks the end
 * of the prompt. For both, the rest of the request (model, schema, effort) is part of the key.
 */
export function bill(cache: Set<string>, protocol: "anthropic" | "openai", request: Prompt): Bill {
  const { system, messages, ...settings } = request;
  const blocks = [...blocksOf(system), ...messages.flatMap(({ content }) => blocksOf(content))];
  const marker = protocol === "anthropic" ? "cache_control" : "prompt_cache_breakpoint";
  const automatic = protocol === "openai" && request.prompt_cache_options?.mode !== "explicit";
  const end = automatic ? blocks.length : blocks.findLastIndex((block) => marker in block) + 1;
  const texts = textsOf(request);
  const tokens = tokensOf(texts.join(""));
  const prefix = texts.slice(0, end).join("");
  const cached = tokensOf(prefix);
  if (cached < SHORTEST_PREFIX) return { tokens, read: 0, written: 0, publish() {} };
  const key = JSON.stringify(settings) + prefix;
  const read = cache.has(key) ? cached : 0;
  return { tokens, read, written: cached - read, publish: () => void cache.add(key) };
}
