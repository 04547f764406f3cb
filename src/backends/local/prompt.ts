import type { Brief } from "../../engine/call.ts";
import { OPENING } from "./grammar.ts";
import type { Library, Model, Token } from "./llama.ts";

export interface Prompt {
  tokens: Token[];
  /** How many of them every brief with this shared part begins with. */
  shared: number;
}

/** The grammar leaves no room for thoughts, and today's date would change the answers from day to day. */
const PLAIN_CHAT = {
  qwen: { thoughts: "discourage" },
  gemma4: { reasoning: false },
  seed: { thinkingBudget: 0 },
  harmony: { reasoningEffort: "low", todayDate: null },
  muse: { reasoningStrength: "low", todayDate: null },
  "llama3.1": { todayDate: null },
  "llama3.2-lightweight": { todayDate: null },
};

/** SmolLM3's template writes the date whatever it is told, with a statement of its own. */
export const withoutDate = (template: string): string =>
  template.replace(/\{\{- "Today Date: " ~ today ~ "\\n" -\}\}/, "");

/** Lays briefs out in the model's own chat format. Only the format's text can become a special token. */
export function promptMaker(library: Library, model: Model): (brief: Brief) => Prompt {
  const template = model.fileInfo.metadata.tokenizer.chat_template;
  const jinjaTemplate = { reasoning: false, template: template && withoutDate(template) };
  const customWrapperSettings = { ...PLAIN_CHAT, jinjaTemplate };
  const wrapper = library.resolveChatWrapper(model, { warningLogs: false, customWrapperSettings });
  const tokenize = ({ shared, own }: Brief): Token[] => {
    const system = shared ? [{ type: "system", text: shared }] : [];
    const chatHistory = [...system, { type: "user", text: own }, { type: "model", response: [OPENING] }];
    const tokens = wrapper.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
    // The library puts the start token first even where the format itself begins with it, as SmolLM's does.
    return tokens[0] === model.tokens.bos && tokens[1] === model.tokens.bos ? tokens.slice(1) : tokens;
  };
  return (brief) => {
    const tokens = tokenize(brief);
    const other = tokenize({ shared: brief.shared, own: brief.own.startsWith("?") ? "!" : "?" });
    const shared = tokens.findIndex((token, index) => token !== other[index]);
    return { tokens, shared: Math.max(0, shared) };
  };
}

/** Prompts that continue a text, in no chat format. */
export function continuing(model: Model, text: string): (more: Token[]) => Prompt {
  const { bos, shouldPrependBosToken } = model.tokens;
  const start = shouldPrependBosToken && bos !== null ? [bos] : [];
  const tokens = [...start, ...model.tokenize(`${text}\n\n`, false)];
  return (more) => ({ tokens: [...tokens, ...more], shared: tokens.length });
}
