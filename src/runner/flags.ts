import * as z from "zod";
import { concurrency, keyVariable, priceSchema, timeoutMs } from "../spec/config.ts";
import { approvedFlag, grouped, option, someText, toggle } from "../spec/option.ts";

const names = z.union(
  [someText.transform((name) => [name]), z.array(someText).min(1).max(20)],
  "must be a name or a list of names",
);
const commandLine = z.union([someText, z.array(someText).min(1)]);
const COMMAND_HELP = "for the command backend: a program that reads a prompt on standard input";
const BACKEND_HELP =
  "local, claude, codex, opencode, rovo, command, anthropic, openai, openrouter, google, ollama, queue, or an endpoint of yours; NAME:MODEL and several share the cards; in review and fanout, host is your own sub-agents";
const personOnly = { personOnly: true };

/** Which backend answers, and where it is. */
export const backendFlags = grouped("Backend:", {
  backend: option(names, "<name>", BACKEND_HELP, { isList: true }),
  model: option(names, "<name>", "the model; several share the cards", { isList: true }),
  baseUrl: option(someText, "<url>", "the server's address", personOnly),
  apiKeyEnv: option(keyVariable, "<variable>", "the environment variable that holds its key", personOnly),
  command: option(commandLine, "<line>", COMMAND_HELP, personOnly),
  concurrency: option(concurrency, "<calls>", "calls at once (default: up to 64 over HTTP, a wave of agent CLIs)"),
  timeoutMs: option(timeoutMs, "<ms>", "the time limit of one call"),
  yes: toggle("agree to a download, or to spending that only the project asks for", personOnly),
});

export const driveFlags = {
  ...backendFlags,
  readRepo: toggle("let an agent CLI read the project", { ...personOnly, group: "Backend:" }),
  ...grouped("Money:", {
    dryRun: toggle("show the calls, tokens and cost, and stop"),
    maxCost: option(z.number().min(0), "<usd>", "pause before the run can cost more US dollars"),
    price: option(priceSchema, "<in,out>", "dollars per million tokens, in place of the list price", personOnly),
    reuse: option(someText, "<run>", "take over that run's answers to unchanged briefs"),
    batch: toggle("half price through Anthropic's or OpenAI's batch API; resume collects", {
      negated: "finish a batch run with ordinary calls",
    }),
    wait: toggle("with --batch, stay until it has ended"),
  }),
  themes: toggle("have a model sort a panel's reasons, or a council's points (the default)", {
    negated: "make no call to sort them",
  }),
  approved: approvedFlag,
};

export type DriveFlags = z.output<z.ZodObject<typeof driveFlags>>;
