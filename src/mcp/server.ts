import { finished } from "node:stream/promises";
import {
  acceptedContent,
  CLIENT_CAPABILITIES_META_KEY,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import type { Context } from "../operations/context.ts";
import { inspect } from "../operations/inspect.ts";
import { Errand } from "./errand.ts";
import { consentForm, follow, outputSchema } from "./follow.ts";
import { type Action, descriptionOf, inputOf, TOOLS } from "./tools.ts";

/** Below the minute after which most clients give up on a call. */
const WAIT_SECONDS = 40;
const KEPT_RESULTS = 32;

const waitInput = z.strictObject({
  run: z.string().describe("The `run` of a result whose status was `running`."),
  seconds: z.int().min(0).max(600).optional().describe(`How long to wait (default ${WAIT_SECONDS}).`),
  stop: z.boolean().optional().describe("Pause the run. Its answers are kept."),
  page: z.int().min(1).optional(),
});

function createServer(context: Context, errands: Errand[]): McpServer {
  const server = new McpServer({ name: "moot", version: manifest.version });

  function begin([, operation]: Action, input: object, { mcpReq }: ServerContext): Errand {
    const able = Object(mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities();
    const canAsk =
      able?.elicitation !== undefined && (able.elicitation.form !== undefined || able.elicitation.url === undefined);
    const errand = new Errand((own) => operation(input as never, own), context, canAsk);
    const kept = errands.filter(({ result }, age) => !result || age < KEPT_RESULTS);
    errands.splice(0, errands.length, errand, ...kept);
    return errand;
  }

  /** The errand whose question this request answers. Only the client can send an answer, never the model's arguments. */
  function answered({ mcpReq: { inputResponses = {} } }: ServerContext): Errand | undefined {
    const errand = errands.find(({ question }) => question && question.key in inputResponses);
    errand?.question?.answer(acceptedContent(inputResponses, errand.question.key, consentForm)?.agree === true);
    return errand;
  }

  for (const [name, tool] of Object.entries(TOOLS)) {
    const annotations = { readOnlyHint: tool.readOnly ?? false };
    const config = { description: descriptionOf(tool), inputSchema: inputOf(tool), outputSchema, annotations };
    server.registerTool(name, config, ({ action, page, ...input }, request) => {
      const errand = answered(request) ?? begin(tool.actions[action as string] as Action, input, request);
      return follow(errand, request, WAIT_SECONDS * 1000, page as number | undefined);
    });
  }

  const description =
    "Wait for a run whose status was `running`, and get its result, a further page of it, or its progress.";
  server.registerTool(
    "moot_wait",
    { description, inputSchema: waitInput, outputSchema },
    ({ run, seconds = WAIT_SECONDS, stop, page }, request) => {
      const own = answered(request) ?? errands.find((errand) => errand.run === run || errand.ticket === run);
      if (stop) own?.stop();
      // A run that another process drives, or that an earlier server began, is read from disk.
      return follow(own ?? begin([waitInput, inspect], { run }, request), request, Math.max(100, seconds * 1000), page);
    },
  );
  return server;
}

/** Serves until the client leaves. Runs under way are then paused, with their answers kept. */
export async function serve(context: Context): Promise<void> {
  const errands: Errand[] = [];
  const handle = serveStdio(() => createServer(context, errands));
  await finished(process.stdin, { signal: context.signal, writable: false }).catch(() => {});
  for (const errand of errands) errand.stop();
  await Promise.all(errands.map(({ ended }) => ended));
  await handle.close();
}
