import path from "node:path";
import { describeSpend, respondentName } from "../../engine/provenance.ts";
import { type BriefsResult, briefs } from "../../operations/briefs.ts";
import { type CheckResult, check } from "../../operations/check.ts";
import { type InspectResult, inspect } from "../../operations/inspect.ts";
import { type ListResult, list } from "../../operations/list.ts";
import { type SaveResult, save } from "../../operations/save.ts";
import { type Exchange, type ShowResult, show } from "../../operations/show.ts";
import { type Block, heading, notice, paragraph, table, verbatim } from "../../render/doc.ts";
import { renderTerminal } from "../../render/text.ts";
import { oneLine } from "../../text/escape.ts";
import { clip, count } from "../../text/words.ts";
import { handlerOf } from "../command.ts";

const lines = (...parts: (string | false | undefined)[]): string =>
  parts
    .filter(Boolean)
    .map((line) => oneLine(line as string))
    .join("\n");

export const handleBriefs = handlerOf(briefs, (result: BriefsResult) => {
  const { run, round, owed, jobs, wave, waves, briefs: listed, warnings } = result;
  if (!listed[0]) return lines(`${run}: no job needs a sub-agent.`, ...warnings);
  const folder = path.dirname(listed[0].brief);
  const later = `${owed - listed.length} more follow in ${count(waves - 1, "wave")}, from ${folder}. Run "moot briefs ${run}" again after each wave.`;
  const stage = round ? `${listed[0].job.startsWith("orchestrator.after") ? "after " : ""}round ${round}, ` : "";
  return [
    `${run}: ${stage}${owed} of ${jobs} jobs need a sub-agent, in waves of ${wave}.`,
    ...listed.flatMap(({ job, brief, wave: number }, i) => [
      ...(i % wave ? [] : [`Wave ${number}:`]),
      `  ${job} ${brief}`,
    ]),
    lines(
      listed.length < owed && later,
      `Each sub-agent: ${result.instruction}`,
      `Disclosure: ${result.disclosure}`,
      ...warnings,
    ),
  ].join("\n");
});

export const handleCheck = handlerOf(check, (result: CheckResult) => {
  const { run, valid, jobs, gaps, warnings } = result;
  const listed = (["invalid", "failed", "missing"] as const).flatMap((standing) => {
    const shown = gaps.filter((gap) => gap.standing === standing);
    const more = result[standing] - shown.length;
    return [
      ...shown.map(({ job, reason }) => `${job} ${standing}: ${clip(reason, 400)}`),
      more > 0 && `… and ${more} more ${standing} (--all lists them).`,
    ];
  });
  return lines(`${run}: ${valid} of ${jobs} valid answers.`, ...listed, ...warnings, result.advice);
});

export const handleSave = handlerOf(
  save,
  ({ run, job, path: file }: SaveResult) => `${run}: answer of ${job} filed at ${file}`,
);

export const handleInspect = handlerOf(inspect, (result: InspectResult) => {
  const { run, state, kind, approval, units, jobs, briefed, valid, invalid, missing, failed, answeredBy, spend } =
    result;
  return lines(
    `${run}: ${state} (${kind}, ${approval === "user" ? "approved by the user" : "within the budget"})`,
    `units ${units}, ${jobs === units ? "" : `jobs ${jobs}, `}briefed ${briefed}, valid ${valid}, invalid ${invalid}, missing ${missing}${failed ? `, failed ${failed}` : ""}`,
    ...answeredBy.map((one) => `Answered by ${respondentName(one)}: ${one.answers}`),
    spend.calls > 0 && describeSpend(spend),
    result.pause && `Paused: ${result.pause}`,
    `Disclosure: ${result.disclosure}`,
    ...result.warnings,
  );
});

export const handleList = handlerOf(list, ({ runs, total }: ListResult) => {
  if (total === 0) return "This project has no runs yet.";
  const rows = runs.map(({ run, kind = "", state, valid, calls, title = "" }) => [
    run,
    kind,
    state,
    calls ? `${valid}/${calls}` : "",
    clip(title, 50),
  ]);
  const more = total > runs.length ? [paragraph(`${total - runs.length} older; --limit shows more.`)] : [];
  return renderTerminal([table(["run", "kind", "state", "answers", "title"], rows), ...more]);
});

const REBUILT =
  "The run did not store this brief, and it cannot be reproduced for certain. This is how it reads today.";

function exchangeBlocks({ brief, attempt, rebuilt }: Exchange, number: number): Block[] {
  const part = (title: string, text?: string): Block[] =>
    text ? [heading(3, `--- ${title} ---`), verbatim(text)] : [];
  const sent = [
    ...(rebuilt ? [notice(REBUILT)] : []),
    ...part("sent, shared part", brief.shared),
    ...part(attempt ? "sent" : "to be sent", brief.own),
  ];
  if (!attempt) return sent;
  const result = attempt.answer
    ? "counted"
    : attempt.problems
      ? `invalid: ${attempt.problems.join(" ")}`
      : `failed: ${attempt.fault}`;
  const usage = attempt.usage ? `, ${attempt.usage.input} tokens in, ${attempt.usage.output} out` : "";
  return [
    paragraph(`Attempt ${number}, ${attempt.at}, ${respondentName(attempt)}${usage}: ${result}`),
    ...sent,
    ...part("received", attempt.reply),
  ];
}

export const handleShow = handlerOf(show, ({ jobs }: ShowResult) =>
  renderTerminal(
    jobs.flatMap(({ job, variant, standing, exchanges }) => [
      heading(2, `=== ${job}${variant ? ` (${variant})` : ""}: ${standing} ===`),
      ...exchanges.flatMap((exchange, i) => exchangeBlocks(exchange, i + 1)),
    ]),
  ),
);
