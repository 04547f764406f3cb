import type { ListedRun } from "../../../operations/list.ts";
import type { WorkStatus } from "../../actions/work.ts";
import { href } from "../parts/address.ts";
import { call, type InputOf } from "../parts/api.ts";
import { type Loading, useLoad } from "../parts/load.tsx";
import { answersText, isDone, StateTag } from "../run/states.tsx";

export interface FoundRuns {
  runs: ListedRun[];
  total: number;
  /** Approved work that has no run yet. */
  starting: WorkStatus[];
}

/** Keeps itself up to date, so that runs begun elsewhere appear. */
export function useRuns(input: InputOf<"list">): Loading<FoundRuns> {
  async function load(): Promise<FoundRuns> {
    const [listed, { work }] = await Promise.all([call("list", input), call("work", {})]);
    return { ...listed, starting: work.filter(({ run, ended }) => !run && !ended) };
  }
  return useLoad(load, [input], { everyMs: 1500 });
}

const when = (time: string): string =>
  new Date(time).toLocaleString("en-US", { dateStyle: "medium", timeStyle: "short" });

function RunRow({ run, title, label, state, createdAt, valid = 0, calls }: ListedRun) {
  const facts = [label, when(createdAt), calls && answersText(valid, calls)];
  return (
    <li>
      <a href={href(["run", run])}>
        <span class="grow">
          <strong>{title ?? run}</strong>
          <span class="hint">{facts.filter(Boolean).join(" · ")}</span>
        </span>
        <StateTag state={isDone(state) && valid === 0 && calls ? "failed" : state} />
      </a>
    </li>
  );
}

export const RunList = ({ runs, starting }: FoundRuns) => (
  <ul class="bare run-list">
    {starting.map(({ id, question }) => (
      <li key={id}>
        <a href={href(["starting", id])}>
          <strong class="grow">A run is about to start</strong>
          <span class="tag busy">{question ? "Needs your answer" : "Getting ready"}</span>
        </a>
      </li>
    ))}
    {runs.map((run) => (
      <RunRow key={run.run} {...run} />
    ))}
  </ul>
);
