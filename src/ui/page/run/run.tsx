import { useState } from "preact/hooks";
import type { InspectResult } from "../../../operations/inspect.ts";
import type { WorkStatus } from "../../actions/work.ts";
import { href } from "../parts/address.ts";
import { call } from "../parts/api.ts";
import { Failed, Loaded, useAttempt, useLoad } from "../parts/load.tsx";
import { route } from "../parts/route.ts";
import { RunResultView } from "../read/result.tsx";
import { Launch } from "./launch.tsx";
import { Question } from "./starting.tsx";
import { answersText, isDone, StateTag } from "./states.tsx";

const COPIED_KINDS = ["panel", "council"];

interface Standing {
  run: InspectResult;
  /** The latest work that this app did on it. */
  work?: WorkStatus;
}

async function loadStanding(id: string): Promise<Standing> {
  const [run, { work }] = await Promise.all([call("inspect", { run: id }), call("work", {})]);
  const own = work.filter((each) => each.run === run.run);
  return { run, work: own.find(({ ended }) => !ended) ?? own[0] };
}

function progressText({ state, valid, jobs, calls, missing, spend }: InspectResult): string {
  const of = isDone(state) ? jobs : Math.max(jobs, calls);
  const cost = spend.costUsd >= 0.005 && !spend.subscriptionCalls ? `, $${spend.costUsd.toFixed(2)}` : "";
  const finishing = state === "running" && missing === 0 && jobs >= calls ? ". Summing up…" : "";
  return of === 0 ? "" : answersText(valid, of) + cost + finishing;
}

function noteOf({ run, work }: Standing): string | undefined {
  if (run.state === "running" && (!work || work.ended))
    return "A terminal or an assistant runs it. To pause it, stop it there.";
  if (run.state === "created" || run.state === "briefed") return "Your assistant's answers appear here as they come.";
  if (run.state === "unfinished" && run.kind === "fanout") return "It edits files, so it goes on only from a terminal.";
  return run.state === "unfinished" ? `${run.pause ?? ""} Its answers so far are kept.` : undefined;
}

function StatusBar({ run, work, reload }: Standing & { reload(): void }) {
  const [isResuming, setResuming] = useState(false);
  const pause = useAttempt((id: string) => call("pause", { id }).then(reload));
  const comparable = useLoad(() => call("isComparable", { run: run.run }), [run.run]);
  const isRunning = run.state === "running";
  const note = noteOf({ run, work });
  const failure = pause.error ?? (!isDone(run.state) && work?.ended?.failure);
  return (
    <section class="status no-print" aria-label="Progress">
      <div class="row">
        <span role="status">
          <StateTag state={run.state} />
        </span>
        <span class="grow figures">{progressText(run)}</span>
        {isRunning && work && !work.ended && (
          <button type="button" onClick={() => pause.attempt(work.id)}>
            Pause
          </button>
        )}
        {!isRunning && !isDone(run.state) && run.kind !== "fanout" && (
          <button type="button" class={run.state === "unfinished" ? "primary" : ""} onClick={() => setResuming(true)}>
            {run.state === "unfinished" ? "Resume" : "Let a model answer"}
          </button>
        )}
        {COPIED_KINDS.includes(run.kind) && (
          <a class="button quiet" href={href(["studies", "copy"], { run: run.run })}>
            Copy to a new study
          </a>
        )}
        {isDone(run.state) && (run.kind === "panel" || comparable.data?.isSo) && (
          <a class="button quiet" href={href(["compare"], { a: run.run })}>
            Compare
          </a>
        )}
      </div>
      {!isDone(run.state) && (
        <progress aria-label="Answers so far" value={run.valid} max={Math.max(run.jobs, run.calls)} />
      )}
      {note && <p class="hint">{note}</p>}
      {run.warnings.map((warning) => (
        <p key={warning} class="notice">
          {warning}
        </p>
      ))}
      {failure && <Failed error={failure} />}
      {work?.question && <Question work={work} />}
      {isResuming && (
        <Launch
          title="Ask the rest"
          request={{ task: "resume", input: { run: run.run } }}
          onClose={() => setResuming(false)}
        />
      )}
    </section>
  );
}

export function RunScreen() {
  const [, id = ""] = route.value.parts;
  const loading = useLoad(() => loadStanding(id), [id], { everyMs: 700 });
  return (
    <Loaded from={loading} waiting="Opening the run…">
      {({ run, work }) => (
        <>
          <StatusBar run={run} work={work} reload={loading.reload} />
          <RunResultView run={run} version={run.version} />
        </>
      )}
    </Loaded>
  );
}
