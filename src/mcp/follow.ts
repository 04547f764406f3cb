import { once } from "node:events";
import { type CallToolResult, inputRequired, type ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { BackgroundCall } from "../runner/background-call.ts";
import type { Progress, Result } from "../runner/context.ts";
import { pageOf } from "./page.ts";

type Response = CallToolResult | ReturnType<typeof inputRequired>;

export const consentSchema = z.object({ agree: z.boolean().meta({ title: "Go ahead" }) });

const NEXT_HELP = "The sensible next step, as a command line. Its verb is an action of these tools.";

export const outputSchema = z.looseObject({
  schemaVersion: z.literal(1),
  status: z.string().describe("As the command of the same name gives it, or `running`."),
  run: z.string().optional(),
  next: z.string().optional().describe(NEXT_HELP),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
  paged: z.record(z.string(), z.object({ total: z.int(), pages: z.int() })).optional(),
});

const PROGRESS_EVERY_MS = 100;

function respond(result: Result & Record<string, unknown>, page = 1): CallToolResult {
  const text = JSON.stringify(pageOf({ schemaVersion: 1, ...result }, page));
  return { content: [{ type: "text", text }], structuredContent: JSON.parse(text), isError: result.status === "error" };
}

/** Passes progress on to a client that asked for it. The protocol wants a figure that only rises, so it counts jobs alone. */
function relay({ mcpReq }: ServerContext): (event: Progress) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let last = { at: 0, done: 0 };
  return (event) => {
    if (progressToken === undefined || event.type !== "job" || event.done <= last.done) return;
    if (event.done < event.total && Date.now() - last.at < PROGRESS_EVERY_MS) return;
    last = { at: Date.now(), done: event.done };
    const params = { progressToken, progress: event.done, total: event.total, message: event.text };
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}

/** Stays with a call until it ends, has a question for the person, or the wait is over. */
export async function follow(call: BackgroundCall, client: ServerContext, waitMs: number, page = 1): Promise<Response> {
  const report = relay(client);
  call.on("progress", report);
  if (!call.result && !call.question) {
    const timeUp = new AbortController();
    const timer = setTimeout(() => timeUp.abort(), waitMs);
    await once(call, "change", { signal: AbortSignal.any([client.mcpReq.signal, timeUp.signal]) }).catch(() => {});
    clearTimeout(timer);
  }
  call.off("progress", report);

  const { result, question, notes, latest, run = call.pendingId } = call;
  if (result) return respond({ ...(notes.length && { notes }), ...result }, page);
  if (!question) return respond({ status: "running", run, notes, progress: latest, next: `moot_wait ${run}` });
  return inputRequired({
    inputRequests: { [question.key]: inputRequired.elicit({ message: question.text, requestedSchema: consentSchema }) },
  });
}
