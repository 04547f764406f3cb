import { layoutProvenance } from "../../engine/provenance.ts";
import type { State } from "../../engine/state.ts";
import { type Doc, heading, list, notice, paragraph, shortTable, verbatim } from "../../render/doc.ts";
import { UNDER_NEXUS } from "../../store/open-run.ts";
import { clip, count, some } from "../../text/words.ts";
import type { Results } from "../kind.ts";
import type { Definition, Poll } from "../poll/definition.ts";
import { pollResults } from "../poll/results.ts";
import { computeTally, type Tally, type TaskOutcome } from "../poll/tally/tally.ts";
import type { PollTraits } from "../poll/traits.ts";
import { layoutCounted, layoutQuotes } from "../poll/view/figures.ts";
import { layoutMaterial } from "../poll/view/material.ts";
import { layoutCut } from "../poll/view/segments.ts";
import { shownGroups } from "../poll/view/wording.ts";
import { CHANGED_FILES, LEFT_FILES } from "./tasks.ts";

const LISTED = 50;

function outcomesOf({ cards }: Poll, state: State, { units }: Tally): TaskOutcome[] {
  const reasons = new Map(units.skipped.map(({ unit, reason }) => [unit, reason]));
  return cards.map(({ id, scope }) => {
    const job = state.jobs.get(id);
    const task = { id, scope: scope as string[] };
    if (!job?.answer) {
      const hasFailed = Boolean(job?.fault ?? job?.rejected) && !job?.hasOpenTask;
      const left = state.records.get(LEFT_FILES + id) as string[] | undefined;
      return { ...task, status: hasFailed ? "failed" : "open", reason: reasons.get(id), left };
    }
    const changed = state.records.get(CHANGED_FILES + id) as string[] | undefined;
    return { ...task, status: "done", changed: job.idle ? [] : changed };
  });
}

const having = ({ tasks = [] }: Tally, status: TaskOutcome["status"]): TaskOutcome[] =>
  tasks.filter((task) => task.status === status);

const changedFiles = (tally: Tally): string[] => having(tally, "done").flatMap(({ changed = [] }) => changed);

function headlineOf(tally: Tally): string {
  const { valid, total } = tally.units;
  const [failed, open] = [having(tally, "failed").length, having(tally, "open").length];
  const knowsFiles = tally.tasks && having(tally, "done").every(({ changed }) => changed);
  const left = tally.tasks?.flatMap((task) => task.left ?? []) ?? [];
  const parts = [
    `${valid} of ${count(total, "task")} done`,
    failed > 0 && `${failed} failed`,
    open > 0 && `${open} still open`,
    knowsFiles && `${count(changedFiles(tally).length, "file")} changed`,
    left.length > 0 && `${count(left.length, "file")} left changed by work that was not accepted`,
  ];
  return `${parts.filter(Boolean).join("; ")}.`;
}

function layoutUnfinished(tally: Tally, status: "failed" | "open"): Doc {
  const tasks = having(tally, status);
  const lines = tasks
    .slice(0, LISTED)
    .map(({ id, scope, reason = "" }) => `${id} (${some(scope, 3)}): ${clip(reason, 600)}`);
  if (tasks.length > LISTED) lines.push(`… and ${tasks.length - LISTED} more, which are in the JSON.`);
  return lines.length > 0 ? [list(lines)] : [];
}

const titled = (title: string, blocks: Doc): Doc => (blocks.length > 0 ? [heading(2, title), ...blocks] : []);

function layoutDone(tally: Tally): Doc {
  const filesOf = ({ changed }: TaskOutcome): string => (changed ? some(changed, 5) || "no file" : "not recorded");
  const rows = having(tally, "done").map((task) => [task.id, filesOf(task)]);
  return rows.length > 0 ? titled("Done", shortTable(["task", "changed"], rows)) : [];
}

const layoutTasks = (tally: Tally): Doc => [
  ...titled("Failed", layoutUnfinished(tally, "failed")),
  ...titled("Still open", layoutUnfinished(tally, "open")),
  ...layoutDone(tally),
];

const layoutMissing = ({ units: { valid, total } }: Tally): Doc =>
  valid < total ? [paragraph(`Not done: ${total - valid} of ${count(total, "task")}.`)] : [];

/** What the definition counts or quotes of the answers. */
function layoutAnswers(tally: Tally, traits: PollTraits): Doc {
  const { rate, groups, units } = tally;
  if (units.valid === 0) return [];
  const rates = rate ? [["all", rate.all] as const, ...shownGroups(groups, rate.groups)] : [];
  const lines = rates.map(([name, { yes, of }]) => `${name}: ${yes} of ${count(of, "task")}`);
  const rated = rate ? titled(`Answered yes to "${rate.field}"`, [list(lines)]) : [];
  return [...rated, ...layoutCounted(tally, traits, "others"), ...layoutQuotes(tally)];
}

function layoutWarnings({ idle = [], warnings }: Tally): Doc {
  const unchanged = idle.length > 0 ? [`${count(idle.length, "task")} changed no file: ${some(idle)}.`] : [];
  const more = warnings.length > LISTED ? [`${warnings.length - LISTED} more warnings are in the JSON.`] : [];
  return [...unchanged, ...warnings.slice(0, LISTED), ...more].map(notice);
}

function layoutNext(tally: Tally, isCommitted = false): Doc {
  const { run, isVerified } = tally;
  const [failed] = having(tally, "failed");
  const hasWorkToCommit = !isCommitted && changedFiles(tally).length > 0;
  const steps = [
    failed && `moot nexus inspect ${run}   # the checks' output`,
    failed && `moot nexus retry ${run} ${failed.id} --extra   # allow another attempt`,
    (failed || having(tally, "open").length > 0) && `moot nexus run ${run}   # have agents go on`,
    hasWorkToCommit && `moot nexus commit ${run}   # put what is done on a new branch`,
  ].filter(Boolean);
  return isVerified && steps.length > 0 ? titled("What to do next", [verbatim(steps.join("\n"))]) : [];
}

interface FanoutSummary {
  tally: Tally;
  /** In the result of `moot fanout --branch`. */
  commits?: object;
}

/** A fan-out is counted like any poll, and told as tasks and files. */
export const fanoutResults = (traits: PollTraits): Results<Definition, FanoutSummary> => ({
  ...pollResults(traits),
  summarize(study, state) {
    const tally = computeTally(study, state, traits);
    return { tally: { ...tally, tasks: outcomesOf(study, state, tally), isVerified: state.records.has(UNDER_NEXUS) } };
  },
  view: ({ tally, commits }) => [
    notice(tally.disclosure),
    heading(1, `${tally.title} (run ${tally.run})`),
    ...layoutCut(tally),
    paragraph(headlineOf(tally)),
    ...layoutWarnings(tally),
    ...layoutTasks(tally),
    ...layoutAnswers(tally, traits),
    ...layoutProvenance(tally),
    ...layoutNext(tally, commits !== undefined),
  ],
  report: ({ tally }, study) => ({
    title: tally.title,
    finding: headlineOf(tally),
    summary: layoutWarnings(tally),
    sections: [...layoutTasks(tally), ...layoutAnswers(tally, traits), ...layoutNext(tally)],
    material: () => layoutMaterial(study),
    failures: layoutMissing(tally),
  }),
});
