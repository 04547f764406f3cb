import path from "node:path";
import { finished } from "node:stream/promises";
import { isDeepStrictEqual } from "node:util";
import {
  acceptedContent,
  CLIENT_CAPABILITIES_META_KEY,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { MootError } from "../error.ts";
import { type InspectResult, inspect } from "../operations/inspect.ts";
import type { Context } from "../runner/context.ts";
import { findRun } from "../store/runs.ts";
import { BackgroundCall } from "./background-call.ts";
import { consentForm, follow, outputSchema } from "./follow.ts";
import { type Action, descriptionOf, inputOf, REPEATABLE, TOOLS } from "./tools.ts";

/** Below the minute after which most clients give up on a call. */
const WAIT_SECONDS = 40;
const KEPT_RESULTS = 32;

const waitInput = z.strictObject({
  run: z.string().describe("The `run` of a result whose status was `running`."),
  seconds: z.int().min(0).max(600).optional().describe(`How long to wait (default ${WAIT_SECONDS}).`),
  stop: z.boolean().optional().describe("Pause the run. Its answers are kept."),
  page: z.int().min(1).optional(),
});

async function refusePage(): Promise<never> {
  const advice = "Ask moot_wait for that page of the run, or leave `page` out to start new work.";
  throw new MootError("invalid-input", `No earlier call had this input, so there is no further page. ${advice}`);
}

/** How a run that this server does not drive stands. It is an error if it goes on. */
async function inspectStopped(input: { run: string }, context: Context): Promise<InspectResult> {
  const result = await inspect(input, context);
  if (result.state !== "running") return result;
  const message = `Another process drives ${result.run}, so it was not stopped. Stop that process, with Ctrl-C.`;
  throw new MootError("locked", message, { run: result.run });
}

function runIdOf(context: Context, typed: string): string | undefined {
  try {
    return path.basename(findRun(context, typed));
  } catch {
    return undefined;
  }
}

function createServer(context: Context, running: BackgroundCall[]): McpServer {
  const server = new McpServer({ name: "moot", version: manifest.version });

  function begin([, operation]: Action, input: object, { mcpReq }: ServerContext): BackgroundCall {
    const able = Object(mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities();
    const canAsk =
      able?.elicitation !== undefined && (able.elicitation.form !== undefined || able.elicitation.url === undefined);
    const background = new BackgroundCall((own) => operation(input as never, own), context, canAsk);
    const kept = running.filter(({ result }, age) => !result || age < KEPT_RESULTS);
    running.splice(0, running.length, background, ...kept);
    return background;
  }

  /** The background whose question this request answers. Only the client can send an answer, never the model's arguments. */
  function answered({ mcpReq: { inputResponses = {} } }: ServerContext): BackgroundCall | undefined {
    const background = running.find(({ question }) => question && question.key in inputResponses);
    background?.question?.answer(acceptedContent(inputResponses, background.question.key, consentForm)?.agree === true);
    return background;
  }

  /** A page of what an earlier call did is read from that call's result, so that asking for it starts nothing. */
  function backgroundFor(
    action: Action,
    call: Record<string, unknown>,
    page: unknown,
    request: ServerContext,
  ): BackgroundCall {
    const { action: name, ...input } = call;
    if (REPEATABLE.has(name as string)) return begin(action, input, request);
    const earlier = running.find((background) => isDeepStrictEqual(background.call, call));
    if (page && earlier) return earlier;
    if (Number(page) > 1) return begin([action[0], refusePage], input, request);
    return Object.assign(begin(action, input, request), { call });
  }

  for (const [name, tool] of Object.entries(TOOLS)) {
    const annotations = { readOnlyHint: tool.readOnly ?? false };
    const config = { description: descriptionOf(tool), inputSchema: inputOf(tool), outputSchema, annotations };
    server.registerTool(name, config, async ({ page, ...call }, request) => {
      const background =
        answered(request) ?? backgroundFor(tool.actions[call.action as string] as Action, call, page, request);
      // Cancelling the call that does the work stops it. Cancelling a wait, or a call for a page, ends only that.
      const stop = (): void => background.stop();
      if (!(Number(page) > 1)) request.mcpReq.signal.addEventListener("abort", stop);
      const response = await follow(background, request, WAIT_SECONDS * 1000, page as number | undefined);
      request.mcpReq.signal.removeEventListener("abort", stop);
      return response;
    });
  }

  /** The newest background with this ticket, or on the run that this id, start of an id or `latest` names. */
  function backgroundOn(typed: string): BackgroundCall | undefined {
    const starting = running.find(({ call, run, result }) => call && !run && !result);
    if (typed === "latest" && starting) return starting;
    const id = runIdOf(context, typed);
    return running.find(({ run, ticket }) => ticket === typed || (id !== undefined && run === id));
  }

  const description =
    "Wait for a run whose status was `running`, and get its result, a further page of it, or its progress.";
  server.registerTool(
    "moot_wait",
    { description, inputSchema: waitInput, outputSchema },
    ({ run, seconds = WAIT_SECONDS, stop, page }, request) => {
      const own = answered(request) ?? backgroundOn(run);
      if (own && !own.result) {
        if (stop) own.stop();
        return follow(own, request, Math.max(100, seconds * 1000), page);
      }
      // A run that another process drives, or that an earlier server began, is read from disk.
      const read = stop ? inspectStopped : inspect;
      return follow(
        own && !stop ? own : begin([waitInput, read], { run: own?.run ?? run }, request),
        request,
        WAIT_SECONDS * 1000,
        page,
      );
    },
  );
  return server;
}

/** Serves until the client leaves. Runs under way are then paused, with their answers kept. */
export async function serve(context: Context): Promise<void> {
  const running: BackgroundCall[] = [];
  const handle = serveStdio(() => createServer(context, running));
  await finished(process.stdin, { signal: context.signal, writable: false }).catch(() => {});
  for (const background of running) background.stop();
  await Promise.all(running.map(({ ended }) => ended));
  await handle.close();
}
