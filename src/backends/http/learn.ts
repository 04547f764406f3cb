import type { Call } from "../../engine/call.ts";
import { ABOUT_FORMAT, type Cause, CONTENT_AS_STRING, causeOf, errorText, statusOf } from "./causes.ts";
import { type Feature, MIN_OUTPUT, outputLimit, promptTokens, type ServerSupport } from "./server-support.ts";
import type { Rejection } from "./transport.ts";

/** The causes that another request could avoid. */
const AVOIDABLE: Cause[] = ["length", "format", "picture", "request", "unknown", "server"];

const LIMIT_NAME =
  /^(?=.*max_(completion_)?tokens)(?=.*(unsupported.param|not supported|unrecognized|unknown (field|name|param)|extra_forbidden|not permitted|instead))/i;
const SYSTEM_ROLE =
  /system.{0,3}(role|message|prompt|instruction)|role\b.{0,40}\bsystem|developer instruction|must alternate/i;

/** The words by which servers refuse each feature. The first row that fits and changes the request is tried. */
const REFUSALS: [Feature, RegExp][] = [
  ["limitName", LIMIT_NAME],
  ["thinking", /reasoning[_. ](effort|value)|thinking|\beffort\b/i],
  ["cache", /prompt_cache|cache_control|session_id/i],
  ["cache", CONTENT_AS_STRING],
  ["seed", /\bseed\b/i],
  ["system", SYSTEM_ROLE],
  ["bounds", /(min|max)_?(Length|Items)|['"`](minimum|maximum)\b|grammar|type.{0,20}\b(array|list)\b/i],
  ["schema", ABOUT_FORMAT],
  ["jsonMode", ABOUT_FORMAT],
];

const ABOUT_OUTPUT =
  /max_?(new_?|completion_?|output_?)?tokens|(output|completion) tokens|(the|or) (completion|output)|Limit \d+, Requested/i;
/** What the prompt and the output may add up to. */
const TOTAL =
  /\+ \d+ > (\d+)|\+ .?max_new_tokens.? must be <= (\d+)|Limit (\d+), Requested|max_model_len\D{1,20}(\d+)|context (?:length|window|size)[a-z (]{1,20}(\d+)/i;
/** The prompt's size. Where vLLM says "at least", it stopped counting at the limit. */
const PROMPT =
  /(?<!at least )\b(\d+) (?:in the messages|.?inputs?.? tokens|tokens from the input|of text input|\+ \d+ >)/i;
const REQUESTED = /Limit \d+, Requested (\d+)/;
const MOST_OUTPUT = /(?:or equal to|at most|<=|\[1,|> (?=\d+, which))[ `]*(\d+)/i;
/** Leaves room for the next prompt to count a few more tokens than its size suggests. */
const MARGIN = 0.9;

const numberIn = (words: string, pattern: RegExp): number | undefined =>
  Number(pattern.exec(words)?.slice(1).find(Boolean)) || undefined;

/** The output that fits beside this call's prompt, by the server's own count where it gives one. */
function roomIn(total: number, words: string, call: Call, sent: number): number {
  const requested = numberIn(words, REQUESTED);
  const counted = requested ? requested - sent : numberIn(words, PROMPT);
  const room = Math.floor(MARGIN * (total - (counted ?? promptTokens(call))));
  const half = Math.floor(sent / 2);
  if (room >= sent) return half;
  return counted ? room : Math.max(room, half);
}

function lowerOutput(support: ServerSupport, words: string, call: Call): ServerSupport | undefined {
  const sent = outputLimit(call, support);
  const total = numberIn(words, TOTAL);
  if (total) {
    const room = roomIn(total, words, call, sent);
    return room < MIN_OUTPUT ? undefined : { ...support, maxTotal: room + promptTokens(call) };
  }
  const stated = numberIn(words, MOST_OUTPUT) ?? sent;
  const maxOutput = stated < sent ? stated : Math.floor(sent / 2);
  return maxOutput < MIN_OUTPUT ? undefined : { ...support, maxOutput };
}

/**
 * What to try after a refusal, likeliest first. Each asks for less than `support`, so trying ends.
 * A wrong guess costs one more refusal, since only what brings a reply is kept.
 */
export function alternatives(support: ServerSupport, rejection: Rejection, call: Call): ServerSupport[] {
  const cause = causeOf(rejection);
  if (!AVOIDABLE.includes(cause)) return [];
  const words = errorText(rejection.body).replace(/(?<=\d),(?=\d{3}\b)/g, "");
  const without = (features: Feature[]): ServerSupport[] =>
    features
      .filter((feature) => !support.refused.includes(feature))
      .map((feature) => ({ ...support, refused: [...support.refused, feature] }));
  const named = REFUSALS.filter(([, pattern]) => pattern.test(words)).map(([feature]) => feature);
  const aboutOutput = ABOUT_OUTPUT.test(words);
  const mayRename = named.includes("limitName") && !support.refused.includes("limitName") && cause !== "length";
  const lowered = aboutOutput && !mayRename ? lowerOutput(support, words, call) : undefined;
  if (lowered) return [lowered];
  if (cause === "length") return [];
  // Some servers say only that the request is bad. The answer's format is what they most often lack.
  const explained = named.length > 0 || aboutOutput || cause === "picture" || /model/i.test(words);
  const isBadRequest = [400, 422].includes(statusOf(rejection));
  return without(isBadRequest && !explained ? ["schema", "jsonMode"] : named);
}
