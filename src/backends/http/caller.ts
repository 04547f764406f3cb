import { isDeepStrictEqual } from "node:util";
import type { Call, Fault, Outcome } from "../../engine/call.ts";
import type { Backend } from "../contract.ts";
import { CONTENT_AS_STRING, causeOf, errorText, isAboutBody } from "./causes.ts";
import type { Endpoint } from "./endpoint.ts";
import { faultOf, notAReplyFault, rejectionOf } from "./faults.ts";
import { alternatives } from "./learn.ts";
import type { Protocol } from "./protocol.ts";
import { combine, FULL_SUPPORT, type ServerSupport } from "./server-support.ts";
import type { Rejection } from "./transport.ts";

const blamesSetup = (rejection: Rejection): boolean =>
  isAboutBody(rejection) && ["request", "format"].includes(causeOf(rejection));

const wantsPlainText = (rejection: Rejection): boolean =>
  isAboutBody(rejection) && CONTENT_AS_STRING.test(errorText(rejection.body));

/**
 * Makes calls, and learns from refusals what the server takes. A refused request is sent again with less in it,
 * and what brought a reply is where later calls start. No call waits for another to learn.
 */
export function openCaller(protocol: Protocol, endpoint: Endpoint): Backend["call"] {
  const timedOut: Fault = { kind: "timeout", message: `No reply from ${endpoint.baseUrl} in time.` };
  let learned = FULL_SUPPORT;
  let hasAnswered = false;
  let takesSchema = false;

  function learn(support: ServerSupport): void {
    hasAnswered = true;
    const withSchema = !support.refused.includes("schema");
    takesSchema ||= withSchema;
    // A filter may pass a brief at the second try. That must not cost the other calls their schema.
    if (withSchema || !takesSchema) learned = combine(learned, support);
  }

  /** Sends one request. `rejection` is set where the server refused it, and so billed nothing. */
  async function send(request: object, signal: AbortSignal): Promise<{ outcome: Outcome; rejection?: Rejection }> {
    try {
      const text = await protocol.send(request, signal);
      const body = protocol.parse(text);
      if (!body || typeof body !== "object") return { outcome: { fault: notAReplyFault(text, endpoint) } };
      const outcome = protocol.outcomeOf(body);
      const { error } = body as { error?: unknown };
      if (!error || outcome.usage) return { outcome };
      return { outcome, rejection: { status: 200, body: JSON.stringify({ error }) } };
    } catch (error) {
      if (signal.aborted) return { outcome: { fault: timedOut } };
      const rejection = rejectionOf(error);
      return { outcome: { fault: faultOf(rejection, endpoint) }, rejection };
    }
  }

  async function attempt(call: Call, signal: AbortSignal, support: ServerSupport): Promise<Outcome> {
    const request = protocol.requestOf(call, support);
    const { outcome, rejection } = await send(request, signal);
    if (!("fault" in outcome)) learn(support);
    if (!rejection) return outcome;
    const changesRequest = (other: ServerSupport) => !isDeepStrictEqual(protocol.requestOf(call, other), request);
    const next = alternatives(support, rejection, call).find(changesRequest);
    if (next) return attempt(call, signal, combine(learned, next));
    if (call.brief.pictures && wantsPlainText(rejection)) return { fault: faultOf(rejection, endpoint, "picture") };
    // An earlier reply shows that the model and the address are right, whatever the refusal's words suggest.
    if (hasAnswered && blamesSetup(rejection)) return { fault: faultOf(rejection, endpoint, "unknown") };
    return outcome;
  }

  return (call, signal) => attempt(call, signal, learned);
}
