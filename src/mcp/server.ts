import path from "node:path";
import { finished } from "node:stream/promises";
import { isDeepStrictEqual } from "node:util";
import type { ServerContext } from "@modelcontextprotocol/server";
import { acceptedContent, CLIENT_CAPABILITIES_META_KEY, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { MootError } from "../error.ts";
import { type InspectResult, inspect } from "../operations/inspect.ts";
import type { DeclaredOperation } from "../operations/operation.ts";
import { BackgroundCall } from "../runner/background-call.ts";
import type { Context, Result } from "../runner/context.ts";
import { invalidInput } from "../spec/source.ts";
import { findRun } from "../store/runs.ts";
import { withApprovalStep } from "./approval.ts";
import { withFinding } from "./finding.ts";
import { consentSchema, follow, outputSchema } from "./follow.ts";
import { loadTools, type Tool } from "./tools.ts";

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
  throw invalidInput(`No earlier call had this input, so there is no further page. ${advice}`);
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

function canAsk(server: McpServer, { mcpReq }: ServerContext): boolean {
  const capabilities = Object(mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities();
  const { elicitation } = capabilities ?? {};
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

/** `calls` holds the calls under way and the latest that have ended, newest first. */
function createServer(context: Context, tools: Tool[], calls: BackgroundCall[]): McpServer {
  const server = new McpServer({ name: "moot", version: manifest.version });

  function begin(work: (context: Context) => Promise<Result>, request: ServerContext): BackgroundCall {
    const call = new BackgroundCall(work, { ...context, byModel: true }, canAsk(server, request));
    const kept = calls.filter(({ result }, age) => !result || age < KEPT_RESULTS);
    calls.splice(0, calls.length, call, ...kept);
    return call;
  }

  /** The call whose question this request answers. Only the client can send an answer, never the model's arguments. */
  function answered({ mcpReq: { inputResponses = {} } }: ServerContext): BackgroundCall | undefined {
    const call = calls.find(({ question }) => question && question.key in inputResponses);
    call?.question?.answer(acceptedContent(inputResponses, call.question.key, consentSchema)?.agree === true);
    return call;
  }

  /** A page of what an earlier call did is read from that call's result, so that asking for it starts nothing. */
  function callFor(tool: Tool, { page, ...asked }: Record<string, unknown>, request: ServerContext): BackgroundCall {
    const { action, ...input } = asked;
    const operation = tool.actions[action as string] as DeclaredOperation;
    const command = tool.commands[action as string] as string;
    const act = async (own: Context): Promise<Result> => withFinding(await operation(input, own), own);
    const work = (own: Context): Promise<Result> => withApprovalStep(act(own), command, operation, input);
    if (operation.isRepeatable) return begin(work, request);
    const earlier = calls.find((call) => isDeepStrictEqual(call.asked, asked));
    if (page && earlier) return earlier;
    return Number(page) > 1 ? begin(refusePage, request) : Object.assign(begin(work, request), { asked });
  }

  /** The newest call with this temporary id, or on the run that this id, start of an id or `latest` names. */
  function callOn(typed: string): BackgroundCall | undefined {
    const starting = calls.find(({ asked, run, result }) => asked && !run && !result);
    if (typed === "latest" && starting) return starting;
    const id = runIdOf(context, typed);
    return calls.find(({ run, pendingId }) => pendingId === typed || (id !== undefined && run === id));
  }

  for (const tool of tools) {
    const annotations = { readOnlyHint: tool.name === "moot_look" };
    const config = { description: tool.description, inputSchema: tool.input, outputSchema, annotations };
    server.registerTool(tool.name, config, async (input, request) => {
      const page = input.page as number | undefined;
      const call = answered(request) ?? callFor(tool, input, request);
      // Cancelling the call that does the work stops it. Cancelling a wait, or a call for a page, ends only that.
      const stop = (): void => call.stop();
      if ((page ?? 1) === 1) request.mcpReq.signal.addEventListener("abort", stop);
      const response = await follow(call, request, WAIT_SECONDS * 1000, page);
      request.mcpReq.signal.removeEventListener("abort", stop);
      return response;
    });
  }

  const description =
    "Wait for a run whose status was `running`, and get its result, a further page of it, or its progress.";
  server.registerTool("moot_wait", { description, inputSchema: waitInput, outputSchema }, (input, request) => {
    const { run, seconds = WAIT_SECONDS, stop, page } = input;
    const call = answered(request) ?? callOn(run);
    if (stop && !call?.result) call?.stop();
    if (call && !(stop && call.result)) return follow(call, request, Math.max(100, seconds * 1000), page);
    // A run that another process drives, or that an earlier server began, is read from disk.
    const read = stop ? inspectStopped : inspect;
    const reading = begin((own) => read({ run: call?.run ?? run }, own), request);
    return follow(reading, request, WAIT_SECONDS * 1000, page);
  });
  return server;
}

/** Serves until the client leaves. Runs under way are then paused, with their answers kept. */
export async function serve(context: Context): Promise<void> {
  const calls: BackgroundCall[] = [];
  const tools = await loadTools();
  const handle = serveStdio(() => createServer(context, tools, calls));
  await finished(process.stdin, { signal: context.signal, writable: false }).catch(() => {});
  for (const call of calls) call.stop();
  await Promise.all(calls.map(({ ended }) => ended));
  await handle.close();
}
