import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createAdaptorServer } from "@hono/node-server";
import * as z from "zod";
import { MootError, systemCode } from "../error.ts";
import type { Context } from "../runner/context.ts";
import { parseInput } from "../spec/problems.ts";
import { createActions } from "./actions/index.ts";
import { Work } from "./actions/work.ts";
import { createApp } from "./app.ts";

const LOOPBACK = "127.0.0.1";

const input = z.object({
  port: z.int().min(0).max(65_535).default(0),
  open: z.boolean(),
  json: z.boolean().optional(),
});

const newSecret = (): string => randomBytes(24).toString("base64url");

function explainListening(error: unknown, port: number): never {
  const cause = { EADDRINUSE: "is in use", EACCES: "is not open to this user" }[systemCode(error) ?? ""];
  if (!cause) throw error;
  throw new MootError("refused", `Port ${port} ${cause}. Choose another, or leave --port out.`);
}

async function openBrowser(address: string): Promise<void> {
  const { default: open } = await import("open");
  await open(address);
}

/** Serves the web app until it is interrupted. Runs under way are then paused, with their answers kept. */
export async function serve(flags: object, { signal, ...given }: Context): Promise<void> {
  const { port, open, json } = parseInput(input, flags);
  const notify = (text: string): void => given.onProgress?.({ type: "note", text });
  const context = { ...given, confirm: undefined, onProgress: undefined, keptRuns: new Map() };
  const secrets = { token: newSecret(), ticket: newSecret() };
  const work = new Work();
  const app = createApp(createActions(work), secrets, context);
  const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false });
  await once(server.listen(port, LOOPBACK), "listening").catch((error) => explainListening(error, port));

  const origin = `http://${LOOPBACK}:${(server.address() as { port: number }).port}`;
  const url = `${origin}/?token=${secrets.token}`;
  process.stdout.write(`${json ? JSON.stringify({ schemaVersion: 1, status: "serving", url }) : url}\n`);
  notify(`Moot is serving ${context.dir}. Keep the address to yourself. Ctrl-C stops it, and pauses its runs.`);
  // Other users can read a command line, so the browser is started with a ticket that works once.
  if (open) openBrowser(`${origin}/?ticket=${secrets.ticket}`).catch(() => notify("Open the address in your browser."));

  if (!signal?.aborted) await once(signal ?? new EventTarget(), "abort");
  await work.stopAll();
  server.close();
  if ("closeAllConnections" in server) server.closeAllConnections();
}
