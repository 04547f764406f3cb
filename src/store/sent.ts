import fs from "node:fs";
import path from "node:path";
import type { Call, JsonSchema } from "../engine/call.ts";
import type { State } from "../engine/state.ts";
import { digest } from "../text/digest.ts";
import { readUnlessLink, writeAtomic } from "./files.ts";
import { entriesWith, openToAppend, renderLine } from "./journal.ts";

// What a run sent, so that `moot show` stays true when Moot's wording changes.

/** A line of sent/briefs.jsonl. */
interface SentLine {
  job: string;
  to: Recipient;
  /** How many of the job's replies had been invalid. */
  invalid: number;
  at: string;
  /** The digests of the shared part and of the schema. Each is a file in sent/, so it is stored once. */
  shared: string;
  schema: string;
  own: string;
}

export type Recipient = "host" | "backend";

export interface SentBrief extends Omit<SentLine, "shared" | "schema" | "own">, Pick<Call, "brief" | "schema"> {}

interface SentLog {
  keep(job: string, to: Recipient, call: Pick<Call, "brief" | "schema">): void;
  close(): void;
}

const sentPath = (folder: string, name: string): string => path.join(folder, "sent", name);

/** Several processes may add to the log at once, so each starts on a new line and none needs the lock. */
export function openSentLog(folder: string, state: State): SentLog {
  const digests = new Map<string | JsonSchema, string>();
  let descriptor: number | undefined;

  function store(part: string | JsonSchema): string {
    const known = digests.get(part);
    if (known) return known;
    const text = typeof part === "string" ? part : JSON.stringify(part);
    const name = digest(text);
    if (!fs.existsSync(sentPath(folder, name))) writeAtomic(sentPath(folder, name), text);
    digests.set(part, name);
    return name;
  }

  function keep(job: string, to: Recipient, { brief, schema }: Pick<Call, "brief" | "schema">): void {
    const invalid = state.jobs.get(job)?.invalid ?? 0;
    const parts = { shared: store(brief.shared), schema: store(schema), own: brief.own };
    const line: SentLine = { job, to, invalid, at: new Date().toISOString(), ...parts };
    const start = descriptor === undefined ? "\n" : "";
    descriptor ??= openToAppend(sentPath(folder, "briefs.jsonl"));
    fs.appendFileSync(descriptor, start + renderLine(line));
  }

  return {
    keep,
    close() {
      if (descriptor !== undefined) fs.closeSync(descriptor);
    },
  };
}

/** A stored part, unless it is missing or was changed. */
function loadPart(folder: string, name: string): string | undefined {
  const text = readUnlessLink(sentPath(folder, path.basename(name)))?.toString();
  return text !== undefined && digest(text) === name ? text : undefined;
}

/** The briefs that were sent for these jobs, oldest first. */
export function readSent(folder: string, jobs: readonly string[]): SentBrief[] {
  const sent: SentBrief[] = [];
  for (const { own, ...line } of entriesWith<SentLine>(sentPath(folder, "briefs.jsonl"), jobs)) {
    if (!jobs.includes(line.job)) continue;
    const shared = loadPart(folder, line.shared);
    const schema = loadPart(folder, line.schema);
    if (shared !== undefined && schema) sent.push({ ...line, brief: { shared, own }, schema: JSON.parse(schema) });
  }
  return sent;
}
