import { randomUUID } from "node:crypto";
import fs from "node:fs";

// The workflow job that the action runs in: what it gives, and its log.

export const variable = (name: string): string => process.env[name]?.trim() ?? "";

export const input = (name: string): string => variable(`INPUT_${name.toUpperCase().replaceAll("-", "_")}`);

export interface PullRequest {
  number: number;
  head: { sha: string };
  base: { ref: string };
}

export const loadPullRequest = (): PullRequest =>
  JSON.parse(fs.readFileSync(variable("GITHUB_EVENT_PATH"), "utf8")).pull_request;

export const logAddress = (): string =>
  `${variable("GITHUB_SERVER_URL")}/${variable("GITHUB_REPOSITORY")}/actions/runs/${variable("GITHUB_RUN_ID")}`;

export const setOutput = (name: string, value: string | number): void =>
  fs.appendFileSync(variable("GITHUB_OUTPUT"), `${name}=${value}\n`);

export function messageOf(error: unknown): string {
  const { message, cause } = error as Error;
  const text = cause instanceof Error ? `${message}: ${cause.message}` : message;
  return input("token") ? text.replaceAll(input("token"), "***") : text;
}

export const annotate = (level: "warning" | "error", text: string): void =>
  console.log(`::${level}::${text.replace(/[%\r\n]/g, encodeURIComponent)}`);

/** The runner obeys commands in a log, so they are switched off around text from a model or a change. */
export function log(text: string): void {
  const end = randomUUID();
  console.log(`::stop-commands::${end}\n${text}\n::${end}::`);
}
