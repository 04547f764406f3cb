/** A model API that speaks one of the two protocols. */
export interface Vendor {
  title: string;
  protocol: "chat" | "messages";
  baseUrl: string;
  /** The variable that moves it to another address. */
  baseUrlEnv?: string;
  /** The variables that may hold its key, in order. Empty where it needs none. */
  keyEnv: string[];
  /** Further headers, each with the variable that holds its value. They go wherever the key goes. */
  headerEnv?: Record<string, string>;
  /** A cheap current model. */
  defaultModel?: string;
  /** Where to find a model's name. */
  models: string;
  /** Any other vendor bills by the token, and is in the price list under its name here. */
  isFree?: boolean;
}

const BY_NAME = {
  anthropic: {
    title: "Anthropic",
    protocol: "messages",
    baseUrl: "https://api.anthropic.com",
    baseUrlEnv: "ANTHROPIC_BASE_URL",
    keyEnv: ["ANTHROPIC_API_KEY"],
    headerEnv: { "anthropic-workspace-id": "ANTHROPIC_WORKSPACE_ID" },
    defaultModel: "claude-haiku-5-5",
    models: "Anthropic's docs list them",
  },
  openai: {
    title: "OpenAI",
    protocol: "chat",
    baseUrl: "https://api.openai.com/v1",
    baseUrlEnv: "OPENAI_BASE_URL",
    keyEnv: ["OPENAI_API_KEY"],
    headerEnv: { "openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID" },
    defaultModel: "gpt-6-luna",
    models: "OpenAI's docs list them",
  },
  openrouter: {
    title: "OpenRouter",
    protocol: "chat",
    baseUrl: "https://openrouter.ai/api/v1",
    baseUrlEnv: "OPENROUTER_BASE_URL",
    keyEnv: ["OPENROUTER_API_KEY"],
    models: "https://openrouter.ai/models lists them",
  },
  google: {
    title: "Google",
    protocol: "chat",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyEnv: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    // The free tier allows a Flash-Lite model 500 calls a day, and a Flash model 20.
    defaultModel: "gemini-3.5-flash-lite",
    models: "the Gemini API's docs list them",
  },
  ollama: {
    title: "Ollama",
    protocol: "chat",
    baseUrl: "http://127.0.0.1:11434/v1",
    baseUrlEnv: "OLLAMA_BASE_URL",
    keyEnv: [],
    models: '"ollama list" shows them',
    isFree: true,
  },
} satisfies Record<string, Vendor>;

export type VendorName = keyof typeof BY_NAME;
export const VENDORS: Record<VendorName, Vendor> = BY_NAME;

export const isVendor = (name: string): name is VendorName => Object.hasOwn(VENDORS, name);
