import * as z from "zod";
import { newFollowUp } from "../engine/added/follow-up.ts";
import type { RunView } from "../engine/procedure.ts";
import { type ExtendResult, extendRun, viewExtendResult } from "../kinds/extend.ts";
import { kindOf } from "../kinds/index.ts";
import { QUESTION_TYPES } from "../kinds/poll/survey/question.ts";
import { renderTerminal } from "../render/text.ts";
import { driveFlags } from "../runner/flags.ts";
import { sentence } from "../spec/card.ts";
import { argument, option, someText } from "../spec/option.ts";
import { invalidInput } from "../spec/source.ts";
import { loadManifest } from "../store/frozen.ts";
import { findRun, runName } from "../store/runs.ts";
import { quoted, withArticle } from "../text/words.ts";
import { operation } from "./operation.ts";

const WITH_OPTIONS = ["choice", "multi", "scale", "rank"];

function refuseOptions(type: string, options?: string[]): void {
  if (WITH_OPTIONS.includes(type) && (options?.length ?? 0) < 2)
    throw invalidInput(`A ${type} question needs two options or more, as in --option Yes --option "Not yet".`);
  if (options && !WITH_OPTIONS.includes(type))
    throw invalidInput(`A ${type} question has no options. Leave out --option or --type.`);
  const lowered = options?.map((own) => own.toLowerCase()) ?? [];
  const repeated = lowered.find((own, i) => lowered.indexOf(own) < i);
  if (repeated) throw invalidInput(`--option repeats ${quoted(repeated)}. Give each once.`);
}

export const ask = operation({
  summary: "ask those who answered one more question",
  example: 'ask latest "What would change your mind?" --where buys=no',
  section: "run",
  tool: "moot_run",
  input: z.strictObject({
    run: runName,
    question: argument(sentence(2000).trim(), "the question"),
    where: option(z.array(someText).max(10), "<field=value>", "ask only those with this trait, answer or stance"),
    type: option(z.enum(QUESTION_TYPES), "<type>", "as in a survey (default: text, or choice if there are options)"),
    option: option(z.array(sentence(300).trim()).max(50), "<text>", "an answer to choose; give one flag for each"),
    variant: option(
      z.array(someText),
      "<name>",
      "ask about this version alone or, on a ladder without versions, this price",
    ),
    ...driveFlags,
  }),
  async run(input, context): Promise<ExtendResult> {
    const { run, question, where = [], option: options, variant, type = options ? "choice" : "text", ...flags } = input;
    refuseOptions(type, options);
    const manifest = loadManifest(findRun(context, run));
    const { followUp } = await kindOf(manifest).results();
    if (!followUp) throw invalidInput(`${manifest.id} is ${withArticle(manifest.kind)}, which has nobody to ask.`);
    const asked = { question, where, type, options, variant };
    const recordsFor = ({ study, state }: RunView) => newFollowUp(state, followUp(study, state, asked));
    return extendRun(manifest.id, { adds: "follow-up", recordsFor }, flags, context);
  },
  async view(result, project) {
    if (result.status !== "complete") return viewExtendResult(result, project);
    const { viewFollowUps } = await kindOf(result).results();
    if (!viewFollowUps) return viewExtendResult(result, project);
    return `${renderTerminal(viewFollowUps(result))}\n\nThe whole result is in ${result.path}`;
  },
});
