import fs from "node:fs";
import { cacheKeyOf, renderBrief, renderBriefFile } from "../engine/briefs.ts";
import type { Brief } from "../engine/call.ts";
import { HOST, type RunEvent } from "../engine/events.ts";
import type { Job } from "../engine/jobs.ts";
import { apply, emptyState, isSelfDriven, type JobState } from "../engine/state.ts";
import { answerPath, briefPath } from "./answer-files.ts";
import type { Attempt, readAttempts } from "./lines.ts";
import type { Run } from "./open-run.ts";
import type { Recipient, SentBrief } from "./sent.ts";

export interface Exchange {
  /** A host's brief file is all `own`. Pictures are left out. */
  brief: Brief;
  /** The run did not store this brief, and it cannot be reproduced for certain. It is given as it would be sent today. */
  rebuilt?: true;
  /** Absent for a job that has not been asked yet. */
  attempt?: Attempt;
}

type Attempts = ReturnType<typeof readAttempts>;

/** A host is given both parts as one file. */
const asReceived = (to: Recipient, brief: Brief): Brief =>
  to === "host" ? { shared: "", own: brief.shared + brief.own } : brief;

function briefToday(run: Run, job: Job, to: Recipient, { rejected }: Partial<JobState> = {}): Brief {
  if (to === "backend") {
    const { shared, own } = renderBrief(run, job, rejected);
    return { shared, own };
  }
  return asReceived(to, renderBriefFile(run, job, answerPath(run, job.id), rejected));
}

/** Whether a brief that was not stored is the one of today: by its file for a host, and else by its cache key. */
function isReproduced(run: Run, job: Job, event: RunEvent, brief: Brief, isRepair: boolean): boolean {
  if (event.type === "verdict") return true;
  if (event.type !== "call" && event.type !== "reused") {
    const file = briefPath(run, job.id);
    return fs.existsSync(file) && fs.readFileSync(file, "utf8") === brief.own;
  }
  const { backend } = event.by;
  const asked = (run.state.records.get("route") as { model?: string[] } | undefined)?.model ?? [];
  const models = [event.by.model, ...asked, undefined];
  return !isRepair && models.some((model) => cacheKeyOf(run, job, { backend, model }) === event.cacheKey);
}

/** What a job was sent at each attempt, and what came back. */
export function exchangesOf(run: Run, job: Job, attempts: Attempts, sent: SentBrief[]): Exchange[] {
  if (attempts.length === 0) {
    const last = sent.at(-1);
    if (last) return [{ brief: asReceived(last.to, last.brief) }];
    return [{ brief: briefToday(run, job, isSelfDriven(run.state) ? "backend" : "host") }];
  }
  const replay = emptyState();
  return attempts.map(({ attempt, event }) => {
    const before = replay.jobs.get(job.id);
    const to = attempt.backend === HOST.backend ? "host" : "backend";
    const invalid = before?.invalid ?? 0;
    // A reused answer keeps the time at which it was first given.
    const sentBefore = sent.filter(({ at }) => event.type === "reused" || at <= attempt.at);
    const stored = sentBefore.findLast((brief) => brief.to === to && brief.invalid === invalid);
    const brief = stored ? asReceived(to, stored.brief) : briefToday(run, job, to, before);
    const isExact = stored || isReproduced(run, job, event, brief, invalid > 0);
    apply(replay, event);
    const own = brief.own + (attempt.addendum ?? "");
    return { brief: { ...brief, own }, rebuilt: isExact ? undefined : true, attempt };
  });
}
