import type { Picture } from "../spec/picture.ts";

/** What a job is told. Providers cache the shared part, so it goes first, as the system prompt. */
export interface Brief {
  shared: string;
  own: string;
  /** They go between the two parts, and the text calls them picture 1, picture 2 and so on. Absent if there are none. */
  pictures?: Picture[];
}

/**
 * The portable subset of JSON Schema: closed objects with every property required, and `"null"` in `type`
 * (and in `enum`) for what is optional. A backend drops the bounds that its provider refuses.
 */
export interface JsonSchema {
  type: string | string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: false;
  items?: JsonSchema;
  enum?: (string | null)[];
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  maxItems?: number;
}

/** Token counts of one call. `input` includes the cached ones, and `output` includes reasoning. */
export interface Usage {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** Why a call brought no reply. */
export interface Fault {
  /**
   * `throttled`: the provider asks for less; `passing`: worth a retry; `timeout` and `failed`: this job is given up
   * until the next `resume`; `fatal`: no job can succeed (bad key, unknown model, quota spent), so the run pauses.
   */
  kind: "throttled" | "passing" | "timeout" | "failed" | "fatal";
  /** The cause and, where there is one, the fix. Never a key. */
  message: string;
  retryAfterMs?: number;
}

export interface Metered {
  /** The model that answered, where the backend says. */
  model?: string;
  /** Absent when unknown, never zero. */
  usage?: Usage;
  /** Only where the backend itself reports a cost. */
  costUsd?: number;
  /** The call was billed as extra usage, although the login is a subscription. */
  overage?: boolean;
}

export interface Reply extends Metered {
  text: string;
  /** Set when the model did not finish. Such a reply is billed and never parsed. */
  stop?: "truncated" | "refused";
  /** The provider's name for what it refused, such as "cyber". */
  category?: string;
}

export type Outcome = Reply | (Metered & { fault: Fault });

/** A field of an answer, as a question to one person. */
export interface FieldQuestion {
  field: string;
  ask: string;
  /**
   * `ticks` is a share for each option by itself.
   * `reason` is for yes, or the commonest answer, to the interview's lead. `other-reason` is for the other side.
   */
  wants: "shares" | "ticks" | "reason" | "other-reason" | "value";
  /** For shares, in the order shown. Without them, it is yes or no. */
  options?: string[];
}

/** A call for shares, put to one person, for a backend that reads each share from a model's probabilities. */
export interface Interview {
  /** The brief without its answer format, and with the material last. */
  text: string;
  questions: FieldQuestion[];
  /** The field that the reasons are about. */
  lead?: string;
  /** Where the lead is a scale: the answers that the two reasons are for. */
  sides?: string[];
}

/** One request to a model. It is plain data, so it can wait in a batch or a queue. */
export interface Call {
  run: string;
  /** The id of the card that answers, where the run compares its answers with each other. */
  card?: string;
  brief: Brief;
  schema: JsonSchema;
  /** The same request in another form, where it is for shares. Most backends ignore it. */
  interview?: Interview;
  maxOutputTokens: number;
  timeoutMs: number;
  /** For backends that sample reproducibly. It differs by job and attempt. */
  seed: number;
  /** The folder that an agent may use. Without it, the agent gets no tools. */
  workspace?: { dir: string; access: "read" | "write" };
}
