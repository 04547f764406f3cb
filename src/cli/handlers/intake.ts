import { describeProgress } from "../../intake/progress.ts";
import { type IntakeResult, intakeCheck, intakePlan, intakeRecord, intakeRender } from "../../operations/intake.ts";
import { type SkillCopy, skillInstall } from "../../operations/skill.ts";
import { heading, list, paragraph } from "../../render/doc.ts";
import { renderTerminal } from "../../render/text.ts";
import type { Question } from "../../spec/intake.ts";
import { count } from "../../text/words.ts";
import { handlerOf } from "../command.ts";

function describeQuestion({ id, ask, kind, choices, min, max, must_have, default: proposed }: Question): string {
  const unit = { text: " characters", list: " items" }[kind as string] ?? "";
  const facts = [
    choices ? `${kind}: ${choices.join(" | ")}` : kind,
    min !== undefined && `at least ${min}${unit}`,
    max !== undefined && `at most ${max}${unit}`,
    must_have && "must-have",
    proposed !== undefined && `default ${JSON.stringify(proposed)}`,
  ];
  return `${id} (${facts.filter(Boolean).join(", ")}): ${ask}`;
}

function describe(result: IntakeResult): string {
  const { intake, pack, ready, counts, openMustHaves, questions, unknown } = result;
  const batch = `${ready ? "Optional, to ask" : "To ask"} next (${questions.length} of ${counts.open} open):`;
  return renderTerminal([
    paragraph(`${intake}${pack ? ` (${pack})` : ""}: ${describeProgress(result)}`),
    ...(ready ? [] : [paragraph(`Must-haves still open: ${openMustHaves.join(", ")}`)]),
    ...(questions.length ? [heading(2, batch), list(questions.map(describeQuestion))] : []),
    ...unknown.map(({ id, risk }) => paragraph(`Unknown: ${id}${risk ? ` — risk: ${risk}` : ""}`)),
  ]);
}

export const check = handlerOf(
  intakeCheck,
  ({ intake, sections, questions, mustHaves }) =>
    `${intake}: valid, with ${count(questions, "question")} (${count(mustHaves, "must-have")}) in ${count(sections, "section")}.`,
);

export const plan = handlerOf(intakePlan, describe);

export const record = handlerOf(intakeRecord, describe);

export const render = handlerOf(intakeRender, ({ brief, path, ready }) =>
  path
    ? `Brief written to ${path} (${Buffer.byteLength(brief)} bytes); the intake is ${ready ? "ready" : "not ready"}.`
    : brief.trimEnd(),
);

const OUTCOMES: Record<SkillCopy["outcome"], string> = {
  installed: "installed",
  updated: "updated",
  current: "already up to date",
  kept: "left alone, because it was edited; --force discards the edits",
  replaced: "replaced, and its edits are gone",
};

export const install = handlerOf(skillInstall, ({ copies }) =>
  copies.map(({ assistant, path, outcome }) => `${assistant}: ${path} ${OUTCOMES[outcome]}.`).join("\n"),
);
